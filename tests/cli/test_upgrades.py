"""Checkpoints that version 0.1.0 made, of released/scene.json: one with its own kernels, one with a line added."""

import shutil
import subprocess
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "released"
SCENE = [RELEASED / "scene.json", "-n", 2000, "--summary", "out.json"]


@pytest.fixture(autouse=True)
def checkpoints(tmp_path):
    checkout = RELEASED.parents[2]
    edits = ["git", "status", "--porcelain", "--untracked-files=all", "cl"]
    if (checkout / ".git").exists() and subprocess.run(edits, cwd=checkout, capture_output=True, check=False).stdout:
        pytest.skip("the kernels count as edited until they are committed")
    for file in RELEASED.glob("*.ckpt*"):
        shutil.copyfile(file, tmp_path / file.name)


def outputs_of(run, folder, *words):
    run(*SCENE, *words)
    return {name: (folder / name).read_bytes() for name in ("out.mc2", "out.mch", "out.json")}


def test_a_released_checkpoint_ends_as_an_uninterrupted_run(run, tmp_path):
    assert "after 300 photons" in run(*SCENE, "-n", 1000, "--resume", "shipped.ckpt").stdout
    assert outputs_of(run, tmp_path, "--resume", "shipped.ckpt") == outputs_of(run, tmp_path)


def test_a_checkpoint_of_edited_kernels_is_refused(run):
    assert "which were edited" in run(*SCENE, "--resume", "edited.ckpt", fails=True).stderr


def test_only_an_edit_that_the_scene_uses_stops_a_resume(run, tmp_path):
    run("kernels", "mine")
    shutil.copyfile(tmp_path / "mine/sources/disk.cl", tmp_path / "mine/sources/new.cl")
    (tmp_path / "mine/sources/disk.cl").write_text("")
    words = [*SCENE, "--kernel-dir", "mine"]
    run(*words, "--resume", "shipped.ckpt", "--checkpoint", "copy.ckpt")
    with (tmp_path / "mine/physics/fresnel.cl").open("a") as kernel:
        kernel.write("\n")
    for name in ("shipped.ckpt", "copy.ckpt"):
        assert "these are edited" in run(*words, "--resume", name, fails=True).stderr
    run(*words, "--checkpoint", "mine.ckpt")
    run(*words, "--resume", "mine.ckpt")
    assert "which were edited" in run(*SCENE, "--resume", "mine.ckpt", fails=True).stderr
