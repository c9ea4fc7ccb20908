"""Replay, complex fields, adjoint runs and g1: shared out, resumed, with error bars, and as a reader sees them."""

import json
import os
import sys

import numpy as np
import pytest
from conftest import OFTEN, TWO_DEVICES, take_files
from small_scenes import number_after, scene_with

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs two devices of PoCL")

SPHERES = [{"Pos": [2, 2.5, 0], "R": 1.2, "Dir": [0, 0, 1]}, {"Pos": [5.5, 2.5, 0], "R": 1, "Dir": [0, 0, 1]}]
SCENE = [scene_with(), "--json", json.dumps({"Optode": {"Detector": SPHERES}}), "-F", "mc2", "--summary", "out.json"]
KINDS = {
    "replay": ["-E", "first.mch", "-O", "j", "-Y", -1],
    "jacobian": ["--jacobian", "-Y", -1],
    "complex": ["--frequency", 2e9],
    "adjoint": ["-O", "a"],
    "g1": ["--brownian", 1e-6, "--wavelength", 800],
}


@pytest.fixture
def words_of(run):
    def words(kind):
        if kind == "replay":
            run(*SCENE, "-n", 60_000, "-q", 1, "-s", "first", "--summary", "first.json")
        return [*SCENE, "--launch-time", 0.003, *KINDS[kind], *([] if kind == "replay" else ["-n", 60_000])]

    return words


@pytest.mark.parametrize("kind", KINDS)
def test_devices_and_resumes_give_the_same_bytes(run, files_of, words_of, tmp_path, kind):
    words = words_of(kind)
    plain = files_of(*words)
    assert plain == files_of(*words, "-G", 11, env=os.environ | TWO_DEVICES)
    assert plain == files_of(*words, "--checkpoint", "whole", *OFTEN) == files_of(*words, "--resume", "whole")
    if kind != "replay":
        run(*words, "-n", 20_001, "--checkpoint", "part")
        assert plain == files_of(*words, "--resume", "part")


def test_a_replay_goes_on_after_its_device_failed(run, files_of, words_of, with_driver, tmp_path):
    words = [*words_of("replay"), "--launch-time", 1e-6]
    run(
        *words,
        "--checkpoint",
        "saved",
        "--checkpoint-interval",
        1e-6,
        env=with_driver | {"FAIL_AFTER": "120"},
        fails=True,
    )
    text = run(*words, "--resume", "saved").stdout
    assert 0 < number_after("resuming saved after", text) < number_after("simulated", text)
    assert take_files(tmp_path) == files_of(*words)
    run(*SCENE, "-n", 60_000, "-q", 1, "-s", "first", "-E", 5)
    assert "another scene" in run(*words, "--resume", "saved", fails=True).stderr


@pytest.mark.parametrize("kind", ["replay", "g1"])
def test_ranks_give_the_same_bytes(mpirun, files_of, words_of, tmp_path, kind):
    words = words_of(kind)
    done = mpirun(words, words)
    assert done.returncode == 0, done.stderr
    assert take_files(tmp_path) == files_of(*words)


def test_ranks_with_other_kernels_stop(run, mpirun, tmp_path):
    run("kernels", "edited")
    with (tmp_path / "edited/sources/pencil.cl").open("a") as kernel:
        kernel.write("\n")
    assert "other kernels" in mpirun(SCENE, [*SCENE, "--kernel-dir", "edited"]).stderr


@pytest.mark.parametrize("flags", [[], ["-X", 1, "-U", 2, "-P", '{"Shapes": [{"ZLayers": [[6, 6, 0]]}]}']])
def test_both_parts_of_a_complex_field_have_standard_errors(files_of, words_of, flags):
    def field_and_error(seed):
        files = files_of(*words_of("complex"), *flags, "--std-error", "-E", seed)
        return [np.frombuffer(files[name], np.float32).astype(float) for name in ("out.mc2", "out_stderr.mc2")]

    (one, one_error), (other, other_error) = field_and_error(1), field_and_error(2)
    for change, error in zip(np.split(one - other, 2), np.split(np.hypot(one_error, other_error), 2), strict=True):
        assert 0.75 < np.sqrt(np.mean((change[change != 0] / error[change != 0]) ** 2)) < 1.25


def test_a_jacobian_runs_to_the_target_of_its_detector(run, tmp_path):
    text = run(*SCENE, "--jacobian", "-Y", 2, "--target-error", "2%").stdout
    photons = json.loads((tmp_path / "out.json").read_text())["launched_photons"]
    run(*SCENE, "-n", photons)
    detector = json.loads((tmp_path / "out.json").read_text())["detectors"][1]
    error = 100 * detector["intensity_error"] / detector["intensity"]
    assert number_after("reached an error of", text) == pytest.approx(error, rel=0.01) and error <= 2


@pytest.mark.parametrize(
    ("kind", "flags", "message"),
    [
        ("replay", ["--std-error"], "ratio of sums"),
        ("replay", ["--target-error", "1%"], "number is fixed"),
        ("jacobian", ["--target-error", "1%", "--target-region", 1], "ratio of sums"),
        ("adjoint", ["--std-error"], "products of sums"),
        ("adjoint", ["--target-error", "1%"], "they are sources"),
        ("adjoint", ["--summary", "out.csv"], "measure nothing"),
        ("adjoint", KINDS["g1"], "detectors as adjoint sources"),
        ("complex", ["--target-error", "1%", "--target-region", 1], "frequency domain"),
    ],
)
def test_what_would_be_wrong_is_refused(run, words_of, kind, flags, message):
    assert message in run(*words_of(kind), *flags, fails=True).stderr


def test_a_replay_tells_the_means_of_its_first_run_but_no_intensity(run, words_of, tmp_path):
    text = run(*words_of("replay")).stdout
    first, again = (json.loads((tmp_path / name).read_text()) for name in ("first.json", "out.json"))
    assert "mean path [mm]" in text and "intensity" not in text
    assert again["replayed_photons"] == sum(detector["photons"] for detector in first["detectors"])
    for before, after in zip(first["detectors"], again["detectors"], strict=True):
        assert after["intensity"] is None and after["mean_path_mm"] == pytest.approx(before["mean_path_mm"])


@pytest.mark.parametrize(
    ("kind", "phrase"), [("jacobian", "no intensity"), ("complex", "Time of flight"), ("adjoint", "measure nothing")]
)
def test_reports(run, words_of, tmp_path, kind, phrase):
    run(*words_of(kind), "--report", "out.html")
    assert phrase in (tmp_path / "out.html").read_text(encoding="utf-8")
