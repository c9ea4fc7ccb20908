"""Detector figures, absorption by medium and --power, against closed forms and the rows of the same run."""

import csv
import json
import re

import jdata
import nibabel
import numpy as np
import pytest
from small_scenes import number_after, scene_with

LIGHT_SPEED = 299792458000.0
SPHERES = [{"Pos": [3.5, 2.5, 0], "R": 1}, {"Pos": [1, 1, 0], "R": 1}, {"Pos": [50, 50, 50], "R": 1}]
LAYERS = [{"Grid": {"Tag": 1, "Size": [7, 5, 6]}}, {"ZLayers": [[3, 6, 2]]}]


def with_detectors(scene, detectors=SPHERES):
    scene = json.loads(scene)
    scene["Optode"]["Detector"] = detectors
    return json.dumps(scene)


def clear_layers(**source):
    """Two voxels of medium 1 and four of medium 2, each of 0.5 mm, which a beam crosses in a straight line."""
    media = [[0, 0, 1, 1], [0.3, 0, 1, 1.25], [0.1, 0, 1, 1.5]]
    return scene_with(LAYERS, source, Media=media, LengthUnit=0.5)


@pytest.fixture
def summary(run, tmp_path):
    def summary_of(*arguments):
        run(*arguments, "--summary", "summary.json")
        return json.loads((tmp_path / "summary.json").read_text())

    return summary_of


@pytest.mark.parametrize("weight", [1, 250])
def test_a_straight_beam_follows_beers_law(summary, weight):
    scene = with_detectors(clear_layers(Weight=weight), SPHERES[1:2])
    found = summary(scene, "-b", 0, "-B", "______000001", "-d", 0, "--json", '{"Forward":{"T1":2e-11}}')
    blind, faces = found["detectors"]
    time = (1 * 1.25 + 2 * 1.5) / LIGHT_SPEED
    assert (faces["detector"], faces["photons"]) == (-1, 500)
    assert faces["intensity"] == pytest.approx(np.exp(-0.5), rel=1e-5)
    assert faces["intensity_error"] < 1e-7
    assert faces["mean_time_s"] == pytest.approx(time, rel=1e-5, abs=0)
    assert faces["mean_path_mm"] == pytest.approx([1, 2], rel=1e-5)
    assert np.flatnonzero(faces["curve"]).tolist() == [int(time / 2e-13)]
    assert sum(faces["curve"]) == pytest.approx(faces["intensity"])
    assert found["absorbed_share"] == pytest.approx([1 - np.exp(-0.3), np.exp(-0.3) - np.exp(-0.5)], rel=1e-5)
    assert (blind["photons"], blind["intensity"], blind["mean_time_s"]) == (0, 0, None)
    assert blind["mean_path_mm"] == [None, None] and blind["curve"] == [0] * 100


def test_figures_agree_with_the_rows_and_need_none(summary, tmp_path):
    words = [with_detectors(scene_with(LAYERS, LengthUnit=0.8)), "-n", 20000, "-B", "______000001", "--time-bins", 25]
    words += ["--json", '{"Forward":{"T0":1e-11,"T1":2e-10}}']
    found = summary(*words)
    rows = jdata.load(str(tmp_path / "out_detp.jdat"))["MCXData"]["PhotonData"]
    for detector in [found["detectors"][index] for index in (0, 1, 3)]:
        paths = 0.8 * rows["ppath"][rows["detid"].ravel() == detector["detector"]].astype(float)
        weights = np.exp(-paths @ [0.02, 0.1])
        times = paths.sum(axis=1) * 1.37 / LIGHT_SPEED
        scores = np.pad(weights, (0, 20000 - len(weights)))
        assert detector["photons"] == len(weights) > 50
        assert detector["intensity"] == pytest.approx(scores.mean(), rel=1e-4)
        assert detector["intensity_error"] == pytest.approx(scores.std(ddof=1) / np.sqrt(20000), rel=1e-4)
        assert detector["mean_time_s"] == pytest.approx(np.average(times, weights=weights), rel=1e-4, abs=0)
        assert detector["mean_path_mm"] == pytest.approx(np.average(paths, axis=0, weights=weights), rel=1e-4)
        curve = np.histogram(times, 25, (1e-11, 2e-10), weights=weights)[0] / 20000
        # Rounding can move a photon at a bin's edge into the next.
        assert detector["curve"] == pytest.approx(curve, abs=1.01 / 20000)
    assert sum(found["absorbed_share"]) == pytest.approx(found["ledger"]["absorbed"] / 20000)
    assert summary(*words, "-d", 0) == found


def test_the_standard_error_is_the_scatter_over_seeds(summary):
    scene = with_detectors(scene_with(LAYERS), SPHERES[:1])
    runs = [summary(scene, "-n", 2000, "-B", "______000001", "-E", seed)["detectors"] for seed in range(1, 41)]
    for detector in zip(*runs, strict=True):
        stated = np.mean([one["intensity_error"] ** 2 for one in detector])
        chi_square = 39 * np.var([one["intensity"] for one in detector], ddof=1) / stated
        assert 16.3 < chi_square < 74.7  # 99.9% of the distribution with 39 degrees of freedom


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "+x", "-x", "\t=x", " =x", 'a,"b"\nc'])
def test_csv_has_the_same_figures_and_names_stay_text(run, summary, tmp_path, name):
    words = [with_detectors(scene_with(LAYERS)), "--json", json.dumps({"Session": {"ID": name}}), "--time-bins", 3]
    found = summary(*words)
    run(*words, "--summary", "summary.CSV")
    with (tmp_path / "summary.CSV").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert found["session"] == name and found["format_version"] == 1
    for row, detector in zip(rows, found["detectors"], strict=True):
        assert row["session"] == (name if name[0] == "a" else "'" + name) and row["format_version"] == "1"
        for key in ("detector", "photons", "intensity", "intensity_error", "mean_time_s"):
            assert json.loads(row[key] or "null") == detector[key]
        for key in ("mean_path_mm", "curve"):
            assert [json.loads(row[f"{key}_{k + 1}"] or "null") for k in range(len(detector[key]))] == detector[key]


def test_the_console_stays_short_and_keeps_the_brightest(run):
    media = [[0, 0, 1, 1]] + [[0.01, 1, 0, 1.37]] * 300
    scene = scene_with([{"Grid": {"Tag": 277, "Size": [7, 5, 6]}}], Media=media, MediaFormat="short")
    text = run(with_detectors(scene, [{"Pos": [0, 0, 0], "R": 0.01}] * 299 + SPHERES[:1])).stdout
    lines = text.splitlines()
    assert len(lines) < 45 and max(map(len, lines[:-5])) < 140
    assert "16 of 300 detectors" in text and "path 277 (mm)" in text
    assert int(re.search(r"^ +300 +(\d+)", text, re.M)[1]) == number_after("detected", text) > 0
    share = float(re.search(r"^ +277 +(\S+)$", text, re.M)[1])
    assert 100 * share == pytest.approx(number_after("absorbed:", text), rel=1e-4)
    assert lines[-1].startswith("total simulated energy:")


@pytest.mark.parametrize(
    ("words", "unit"),
    [
        (["-O", "x"], "W/cm^2"),
        (["-O", "f"], "W/cm^2"),
        (["-O", "e"], "W/cm^3"),
        (["--json", '{"Forward":{"T1":2e-11,"Dt":4e-12}}'], "W/cm^2"),
    ],
)
def test_power_gives_the_irradiance_of_a_beam(run, tmp_path, words, unit):
    run(clear_layers(Weight=7), "-b", 0, "--power", 0.2, "-F", "nii", *words)
    image = nibabel.load(tmp_path / "out.nii")
    mua_per_cm = np.array([3, 3, 1, 1, 1, 1])
    transmitted = np.exp(-np.cumsum([0, *mua_per_cm * 0.05]))
    absorbed = 0.2 * -np.diff(transmitted) / 0.05**3
    expected = absorbed if unit == "W/cm^3" else absorbed / mua_per_cm
    assert image.get_fdata()[3, 2].sum(axis=-1) == pytest.approx(expected, rel=1e-5)
    assert f"at 0.2 W [{unit}]" in image.header["descrip"].item().decode()


def test_power_is_that_of_all_sources_together(run, tmp_path):
    scene = clear_layers(Pos=[[1.5, 1.5, 0, 1], [4.5, 1.5, 0, 3]], Dir=[[0, 0, 1]] * 2)
    for selection in (0, -1):
        run(scene, "-b", 0, "--power", 2, "-O", "e", "--srcid", selection)
        file = jdata.load(str(tmp_path / "out.jnii"))
        assert file["NIFTIData"].sum() * 0.05**3 == pytest.approx(2 * (1 - np.exp(-0.5)), rel=1e-5)
        assert (file["_DataInfo_"]["Unit"], file["_DataInfo_"]["SourcePower"]) == ("W/cm^3", 2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--power", 0], "Power"),
        (["--power", 1, "-U", 0], "raw sums"),
        (["--power", 1, "-O", "l"], "path lengths"),
        (["--time-bins", 0], "TimeBins"),
        (["--summary", "a.txt"], ".csv or .json"),
        (["--summary", "a.csv"], "no detector"),
        (["--summary", "./scene.json"], "would replace"),
        (["--summary", "missing/a.json"], "cannot write missing/a.json"),
        (["--plot", "a.jpg"], ".png"),
        (["--plot", "missing/a.png"], "cannot write missing/a.png"),
        (["--report", "missing/a.html"], "cannot write missing/a.html"),
    ],
)
def test_refusals_come_before_the_run(run, tmp_path, words, cause):
    (tmp_path / "scene.json").write_text(scene_with())
    assert cause in run("scene.json", "-n", 1e14, *words, fails=True).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("scene.json", scene_with())]


def test_the_layered_head_example(summary):
    found = summary("--bench", "head", "-n", 3e5, "-S", 0, "-d", 0)
    near, far = found["detectors"]
    # The intensities and errors of docs/results.md, which come from 2e7 photons.
    for detector, intensity, error in ((near, 7.3763e-4, 4.5e-6), (far, 9.0719e-6, 3.0e-7)):
        assert detector["intensity"] == pytest.approx(intensity, abs=3.5 * error * np.sqrt(1 + 2e7 / 3e5))
        assert sum(detector["mean_path_mm"]) * 1.4 / LIGHT_SPEED == pytest.approx(detector["mean_time_s"], 1e-4, 0)
    brain_shares = [sum(detector["mean_path_mm"][3:]) / sum(detector["mean_path_mm"]) for detector in (near, far)]
    assert brain_shares[1] > brain_shares[0] == pytest.approx(0.12, abs=0.04)
