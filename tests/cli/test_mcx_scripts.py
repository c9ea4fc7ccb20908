"""What scripts and toolboxes written for MCX expect to find."""

import json
import math
import re

import jdata
import numpy as np
import pytest
from small_scenes import number_after


def source(**keys):
    return ["--json", json.dumps({"Optode": {"Source": keys}})]


@pytest.mark.parametrize(
    ("words", "photons", "least", "most"),
    [
        (["cube60"], 2e5, 17, 18),
        (["cube60b"], 2e5, 27, 28),
        (["cube60", "-b", 1], 2e5, 27, 28),
        (["cube60", "-b", 0, "-B", "aarraa"], 2e5, 27, 28),
        (["cube60planar"], 1e5, 25, 26),
        (["skinvessel"], 1e5, 39, 40),
        (["spherebox"], 1e5, 10, 12),
        (["cube60", "--bc", "cccccc"], 1e3, 99, 100),
        (["cube60", *source(Type="isotropic", Pos=[29, 29, 29])], 2e4, 88, 89),
        (["cube60planar", *source(Type="fourier", Param1=[40, 0, 0, 2])], 1e5, 25, 26),
        (["cube60planar", *source(Type="pencilarray", Param1=[40, 0, 0, 4], Param2=[0, 20, 0, 2])], 1e5, 23, 24),
    ],
)
def test_absorbed_fractions(run, words, photons, least, most):
    absorbed = number_after("absorbed:", run("--bench", *words, "-n", photons, "-S", 0, "-d", 0).stdout)
    # A photon's absorbed share lies in [0, 1], which bounds its variance by mean (1 - mean).
    noise = 3 * math.sqrt(absorbed * (100 - absorbed) / photons)
    assert least - noise <= absorbed < most + noise


def test_detected_counts(run):
    assert 800 <= number_after("detected", run("-Q", "cube60b", "-n", 2e5, "-S", 0).stdout) < 1000
    faces = run("-Q", "cube60", "--bc", "______111111", "-n", 1e4, "-S", 0).stdout
    assert re.search(r"detected (9[789]\d\d) photons, total: \1\n", faces)


def test_trajectory_count(run):
    text = run("-Q", "cube60", "-D", "M", "-n", 1e4, "-S", 0, "-F", "mc2").stdout
    assert number_after("saved trajectory positions:", text) / 1e4 == pytest.approx(80, abs=10)


def test_unknown_source_type(run):
    error = run("-Q", "cube60", *source(Type="laser"), fails=True).stderr
    assert re.search(r"ERROR.*laser.*the specified source type is not supported", error)


def test_dump_text(run):
    text = run("--bench", "cube60", "--dumpjson").stdout
    assert '"Name": "cubic60"' in text
    expected = """DoMismatch false DoSaveVolume true DoNormalize true DoPartialPath true DoSaveRef false
        DoSaveExit false DoSaveSeed false DoAutoThread true DoDCS false DoSpecular false DebugFlag 0 SaveDataMask 5
        OutputFormat "jnii" OutputType "x" """
    assert [word for pair in re.findall(r'"(\w+)":\s+(\S+),', text)[3:17] for word in pair] == expected.split()


def test_the_call_that_simpa_makes(run, tmp_path):
    spacing, shape = 0.5, (6, 4, 10)
    mua = np.linspace(0.05, 0.5, shape[2])
    voxels = np.zeros((*shape, 4), np.float32)
    voxels[..., 0], voxels[..., 2], voxels[..., 3] = mua, 0.9, 1
    voxels.tofile(tmp_path / "volume.bin")
    scene = {
        "Session": {"ID": str(tmp_path / "result"), "DoAutoThread": 1, "Photons": 1000.0, "DoMismatch": 0},
        "Forward": {"T0": 0, "T1": 5e-9, "Dt": 5e-9},
        "Optode": {"Source": {"Type": "pencil", "Pos": [5.5, 2.5, 1], "Dir": [0, 0, 1]}},
        "Domain": {
            "OriginType": 0,
            "LengthUnit": spacing,
            "Media": [{"mua": 0, "mus": 0, "g": 1, "n": 1}, {"mua": 1, "mus": 1, "g": 1, "n": 1}],
            "MediaFormat": "asgn_float",
            "Dim": shape,
            "VolumeFile": str(tmp_path / "volume.bin"),
        },
    }
    (tmp_path / "scene.json").write_text(json.dumps(scene))
    run("-f", tmp_path / "scene.json", "-O", "F", "-a", 1, "-F", "jnii")
    fluence = np.squeeze(jdata.load(str(tmp_path / "result.jnii"))["NIFTIData"])
    weight = np.exp(-spacing * np.concatenate([[0], np.cumsum(mua)]))
    np.testing.assert_allclose(fluence[4, 1], -np.diff(weight) / mua / spacing**3, rtol=1e-4)
    assert np.count_nonzero(fluence) == shape[2]
