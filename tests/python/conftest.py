"""The package is found through PYTHONPATH=build/python."""

import numpy as np
import pytest
from cli.conftest import program, run  # noqa: F401


@pytest.fixture
def cfg():
    """No two axes are alike, and a layer of label 0 lies under the source."""
    volume = np.ones((12, 10, 9), np.uint8)
    volume[7:, 2:, 3:] = 2
    volume[:, :, 0] = 0
    return {
        "vol": volume,
        "prop": [[0, 0, 1, 1], [0.02, 1, 0.1, 1.37], [0.1, 2, 0.8, 1.4]],
        "srcpos": [5, 4, 1],
        "srcdir": [0, 0, 1],
        "detpos": [[7, 4, 1, 2], [3, 6, 1, 1.5]],
        "issrcfrom0": 1,
        "unitinmm": 0.5,
        "tend": 3e-10,
        "tstep": 1e-10,
        "nphoton": 2000,
        "seed": 7,
    }


@pytest.fixture
def command(cfg, run, tmp_path):  # noqa: F811
    """Runs the scene of `cfg` on the command line, into files with the stem "job"."""
    np.save(tmp_path / "vol.npy", cfg["vol"])
    scene = """{
        "Session": {"ID": "job", "Photons": 2000, "RNGSeed": 7},
        "Forward": {"T1": 3e-10, "Dt": 1e-10},
        "Domain": {"VolumeFile": "vol.npy", "OriginType": 1, "LengthUnit": 0.5,
                   "Media": [[0, 0, 1, 1], [0.02, 1, 0.1, 1.37], [0.1, 2, 0.8, 1.4]]},
        "Optode": {"Source": {"Pos": [5, 4, 1], "Dir": [0, 0, 1]},
                   "Detector": [{"Pos": [7, 4, 1], "R": 2}, {"Pos": [3, 6, 1], "R": 1.5}]}}"""
    return lambda *flags: run("-f", scene, *flags)
