"""Runs the code of the manual's pages, and checks what the worked examples find."""

import os
import re
import subprocess

import mcx_cl
import numpy as np
import pytest


@pytest.fixture
def run_page(pytestconfig, program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)

    def run_blocks(name):
        text = (pytestconfig.rootpath / "docs" / name).read_text()
        for commands in re.findall(r"```sh\n(.*?)```", text, re.S):
            subprocess.run(["sh", "-ec", commands], check=True)
        variables = {}
        exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.S)), variables)
        return variables

    return run_blocks


def test_the_reference_page(run_page):
    page = run_page("python.md")
    assert page["result"]["flux"].shape == (60, 60, 60, 1)
    assert np.all(np.diff(page["intensities"]) < 0)


def test_large_beads_keep_the_handedness_that_small_ones_reverse(run_page):
    page = run_page("polarisation.md")
    assert page["small"] < -0.2 < 0.2 < page["large"]


def test_only_split_voxels_make_a_lens(run_page):
    page = run_page("split-voxels.md")
    assert page["smooth"] == pytest.approx(0.96**2, abs=0.005)
    assert page["stepped"] < 0.1


def test_skin_vessel(run_page):
    page = run_page("example-skin-vessel.md")
    # The field and the ledger are tallied apart: pressure back to joules must give the vessel's energy.
    joules = page["pressure"][page["vol"] == 4].sum() * 1e3 / page["grueneisen"] * (page["voxel"] * 1e-3) ** 3
    assert joules == pytest.approx(page["shares"][4] * page["pulse"], rel=1e-3)
    assert 0.2 < page["shares"][4] < 0.3
    assert page["top"] > 10 * page["bottom"]


def test_recovering_absorption(run_page):
    page = run_page("example-time-curve.md")
    assert page["fitted"] == pytest.approx(page["true_mua"], rel=0.05)


def test_replay_and_jacobians(run_page):
    page = run_page("replay.md")
    for other in (page["replayed"], mcx_cl.load("direct.jnii"), mcx_cl.load("replayed.jnii")):
        assert np.array_equal(other["flux"], page["jacobian"])
    assert page["mean_paths"] == pytest.approx(page["first"]["detectors"]["mean_path"].sum(axis=1), rel=1e-4)
    assert page["signal_ratios"].argmin() == 0
    assert page["by_absorption"].min() < 0
    for key in ("jmua", "jmusp"):
        assert np.array_equal(page["from_file"][key], page["adjoint"][key])
    assert page["fields"].shape == (60, 60, 60, 1, 1, 2)


def test_frequency_domain(run_page):
    page = run_page("frequency-domain.md")
    assert np.array_equal(page["from_file"], page["fluence"])
    assert np.all(np.diff(page["amplitude"]) < 0)
    assert np.all(np.diff(page["delay_in_degrees"]) > 0)
    # More absorption everywhere, on the same paths.
    step, paths = 1e-6, page["paths"]
    signals = [
        np.exp(1j * page["cfg"]["omega"] * page["times"] - paths @ (page["mua"] + change)).sum() for change in (0, step)
    ]
    derivative = page["log_amplitude_jacobian"].sum() + 1j * page["delay_jacobian"].sum()
    assert derivative == pytest.approx(np.log(signals[1] / signals[0]) / step, rel=1e-3)
