"""Every output format opens in the tools that users have, with the right values on the right axes."""

import base64
import json
import lzma
import struct
import zlib

import jdata
import lz4.block
import lz4.frame
import nibabel
import numpy as np
import pmcx
import pytest

SIZE = (7, 5, 9)
GATES = 2
EDGE = 0.5
ABSORPTION = 0.1


def beam_scene():
    """Nothing scatters, so the beam lights the one column of voxels at x = 4, y = 1."""
    return {
        "Session": {"ID": "out", "Photons": 100, "RNGSeed": 12345, "DoMismatch": False},
        "Forward": {"T0": 0, "T1": GATES * 1e-9, "Dt": 1e-9},
        "Domain": {
            "Dim": SIZE,
            "OriginType": 1,
            "LengthUnit": EDGE,
            "Media": [{"mua": 0, "mus": 0, "g": 1, "n": 1}, {"mua": ABSORPTION, "mus": 0, "g": 1, "n": 1}],
        },
        "Shapes": [{"Grid": {"Tag": 1, "Size": SIZE}}],
        "Optode": {
            "Source": {"Type": "pencil", "Pos": [4.5, 1.5, 0], "Dir": [0, 0, 1]},
            "Detector": [{"Pos": [0, 0, 0], "R": 1}, {"Pos": [4.5, 1.5, SIZE[2]], "R": 1}],
        },
    }


def beam_energy(x=4, y=1):
    """Beer and Lambert's law, all in the first gate."""
    energy = np.zeros((*SIZE, GATES))
    energy[x, y, :, 0] = -np.diff(np.exp(-ABSORPTION * EDGE * np.arange(SIZE[2] + 1)))
    return energy


@pytest.fixture
def simulate(run, tmp_path):
    def simulate_scene(*arguments, scene=None, **options):
        (tmp_path / "scene.json").write_text(json.dumps(scene or beam_scene()))
        return run("-f", "scene.json", "-O", "e", *arguments, **options)

    return simulate_scene


def load_volume(path):
    """As [x, y, z, gate]."""
    if path.suffix in (".jnii", ".bnii"):
        return jdata.load(str(path))["NIFTIData"][..., 0]
    if path.suffix in (".nii", ".hdr"):
        return nibabel.load(path).get_fdata()
    if path.suffix == ".tx3":
        assert struct.unpack_from("<4I", path.read_bytes()) == (0x8814, *SIZE)
        return np.fromfile(path, "<f4", offset=16).reshape((*SIZE, GATES), order="F")
    return pmcx.loadmc2(str(path), (*SIZE, GATES))


def assert_close(actual, expected):
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=0)


@pytest.mark.parametrize("name", ["mc2", "nii", "hdr", "ubj", "tx3", "jnii", "bnii"])
def test_volume_formats(simulate, tmp_path, name):
    simulate("-F", name)
    assert_close(load_volume(tmp_path / f"out.{name}"), beam_energy())


@pytest.mark.parametrize("name", ["jnii", "bnii"])
@pytest.mark.parametrize("method", ["gzip", "base64", "lzma", "lz4"])
def test_compressions_that_jdata_knows(simulate, tmp_path, name, method):
    simulate("-F", name, "-Z", method)
    assert_close(load_volume(tmp_path / f"out.{name}"), beam_energy())


def unzip_lzip(stream, size):
    assert stream[:5] == b"LZIP\x01"
    filters = [{"id": lzma.FILTER_LZMA1, "dict_size": 1 << stream[5]}]
    data = lzma.decompress(stream[6:-20], lzma.FORMAT_RAW, filters=filters)
    assert struct.unpack("<IQQ", stream[-20:]) == (zlib.crc32(data), size, len(stream))
    return data


DECODERS = {
    "zlib": lambda stream, _: zlib.decompress(stream),
    "gzip": lambda stream, _: zlib.decompress(stream, wbits=31),
    "lzma": lambda stream, _: lzma.decompress(stream, lzma.FORMAT_ALONE),
    "lzip": unzip_lzip,
    "lz4": lambda stream, _: lz4.frame.decompress(stream),
    "lz4hc": lz4.block.decompress,
}


@pytest.mark.parametrize("method", DECODERS)
def test_a_volume_of_many_pieces_is_one_stream(run, tmp_path, method):
    cube = ("--dim", 100, "-n", 300, "-s", "out")
    run(*cube, "-F", "mc2")
    run(*cube, "-Z", method)
    raw = (tmp_path / "out.mc2").read_bytes()
    array = json.loads((tmp_path / "out.jnii").read_text())["NIFTIData"]
    assert array["_ArrayZipType_"] == method
    assert DECODERS[method](base64.b64decode(array["_ArrayZipData_"], validate=True), len(raw)) == raw


def test_files_state_what_they_hold(simulate, tmp_path):
    simulate("-F", "nii")
    header = nibabel.load(tmp_path / "out.nii").header
    assert_close(header.get_zooms(), (EDGE, EDGE, EDGE, 1e-3))
    assert header.get_xyzt_units() == ("mm", "usec")
    assert header["descrip"].item().startswith(b"energy [fraction per voxel]; seed 12345; mcx-cl ")
    simulate("-F", "bnii")
    for name, quantity in [("out.bnii", "energy"), ("out_detp.jdb", "detected photons")]:
        info = jdata.load(str(tmp_path / name))["_DataInfo_"]
        assert (info["Quantity"], info["RNGSeed"], info["Program"]) == (quantity, 12345, "mcx-cl")


def test_one_seed_gives_the_same_files(run, tmp_path):
    for folder in "ab":
        run("-Q", "cube60b", "-n", 2000, "-s", "out", "--root", folder)
    for name in ["out.jnii", "out_detp.jdat"]:
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_the_output_overlays_a_nifti_input(simulate, tmp_path):
    affine = np.array([[0, EDGE, 0, -10], [-EDGE, 0, 0, 20], [0, 0, EDGE, 30], [0, 0, 0, 1]])
    nibabel.save(nibabel.Nifti1Image(np.ones(SIZE, np.uint8), affine), tmp_path / "head.nii.gz")
    scene = beam_scene()
    del scene["Shapes"]
    scene["Domain"]["VolumeFile"] = "head.nii.gz"
    simulate("-F", "nii", scene=scene)
    np.testing.assert_array_equal(nibabel.load(tmp_path / "out.nii").affine, affine)
    simulate(scene=scene)
    np.testing.assert_array_equal(jdata.load(str(tmp_path / "out.jnii"))["NIFTIHeader"]["Affine"], affine[:3])


@pytest.mark.parametrize("name", ["nii", "hdr"])
def test_a_long_axis_gives_nifti_2(simulate, tmp_path, name):
    scene = beam_scene()
    scene["Domain"]["Dim"] = scene["Shapes"][0]["Grid"]["Size"] = (40000, *SIZE[1:])
    simulate("-F", name, scene=scene)
    image = nibabel.load(tmp_path / f"out.{name}")
    assert image.shape == (40000, *SIZE[1:], GATES)
    assert_close(image.dataobj[: SIZE[0]], beam_energy())


def test_each_source_has_its_own_field(simulate, tmp_path):
    scene = beam_scene()
    scene["Optode"]["Source"].update(Pos=[[4.5, 1.5, 0, 1], [2.5, 3.5, 0, 1]], Dir=[[0, 0, 1, 0]] * 2)
    simulate("--srcid", -1, "-U", 0, scene=scene)
    fields = jdata.load(str(tmp_path / "out.jnii"))["NIFTIData"]
    assert fields.shape == (*SIZE, GATES, 1, 2)
    photons = jdata.load(str(tmp_path / "out_detp.jdat"))["MCXData"]["PhotonData"]
    from_first = len(photons["detid"])
    assert (set(photons["detid"].flat), set(photons["srcid"].flat)) == ({2}, {1})
    assert_close(fields[..., 0, 0], from_first * beam_energy())
    assert_close(fields[..., 0, 1], (100 - from_first) * beam_energy(2, 3))


def test_each_pattern_has_its_own_field(simulate, tmp_path):
    scene = beam_scene()
    scene["Optode"]["Source"].update(
        Type="pattern",
        Pos=[3, 1, 0],
        Param1=[2, 0, 0, 2],
        Param2=[0, 1, 0, 1],
        SrcNum=2,
        Pattern={"Nx": 2, "Ny": 1, "Data": "patterns.bin"},
    )
    np.array([1, 0, 0, 1], np.float32).tofile(tmp_path / "patterns.bin")
    for name in ["jnii", "mc2"]:
        simulate("-F", name, "-U", 0, scene=scene)
    fields = jdata.load(str(tmp_path / "out.jnii"))["NIFTIData"]
    for pattern, x in enumerate([3, 4]):
        assert_close(fields[..., pattern] / fields[..., pattern].sum(), beam_energy(x) / beam_energy().sum())
    np.testing.assert_array_equal(np.fromfile(tmp_path / "out.mc2", "<f4"), np.moveaxis(fields, 4, 0).ravel("F"))


def test_detected_photons_in_mch(simulate, tmp_path):
    simulate("-F", "mc2", "-q", 1, "-r", 3)
    rows, header, seeds = pmcx.loadmch(str(tmp_path / "out.mch"))
    assert_close(rows, [[2, SIZE[2]]] * 300)
    assert (header["totalphoton"], header["lengthunit"]) == (300, EDGE)
    assert np.asarray(seeds, np.uint8).tobytes() == b"".join(
        struct.pack("<QI4s", n, 12345, b"MCL1") for n in range(300)
    )


@pytest.mark.parametrize(("name", "file"), [("jnii", "out_detp.jdat"), ("bnii", "out_detp.jdb")])
def test_detected_photons_in_jdata(simulate, tmp_path, name, file):
    simulate("-F", name, "-w", "dspmxvw", "-q", 1)
    data = jdata.load(str(tmp_path / file))["MCXData"]
    expected = {"detid": [2], "nscat": [0], "ppath": [9], "mom": [0], "p": [4.5, 1.5, 9], "v": [0, 0, 1], "w0": [1]}
    assert list(data["PhotonData"]) == [*expected, "seed"]
    for key, row in expected.items():
        assert_close(data["PhotonData"][key], [row] * 100)
    assert data["PhotonData"]["seed"].shape == (100, 16)
    assert (data["Info"]["SavedPhoton"], data["Info"]["ColumnNum"], len(data["Info"]["Media"])) == (100, 11, 2)


@pytest.mark.parametrize(("name", "file"), [("jnii", "out_detp.jdat"), ("bnii", "out_detp.jdb")])
def test_a_photon_file_without_rows_opens(simulate, tmp_path, name, file):
    scene = beam_scene()
    del scene["Optode"]["Detector"][1]
    simulate("-F", name, scene=scene)
    assert jdata.load(str(tmp_path / file))["MCXData"]["PhotonData"]["ppath"].shape == (0, 1)


def test_trajectories(simulate, tmp_path):
    for name in ["jnii", "mc2"]:
        simulate("-F", name, "-D", "M", "-n", 3)
    points = jdata.load(str(tmp_path / "out_traj.jdat"))["MCXData"]["Trajectory"]
    assert points["photonid"].ravel().tolist() == [1, 1, 2, 2, 3, 3]
    np.testing.assert_allclose(points["p"], [[4.5, 1.5, 0], [4.5, 1.5, SIZE[2]]] * 3, atol=1e-4)
    assert_close(points["w0"], [[1], [1 - beam_energy().sum()]] * 3)
    rows, _ = pmcx.loadmch(str(tmp_path / "out.mct"))
    np.testing.assert_array_equal(rows[:, 1:5], np.hstack([points["p"], points["w0"]]))


def test_masks(simulate, tmp_path):
    for name in ["jnii", "bnii", "mc2"]:
        simulate("-F", name, "--dumpmask", 1)
    labels, marks = np.asarray(nibabel.load(tmp_path / "out_vol.nii").dataobj, np.uint32)
    np.testing.assert_array_equal(labels, np.ones(SIZE))
    assert (marks[0, 0, 0], marks[4, 1, -1], marks[4, 1, -2], marks[4, 1, 0]) == (1, 1, 0, 0)
    for name in ["jnii", "bnii"]:
        np.testing.assert_array_equal(jdata.load(str(tmp_path / f"out_vol.{name}"))["NIFTIData"], labels | marks << 31)


def test_an_unwritable_destination_stops_the_run_before_it_starts(simulate, tmp_path):
    done = simulate("--root", "scene.json/below", "-n", "1e13", fails=True, timeout=30)
    assert "scene.json/below" in done.stdout + done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["scene.json"]
