"""The results of polarised light, correlation and split voxels, in Python and in files."""

import json

import mcx_cl
import numpy as np
import pytest


def test_stokes_vectors_and_mie_properties(cfg, command, tmp_path):
    rows = [[0.02, 0.3, 0.01, 1.59, 1.33], [0.1, 0.05, 10, 1.59, 1.33]]
    result = mcx_cl.mcxlab({**cfg, "polprop": rows, "lambda": 632.8, "srciquv": [1, 1, 0, 0]})
    assert (result["prop"].dtype, result["prop"].shape) == (np.float32, (4, 3))
    assert result["prop"][3, 1:] == pytest.approx(1.33)
    assert result["prop"][2, 1] > 0.7 > 0.2 > result["prop"][2, 2]
    assert np.array_equal(result["detp"]["prop"], result["prop"].T)
    stokes = result["detp"]["s"]
    assert stokes[:, 0] == pytest.approx(1)
    assert np.linalg.norm(stokes[:, 1:], axis=1) == pytest.approx(1, abs=1e-3)

    spheres = [dict(zip(("mua", "radius", "rho", "nsph", "nmed"), row, strict=True)) for row in rows]
    scene = {"Domain": {"MieScatter": spheres}, "Optode": {"Source": {"WaveLength": 632.8, "IQUV": [1, 1, 0, 0]}}}
    for form, name in (("mc2", "job.mch"), ("jnii", "job_detp.jdat")):
        command("--json", json.dumps(scene), "-F", form)
        assert np.array_equal(mcx_cl.load(tmp_path / name)["detp"]["s"], stokes)


def test_g1_follows_from_the_records(cfg):
    lags, brownian = [1e-6, 1e-4, 1e-2], [1e-6, 5e-6]
    result = mcx_cl.mcxlab({**cfg, "brownian": brownian, "lags": lags, "lambda": 785, "savedetflag": "dpm"})
    records, detectors = result["detp"], result["detectors"]
    mua, _, _, n = records["prop"][1:].T
    weights = np.exp(-records["ppath"] @ mua * records["unitinmm"])
    decays = np.exp(-np.outer(records["mom"] @ (2 * (2 * np.pi * n / 785e-6) ** 2 * brownian), lags))
    expected = [np.average(decays, axis=0, weights=weights * (records["detid"] == number)) for number in (1, 2)]
    assert detectors["lags"].tolist() == lags
    np.testing.assert_allclose(detectors["g1"], expected, atol=1e-5)


def test_a_mask_shows_the_tissue_of_split_voxels(cfg):
    volume = np.zeros((8, 12, 10, 9), np.uint8)
    volume[0, :, :, 2:] = 1
    volume[:, :, :, 1] = np.array([0, 2, 128, 128, 128, 128, 128, 255])[:, np.newaxis, np.newaxis]
    mask = mcx_cl.run(cfg, vol=volume, dumpmask=True, nphoton=10)["vol"]
    assert mask[7, 4, :4].tolist() == [0, 2 | 1 << 31, 1 | 1 << 31, 1]
