"""Our files come from the command. The peers' are rebuilt here from what is known of their departures."""

import base64
import json
import struct
import zlib

import mcx_cl
import numpy as np
import pytest
from numpy.testing import assert_array_equal

RECORDS = ["-w", "dspmxvw", "-q", 1, "-D", "M", "--maxjumpdebug", 500]


@pytest.fixture
def expected(cfg):
    settings = {"savedetflag": "dspmxvw", "issaveseed": 1, "debuglevel": "M", "maxjumpdebug": 500, "dumpmask": 1}
    return mcx_cl.mcxlab({**cfg, **settings})


@pytest.mark.parametrize(
    ("flags", "endings"),
    [
        *((["-F", form], [f".{form}", ".mch", ".mct", "_vol.nii"]) for form in ("mc2", "ubj", "tx3", "nii", "hdr")),
        *(
            (["-F", form, "-Z", method], [f".{form}", f"_detp.{table}", f"_traj.{table}", f"_vol.{form}"])
            for form, table in (("jnii", "jdat"), ("bnii", "jdb"))
            for method in ("zlib", "gzip", "base64", "lzip", "lzma", "lz4", "lz4hc")
        ),
    ],
)
def test_every_file_gives_what_the_run_does(command, expected, tmp_path, flags, endings):
    command(*flags, *RECORDS, "--dumpmask", 2)
    shape = (12, 10, 9) if flags[1] in ("mc2", "ubj") else None
    volume, photons, paths, mask = (mcx_cl.load(tmp_path / f"job{ending}", shape) for ending in endings)
    assert_array_equal(volume["flux"], expected["flux"], strict=True)
    assert_array_equal(mask["vol"], expected["vol"], strict=True)
    assert_array_equal(photons["seeds"], expected["seeds"], strict=True)
    assert photons["header"]["TotalPhoton"] == 2000 and photons["detp"]["unitinmm"] == 0.5
    for key in ("detid", "nscat", "ppath", "mom", "p", "v", "w0"):
        assert_array_equal(photons["detp"][key], expected["detp"][key], strict=True)
    for key in ("id", "pos", "data"):
        assert_array_equal(paths["traj"][key], expected["traj"][key], strict=True)


@pytest.mark.parametrize(("form", "name"), [("mc2", "job.mch"), ("jnii", "job_detp.jdat"), ("bnii", "job_detp.jdb")])
def test_no_detections_and_several_sources(command, tmp_path, form, name):
    command("-F", form, "-j", '{"Optode": {"Detector": [{"Pos": [0, 0, 9], "R": 0.001}]}}')
    assert mcx_cl.load(tmp_path / name)["detp"]["ppath"].shape == (0, 2)
    command("-F", form, "-B", "______000001", "-j", '{"Optode": {"Source": {"Pos": [[5, 4, 1], [6, 4, 1]]}}}')
    records = mcx_cl.load(tmp_path / name)["detp"]
    assert set(records["detid"]) == {-1, 1, 2} and set(records["srcid"]) == {1, 2}


def test_joined_photon_files_count_as_one(command, tmp_path):
    command("-F", "mc2", "-q", 1)
    once = mcx_cl.load(tmp_path / "job.mch")
    (tmp_path / "TWICE.MCH").write_bytes((tmp_path / "job.mch").read_bytes() * 2)
    twice = mcx_cl.load(str(tmp_path / "TWICE.MCH"))
    assert twice["header"]["TotalPhoton"] == 4000
    assert_array_equal(twice["detp"]["ppath"], np.tile(once["detp"]["ppath"], (2, 1)))
    assert_array_equal(twice["seeds"], np.tile(once["seeds"], 2))


def annotated(kind, shape, content, **more):
    packed = base64.b64encode(zlib.compress(content)).decode()
    return {"_ArrayType_": kind, "_ArraySize_": shape, "_ArrayZipType_": "zlib", "_ArrayZipData_": packed, **more}


def test_the_peers_store_patterns_fastest(tmp_path):
    values = np.arange(2 * 3 * 4 * 5, dtype="<f4").reshape(2, 3, 4, 5, 1)  # pattern, x, y, z, gate
    data = annotated("single", [3, 4, 5, 1, 2], values.tobytes("F"), _ArrayOrder_="c")
    tree = {"_DataInfo_": {"Comment": "Created by MCX"}, "NIFTIHeader": {}, "NIFTIData": data}
    (tmp_path / "peer.jnii").write_text(json.dumps(tree))
    assert_array_equal(mcx_cl.load(tmp_path / "peer.jnii")["flux"], np.moveaxis(values, 0, 4))


def test_the_peers_trajectories_are_sorted_stably(tmp_path):
    groups = {
        "photonid": annotated("uint32", [4, 1], struct.pack("<4I", 2, 1, 2, 1)),
        "p": annotated("single", [4, 3], np.arange(12, dtype="<f4").tobytes()),
        "w0": annotated("single", [4, 1], struct.pack("<4f", 1, 1, 0.5, 0.25)),
        "srcid": annotated("uint32", [4, 1], struct.pack("<4f", 2, 1, 2, 1)),
    }
    (tmp_path / "peer_traj.jdt").write_text(json.dumps({"MCXData": {"Info": {}, "Trajectory": groups}}))
    paths = mcx_cl.load(tmp_path / "peer_traj.jdt")["traj"]
    assert_array_equal(paths["data"][[1, 4, 5]], [[3, 9, 0, 6], [1, 0.25, 1, 0.5], [1, 1, 2, 2]])


def test_mcx_cl_writes_binary_numbers_big_endian(tmp_path):
    def key(name):
        return b"i" + bytes([len(name)]) + name.encode()

    values = np.arange(300, dtype="<f4")
    packed = zlib.compress(values.tobytes())
    header = key("NIIHeaderSize") + b"I" + struct.pack(">h", 348) + key("SliceTime") + b"d" + struct.pack(">f", 0.5)
    header += key("Parser") + b"[$S#i\2" + key("one") + key("two")
    data = (
        key("_ArrayType_") + b"S" + key("single") + key("_ArraySize_") + b"[$l#i\4" + struct.pack(">4i", 300, 1, 1, 1)
    )
    data += key("_ArrayZipData_") + b"[$U#I" + struct.pack(">h", len(packed)) + packed
    (tmp_path / "peer.bnii").write_bytes(b"{%b{%b}%b{%b}}" % (key("NIFTIHeader"), header, key("NIFTIData"), data))
    content = mcx_cl.load(tmp_path / "peer.bnii")
    assert content["header"]["SliceTime"] == 0.5 and content["header"]["Parser"] == ["one", "two"]
    assert_array_equal(content["flux"].ravel(), values)


@pytest.mark.parametrize(
    ("form", "name"), [(form, f"job.{form}") for form in ("tx3", "nii", "jnii", "bnii")] + [("mc2", "job.mch")]
)
def test_a_damaged_file_is_a_value_error_that_names_it(command, tmp_path, form, name):
    command("-F", form)
    file = tmp_path / name
    whole = file.read_bytes()
    for content in (b"", b"{}", b"[1]", whole[:30], whole[:-5], whole[::-1]):
        file.write_bytes(content)
        with pytest.raises(ValueError, match=name):
            mcx_cl.load(file)
    file.unlink()
    with pytest.raises(FileNotFoundError):
        mcx_cl.load(file)


def test_a_bare_file_needs_a_shape_that_fits(tmp_path):
    np.zeros(24, "<f4").tofile(tmp_path / "bare.mc2")
    for shape, message in ((None, "give shape="), ((5, 2, 2), "do not fill")):
        with pytest.raises(ValueError, match=message):
            mcx_cl.load(tmp_path / "bare.mc2", shape)
