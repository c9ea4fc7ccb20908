"""Volumes and scenes in files that other programs wrote."""

import base64
import gzip
import json
import lzma
import zlib

import jdata
import lz4.block
import nibabel
import numpy as np
import pytest
from small_scenes import LABELS, MEDIA, dump_of, scene_with, voxels_of

AFFINE = np.array([[0, -0.5, 0, 10], [0.5, 0, 0, -20], [0, 0, 0.5, 30], [0, 0, 0, 1]])
PROPERTIES = np.array(MEDIA, np.float32)[LABELS]


def packed(data, method="zlib", shape=LABELS.shape, **keys):
    text = base64.encodebytes(data).decode()
    return {"_ArrayType_": "uint8", "_ArraySize_": shape, "_ArrayZipType_": method, "_ArrayZipData_": text, **keys}


def loaded(run, name, *flags, **domain):
    return dump_of(run, "-f", scene_with(VolumeFile=name, **domain), *flags)


def refusal(run, name, **domain):
    return run("-f", scene_with(VolumeFile=name, **domain), fails=True).stderr


@pytest.mark.parametrize(
    ("method", "pack"),
    [
        ("zlib", zlib.compress),
        ("GZIP", gzip.compress),
        ("base64", bytes),
        ("lzma", lambda data: lzma.compress(data, lzma.FORMAT_ALONE)),
        ("lz4", lambda data: lz4.block.compress(data, store_size=False)),
    ],
)
@pytest.mark.parametrize("order", ["r", "c"])
def test_jdata_volumes(run, method, pack, order):
    array = packed(pack(LABELS.tobytes({"r": "C", "c": "F"}[order])), method, _ArrayOrder_=order)
    text = scene_with(array).replace("\\n", "\n")
    np.testing.assert_array_equal(voxels_of(dump_of(run, "-f", text)), LABELS)


@pytest.mark.parametrize(
    ("size", "shape"), [(209, (7, 5, 6)), (211, (7, 5, 6)), (50_000_000, (7, 5, 6)), (210, (40000, 40000, 40000))]
)
def test_an_array_that_decodes_to_another_size(run, size, shape):
    text = scene_with(packed(zlib.compress(b"\1" * size), shape=shape))
    assert "Shapes._ArrayZipData_ cannot be read" in run("-f", "-", input=text, fails=True).stderr


@pytest.mark.parametrize(("order", "flag"), [("F", 0), ("C", 1)])
@pytest.mark.parametrize(("media_format", "dtype"), [("byte", "u1"), ("short", "<u2"), (4, "<u4")])
def test_raw_volumes(run, tmp_path, order, flag, media_format, dtype):
    (tmp_path / "v.bin").write_bytes(LABELS.astype(dtype).tobytes(order))
    dump = loaded(run, "v.bin", "-a", flag, "-K", media_format, Dim=LABELS.shape)
    np.testing.assert_array_equal(voxels_of(dump), LABELS)


@pytest.mark.parametrize("size", [0, 209, 420])
def test_a_short_or_long_raw_volume(run, tmp_path, size):
    (tmp_path / "v.bin").write_bytes(b"\1" * size)
    message = f"v.bin: it has {size} bytes of data, but Dim 7 x 5 x 6 in MediaFormat byte takes 210"
    assert message in refusal(run, "v.bin", Dim=LABELS.shape)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["u1", ">i2", "<i8", "<f2", ">f8"])
def test_npy_labels(run, tmp_path, order, dtype):
    np.save(tmp_path / "v.npy", LABELS.astype(dtype, order=order))
    np.testing.assert_array_equal(voxels_of(loaded(run, "v.npy")), LABELS)


@pytest.mark.parametrize("name", ["c.npy", "f.npy", "v.nii.gz"])
def test_properties_keep_their_channels_and_their_nan(run, tmp_path, name):
    values = PROPERTIES.copy()
    values[0, 1, 2] = np.nan
    np.save(tmp_path / "c.npy", values)
    np.save(tmp_path / "f.npy", np.asfortranarray(values))
    nibabel.Nifti1Image(values, np.eye(4)).to_filename(tmp_path / "v.nii.gz")
    np.testing.assert_array_equal(voxels_of(loaded(run, name, MediaFormat="asgn_float")), values)
    assert "MediaFormat byte takes one label" in refusal(run, name)


@pytest.mark.parametrize("image", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize(("name", "byte_order"), [("v.nii", "<"), ("v.nii.gz", ">"), ("V.NII", "<")])
def test_nifti_gives_size_edge_and_affine(run, tmp_path, image, name, byte_order):
    header = image.header_class(endianness=byte_order)
    image(LABELS, AFFINE, header, dtype=np.int16).to_filename(tmp_path / name)
    dump = loaded(run, name)
    np.testing.assert_array_equal(voxels_of(dump), LABELS)
    assert dump["Domain"]["LengthUnit"] == 0.5
    np.testing.assert_array_equal(dump["Domain"]["Affine"], AFFINE[:3])


@pytest.mark.parametrize("axes", [-1000, 0, 8, 1000])
def test_a_nifti_2_header_with_a_wrong_number_of_axes(run, tmp_path, axes):
    data = bytearray(nibabel.Nifti2Image(LABELS, AFFINE).to_bytes())
    data[16:24] = axes.to_bytes(8, "little", signed=True)
    (tmp_path / "v.nii").write_bytes(data)
    assert "valid NIfTI-1 or NIfTI-2 header" in refusal(run, "v.nii")


def test_output_overlays_the_image(run, tmp_path):
    image = nibabel.Nifti1Image(LABELS.astype(float), None, dtype=np.int16)
    image.set_qform(np.diag([1e3, 1e3, 1e3, 1]) @ AFFINE, code=1)
    image.header.set_xyzt_units("micron")
    image.to_filename(tmp_path / "head.nii")
    run("-f", scene_with(VolumeFile="head.nii"), "-F", "nii")
    np.testing.assert_allclose(nibabel.load(tmp_path / "out.nii").affine, AFFINE, atol=1e-6)
    assert "would replace" in run("-f", scene_with(VolumeFile="head.nii"), "-F", "nii", "-s", "head", fails=True).stderr


def test_who_decides_the_voxel_edge(run, tmp_path):
    nibabel.Nifti1Image(LABELS, AFFINE).to_filename(tmp_path / "v.nii")
    assert loaded(run, "v.nii", LengthUnit=1)["Domain"]["LengthUnit"] == 0.5
    assert loaded(run, "v.nii", LengthUnit=2)["Domain"]["LengthUnit"] == 2
    assert loaded(run, "v.nii", "-u", 1)["Domain"]["LengthUnit"] == 1
    nibabel.Nifti1Image(LABELS, np.diag([1, 1, 3, 1])).to_filename(tmp_path / "v.nii")
    assert "1 x 1 x 3 mm, but must be cubes" in refusal(run, "v.nii")


@pytest.mark.parametrize("name", ["v.nii", "v.nii.gz", "v.npy", "v.jnii", "v.bnii"])
@pytest.mark.parametrize("kept", [0, 0.3, 0.9])
def test_a_cut_file_is_refused_by_name(run, tmp_path, name, kept):
    path = tmp_path / name
    if name.startswith("v.nii"):
        nibabel.Nifti1Image(LABELS, AFFINE).to_filename(path)
    elif name == "v.npy":
        np.save(path, LABELS)
    else:
        jdata.save({"NIFTIData": LABELS}, str(path))
    data = path.read_bytes()
    path.write_bytes(data[: int(kept * len(data))])
    assert name in refusal(run, name)


@pytest.mark.parametrize("name", ["v.jnii", "v.bnii"])
@pytest.mark.parametrize("options", [{}, {"compression": "zlib", "compressarraysize": 0}])
def test_jnifti(run, tmp_path, name, options):
    header = {"VoxelSize": np.full(3, 0.5), "Affine": AFFINE[:3], "SForm": "mni_152", "Unit": {"L": "mm"}}
    jdata.save({"NIFTIHeader": header, "NIFTIData": LABELS.astype(np.uint16)}, str(tmp_path / name), options)
    dump = loaded(run, name)
    np.testing.assert_array_equal(voxels_of(dump), LABELS)
    assert (dump["Domain"]["LengthUnit"], dump["Domain"]["AffineSpace"]) == (0.5, 4)
    np.testing.assert_array_equal(dump["Domain"]["Affine"], AFFINE[:3])


def test_files_are_found_under_root_here_and_beside_the_scene(run, tmp_path):
    (tmp_path / "far").mkdir()
    (tmp_path / "root").mkdir()
    (tmp_path / "far" / "scene.json").write_text(scene_with(VolumeFile="v.npy"))
    for length, folder in enumerate(["far", ".", "root"], 2):
        np.save(tmp_path / folder / "v.npy", LABELS[:length])
        assert dump_of(run, "far/scene.json", "--root", "root")["Domain"]["Dim"][0] == length


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_legacy_input(run, tmp_path, line_end):
    (tmp_path / "shapes.json").write_text('{"Shapes": [{"Grid": {"Tag": 1, "Size": [7, 5, 6]}}]}')
    np.arange(6, dtype="<f4").tofile(tmp_path / "image.bin")
    lines = """\ufeff1e3 photons|77#seed||# a comment|2 3 1|0 0 1 -4|0.e+00 4.e-9 1.e-9|shapes.json
        |0.5 7 1 7|0.5 5 1 5|0.5 6 1 6|1|3 0.9 0.1 1.4 # mus g mua n|2\t1.5|3 3 1|5 3 1 0.5
        |PATTERN|2 0 0 3|0 2 0 2|image.bin"""
    (tmp_path / "old.inp").write_bytes(lines.replace("\n", "").replace("|", line_end).encode())
    pattern = {"Data": list(range(6))}
    source = {"Type": "pattern", "Param1": [2, 0, 0, 3], "Param2": [0, 2, 0, 2], "Pattern": pattern}
    same = scene_with(
        source={**source, "Pos": [1, 2, 0], "Dir": [0, 0, 1, -4]}, LengthUnit=0.5, Media=[MEDIA[0], [0.1, 3, 0.9, 1.4]]
    )
    rest = {
        "Forward": {"T1": 4e-9, "Dt": 1e-9},
        "Optode": {"Detector": [{"Pos": [2, 2, 0], "R": 1.5}, {"Pos": [4, 2, 0], "R": 0.5}]},
    }
    expected = dump_of(run, "-f", same, "-j", json.dumps(rest), "-s", "old.inp", "-n", 1000, "-E", 77)
    expected["Shapes"].insert(0, {"Origin": [1, 1, 1]})
    assert dump_of(run, "-f", "old.inp") == expected


DUMPED = {
    "shapes counted from one": [
        "-f",
        scene_with(
            [{"Grid": {"Tag": 1, "Size": [7, 5, 6]}}, {"Box": {"Tag": 2, "O": [3, 2, 2], "Size": [2, 2, 2]}}],
            {"Pos": [[3.1, 2.7, 1, 2], [5.3, 3.3, 1, 0.5]], "Dir": [0.1, 0.2, 0.7, "_NaN_"]},
            OriginType=0,
        ),
        *["-P", '[{"XLayers": [1, 1, 2]}]', "-B", "cmacra001000", "-w", "dpxw", "-r", 2, "-E", -1, "--srcid", -1],
    ],
    "an image with shapes on top": [
        *["-f", scene_with(VolumeFile="v.nii"), "-P", '[{"ZLayers": [2, 2, 1]}]', "-Z", "lzip"],
    ],
    "voxels of floats and a pattern": [
        "-f",
        scene_with(
            source={"Type": "pattern", "Param1": [2, 0, 0, 2], "Param2": [0, 2, 0, 1], "Pattern": {"Data": [0.3, 1]}},
            VolumeFile="v.npy",
            MediaFormat="muamus_float",
            InverseCDF=[-0.1, 0.7],
        ),
        *["-e", 0.1, "--gscatter", 3, "-Z", "base64"],
    ],
}


@pytest.mark.parametrize("case", DUMPED)
def test_a_dump_stands_alone_and_gives_the_same_bytes(run, tmp_path, case):
    nibabel.Nifti1Image(LABELS, AFFINE).to_filename(tmp_path / "v.nii")
    np.save(tmp_path / "v.npy", PROPERTIES[..., :2])
    again = tmp_path / "again"
    again.mkdir()
    run(*DUMPED[case], "--dumpjson", again / "dump.txt")
    text = (again / "dump.txt").read_text()
    assert run("-f", "-", "--dumpjson", "-", input=text, cwd=again).stdout == text
    run(*DUMPED[case], "-E", json.loads(text)["Session"]["RNGSeed"])
    run("dump.txt", cwd=again)
    outputs = {path.name: path.read_bytes() for path in tmp_path.glob("out*")}
    assert outputs
    assert outputs == {path.name: path.read_bytes() for path in again.glob("out*")}
