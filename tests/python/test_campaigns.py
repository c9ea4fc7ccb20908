"""Several devices, checkpoints and error bars."""

import os
import pickle
import subprocess
import sys

import mcx_cl
import numpy as np
import pytest


def assert_same(one, other, keys=("flux", "detp")):
    assert all(np.array_equal(one[key], other[key]) for key in keys)


def test_two_devices(cfg):
    cfg["nphoton"] = 30_000
    script = f"import mcx_cl, pickle, sys; cfg = pickle.loads({pickle.dumps(cfg)}); "
    script += "pickle.dump(mcx_cl.run(cfg, gpuid='11'), sys.stdout.buffer)"
    environment = os.environ | {"POCL_DEVICES": "pthread pthread"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert_same(pickle.loads(output), mcx_cl.run(cfg))


def test_an_interrupted_run_is_saved_and_resumes(cfg, tmp_path):
    seen = []

    def interrupt(launched, total):
        seen.append(launched)
        raise KeyboardInterrupt

    saved = tmp_path / "saved"
    with pytest.raises(KeyboardInterrupt):
        mcx_cl.run(cfg, nphoton=1e10, checkpoint=saved, stderror=True, progress=interrupt)
    done = int.from_bytes(saved.read_bytes()[114:122], "little")
    assert done >= seen[0] > 0
    cfg |= {"nphoton": 4 * done + 100, "stderror": True}
    assert_same(mcx_cl.run(cfg, resume=saved), mcx_cl.run(cfg), ("flux", "detp", "flux_error"))
    with pytest.raises(ValueError, match="another scene"):
        mcx_cl.run(cfg, resume=saved, seed=8)


def test_errors_are_those_of_the_command(cfg, command, tmp_path):
    command("--std-error", "-X", 1)
    result = mcx_cl.run(cfg, stderror=True, issaveref=True)
    written = mcx_cl.load(tmp_path / "job_stderr.jnii")["flux"]
    assert result["dref_error"].max() > 0
    assert np.array_equal(written, result["flux_error"] + result["dref_error"])


def test_a_target_error(cfg):
    result = mcx_cl.run(cfg, nphoton=None, targeterror="2%")
    worst = max(result["detectors"]["intensity_error"] / result["detectors"]["intensity"])
    assert 0.015 < result["stat"]["error"] == worst <= 0.02
    assert_same(result, mcx_cl.run(cfg, nphoton=result["stat"]["nphoton"]))
    with pytest.warns(UserWarning, match="not reached after 2000 photons"):
        mcx_cl.run(cfg, targeterror=0.001, targetregion=2)
