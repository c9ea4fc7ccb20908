"""g1, against correlation diffusion and against the rows of single photons."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from small_scenes import MEDIA, scene_with

PAGE = (Path(__file__).resolve().parents[2] / "docs/blood-flow.md").read_text(encoding="utf-8")
DETECTORS = {"Optode": {"Detector": [{"Pos": [2, 2.5, 0], "R": 1.5}, {"Pos": [3, 3, 30], "R": 1}]}}
SPHERE = [{"Grid": {"Tag": 1, "Size": [7, 5, 6]}}, {"Sphere": {"Tag": 2, "O": [3, 3, 3], "R": 2}}]
FLOW = [scene_with(SPHERE, {"WaveLength": 800}, Brownian=[1e-6, 7e-6]), "--json", json.dumps(DETECTORS), "-S", 0]


def table_of(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def diffusion_g1(lags, distance, brownian=1e-6):
    """For the page's half space, with an extrapolated boundary, over a detector of radius 2 mm."""
    mua, musp, wavenumber, reflected = 0.01, 1.0, 2 * np.pi * 1.37 / 785e-6, 0.467
    x, y = np.mgrid[-2:2:41j, -2:2:41j]
    rho = np.hypot(x + distance, y)[np.hypot(x, y) <= 2]
    beyond = 2 / (3 * musp) * (1 + reflected) / (1 - reflected)
    real, image = np.hypot(rho, 1 / musp), np.hypot(rho, 1 / musp + 2 * beyond)
    decay = np.sqrt(3 * mua * musp + 6 * (musp * wavenumber) ** 2 * brownian * np.append(0, lags))[:, None]
    field = (np.exp(-decay * real) / real - np.exp(-decay * image) / image).sum(axis=1)
    return field[1:] / field[0]


def test_the_example_agrees_with_correlation_diffusion(run, tmp_path):
    scene, command = (re.search(f"```{kind}\n(.*?)```", PAGE, re.DOTALL)[1] for kind in ("json", "sh"))
    (tmp_path / "flow.json").write_text(scene)
    # Rings of the page's two detectors catch 20 and 36 times their light, at no cost.
    rings = {15: 20, 25: 36}
    places = [distance * np.exp(2j * np.pi * k / count) for distance, count in rings.items() for k in range(count)]
    detectors = [{"Pos": [50 + place.real, 50 + place.imag, 0], "R": 2} for place in places]
    run(*shlex.split(command)[1:], "--json", json.dumps({"Optode": {"Detector": detectors}}), "--summary", "out.json")
    table = table_of(tmp_path / "flow_g1.csv")
    assert table["lag_s"] == pytest.approx(np.logspace(-7, -1, 200))
    seen = json.loads((tmp_path / "out.json").read_text())["detectors"]
    for distance, ring in ((15, seen[:20]), (25, seen[20:])):
        weights = [one["intensity"] for one in ring]
        g1 = np.average([table[f"g1_{one['detector']}"] for one in ring], axis=0, weights=weights)
        # Diffusion theory is itself off by 0.004, and single photons' values spread by less than 0.2.
        noise = 0.2 * np.linalg.norm([one["intensity_error"] for one in ring]) / sum(weights)
        assert np.abs(g1 - diffusion_g1(table["lag_s"], distance)).max() < 0.004 + 4 * noise < 0.02
    assert "Field autocorrelation" in (tmp_path / "flow.html").read_text(encoding="utf-8")


def test_g1_is_that_of_the_rows_and_needs_none(run, tmp_path):
    words = [*FLOW, "-n", 20_000, "-F", "mc2", "--root", "new"]
    run(*words, "-w", "dpm", "--summary", "out.json")
    table = table_of(tmp_path / "new/out_g1.csv")
    rows = np.fromfile(tmp_path / "new/out.mch", np.float32, offset=64).reshape(-1, 5).astype(float)
    mua, _, _, index = np.array(MEDIA[1:]).T
    weights = np.exp(-rows[:, 1:3] @ mua)
    rates = rows[:, 3:] @ (2 * (2 * np.pi * index / 800e-6) ** 2 * [1e-6, 7e-6])
    assert table["g1_1"] == pytest.approx(np.exp(-np.outer(table["lag_s"], rates)) @ weights / weights.sum(), abs=3e-6)
    assert np.isnan(table["g1_2"]).all()

    summary = json.loads((tmp_path / "out.json").read_text())
    assert summary["lags_s"] == list(table["lag_s"])
    assert [detector["g1"] for detector in summary["detectors"]] == [list(table["g1_1"]), [None] * 200]
    with_rows = (tmp_path / "new/out_g1.csv").read_bytes()
    run(*words, "-d", 0)
    assert (tmp_path / "new/out_g1.csv").read_bytes() == with_rows


def test_a_finished_run_gives_other_lags_without_running_again(run, tmp_path):
    run(*FLOW, "--checkpoint", "saved")
    assert "after 500 photons" in run(*FLOW, "--resume", "saved", "--lags", "0,1e-4", "--report", "out.html").stdout
    g1 = table_of(tmp_path / "out_g1.csv")["g1_1"]
    assert len(g1) == 2 and 0 < g1[1] < g1[0] == 1
    assert "another scene" in run(*FLOW, "--resume", "saved", "--wavelength", 700, fails=True).stderr


def test_a_summary_cannot_replace_the_table(run):
    assert "holds g1" in run(*FLOW, "--summary", "./out_g1.csv", fails=True).stderr
