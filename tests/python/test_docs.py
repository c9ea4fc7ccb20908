"""Runs the code of the manual's Python pages, and checks what the worked examples find."""

import re

import numpy as np
import pytest


@pytest.fixture
def run_page(pytestconfig, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_blocks(name):
        text = (pytestconfig.rootpath / "docs" / name).read_text()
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
