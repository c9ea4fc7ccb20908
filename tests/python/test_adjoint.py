"""Complex fields and adjoint Jacobians: their values, and their way into every format."""

import json

import mcx_cl
import numpy as np
import pytest

OMEGA = 2 * np.pi * 5e8
FORMATS = ("jnii", "bnii", "nii", "hdr", "mc2", "ubj", "tx3")
KEYS = {"a": ["jmua"], "d": ["jd"], "u": ["jmus"], "v": ["jmusp"], "w": ["jmua", "jd"], "q": ["jmua", "jmusp"]}
MUA, MUS, G = 0.005, 2, 0.5
LAYER = np.s_[:, :, 12:18]


def column(mua=MUA, mus=MUS, **settings):
    """Between mirrors the light is that of an infinite slab, in which most photons bear on the signal.

    A layer of medium 2 lies 3 transport lengths from either optode. These shine sideways, so that their first flight
    does not change their depth.
    """
    volume = np.ones((4, 4, 30), np.uint8)
    volume[LAYER] = 2
    optodes = {"srcpos": [2, 2, 8.5], "srcdir": [1, 0, 0], "issrcfrom0": 1}
    prop = [[0, 0, 1, 1], [MUA, MUS, G, 1], [mua, mus, G, 1]]
    return mcx_cl.run(optodes, vol=volume, prop=prop, unitinmm=0.9, bc="mmamma", issavedet=0, tend=5e-9, **settings)


def finite_differences(omega):
    def signal(photons, **changes):
        return column(nphoton=photons, outputtype="fluence", omega=omega, **changes)["flux"][:, :, 21].mean()

    by_mus = (signal(1.5e5, mus=1.4 * MUS) - signal(1.5e5, mus=0.6 * MUS)) / (0.8 * MUS)
    by_reduced = by_mus / (1 - G)
    return {
        "jmua": (signal(1e5, mua=1.1 * MUA) - signal(1e5, mua=0.9 * MUA)) / (0.2 * MUA),
        "jmus": by_mus,
        "jmusp": by_reduced,
        "jd": by_reduced * -3 * (MUS * (1 - G)) ** 2,
    }


@pytest.mark.filterwarnings("ignore:.*detector 1 is not located")
@pytest.mark.parametrize("omega", [0, OMEGA])
def test_jacobians_agree_with_finite_differences(omega):
    """Between seeds, the ratio has a standard deviation of 1.4 % for absorption and 2.8 % for scattering.

    The tolerance is three of those, 1 % for diffusion theory (mua / mus' is 0.5 %, and omega / (c mus') 1 %), and for
    scattering 2 % for the curvature over a step of 40 %.
    """
    expected = finite_differences(omega)
    for letter in "wuv":
        result = column(nphoton=1e5, outputtype=letter, omega=omega, detpos=[2, 2, 21.5, 0.3], detdir=[1, 0, 0])
        for key in KEYS[letter]:
            assert result[key][LAYER].sum() == pytest.approx(expected[key], rel=0.052 if key == "jmua" else 0.114)


@pytest.mark.parametrize("strength", [2.0**-50, 2.0**50])
def test_the_strength_of_a_source_plays_no_part(cfg, strength):
    def jacobian(weight, peak):
        pattern = {"srctype": "pattern", "srcparam1": [1, 0, 0, 2], "srcparam2": [0, 1, 0, 1]}
        source = {"srcpos": [[4, 4, 1, weight], [6, 4, 1, -1]], "srcpattern": [[peak], [peak / 3]]}
        return mcx_cl.run(cfg, **pattern, **source, detdir=[0, 0, 1], outputtype="adjoint")["jmua"]

    expected = jacobian(1, 1)
    assert (expected.sum(axis=(0, 1, 2)) < 0).all()
    assert np.array_equal(jacobian(strength, 1), expected)
    assert np.array_equal(jacobian(1, strength), expected)


@pytest.mark.parametrize("omega", [0, OMEGA])
def test_all_six_types_give_the_same_four_jacobians(cfg, omega):
    found = {}
    for letter, keys in KEYS.items():
        result = mcx_cl.run(cfg, outputtype=letter, omega=omega, detdir=[0, 0, 1], isnormalized=letter != "q")
        assert [key for key in result if key.startswith("j")] == keys
        for key in keys:
            assert result[key].any()
            assert np.array_equal(found.setdefault(key, result[key]), result[key])


@pytest.mark.parametrize("omega", [0, OMEGA])
def test_jacobians_follow_from_the_fields_in_every_format(cfg, command, tmp_path, omega):
    sources = [[5, 4, 1], [4, 5, 1], [6, 6, 1]]
    result = mcx_cl.run(cfg, srcpos=sources, srcdir=[[0, 0, 1]] * 3, detdir=[0, 0, 1], outputtype="w", omega=omega)
    assert result["flux"].shape == (12, 10, 9, 3, 1, 5)
    fields = result["flux"].astype(complex).sum(axis=(3, 4))[:, :, 1:]
    slopes = np.array(np.gradient(fields, 0.5, axis=(0, 1, 2), edge_order=2))
    for key, factors in (("jmua", fields[np.newaxis]), ("jd", slopes)):
        expected = -(0.5**3) * np.einsum("axyzs,axyzd->xyzsd", factors[..., :3], factors[..., 3:]).reshape(12, 10, 8, 6)
        assert result[key].dtype == (np.complex64 if omega else np.float32)
        np.testing.assert_allclose(result[key][:, :, 1:], expected, rtol=1e-4, atol=1e-7 * abs(expected).max())
        assert not result[key][:, :, 0].any()

    detectors = [{"Pos": row[:3], "R": row[3], "Dir": [0, 0, 1]} for row in cfg["detpos"]]
    optodes = json.dumps({"Optode": {"Source": {"Pos": sources, "Dir": [[0, 0, 1]] * 3}, "Detector": detectors}})
    blocks = [part(result[key]) for part in (np.real, np.imag)[: 2 if omega else 1] for key in KEYS["w"]]
    for form in FORMATS:
        command("--json", optodes, "-O", "w", "--frequency", omega / (2 * np.pi), "-F", form)
        file = mcx_cl.load(tmp_path / f"job.{form}", (12, 10, 9))
        if form in ("mc2", "ubj", "tx3"):
            assert np.array_equal(file["flux"], np.concatenate(blocks, axis=3))
        else:
            assert all(np.array_equal(file[key], result[key]) for key in KEYS["w"])
    header = mcx_cl.load(tmp_path / "job.jnii")["header"]
    assert header["Dim"] == [12, 10, 9, 6, len(blocks)]
    assert "jmua, jd [1/mm, 1/mm^3]" in header["Description"]


def test_no_format_loses_the_imaginary_part(cfg, command, tmp_path):
    result = mcx_cl.run(cfg, omega=OMEGA, issaveref=1)
    assert (result["flux"].dtype, result["flux"].shape) == (np.complex64, (12, 10, 9, 3))
    assert result["flux"].imag.min() < 0 < result["dref"].real.max()
    assert not result["flux"][:, :, 0].any()
    steady = mcx_cl.run(cfg, issaveref=1)
    np.testing.assert_allclose(result["dref"], steady["dref"], rtol=1e-4)
    assert result["stat"]["energyabs"] == pytest.approx(steady["stat"]["energyabs"])
    assert result["detectors"]["intensity"] == pytest.approx(steady["detectors"]["intensity"])
    expected = result["flux"] - result["dref"]
    for form in FORMATS:
        command("--frequency", 5e8, "-X", 1, "-F", form)
        found = mcx_cl.load(tmp_path / f"job.{form}", (12, 10, 9))["flux"]
        if form in ("mc2", "ubj", "tx3"):
            found = found[..., :3] + 1j * found[..., 3:]
        assert np.array_equal(found, expected)


def test_complex_fields_of_shared_patterns(cfg, command, tmp_path):
    patterns = np.array([[[1, 0], [0, 1]], [[2, 0], [0, 2]], [[0, 1], [1, 0]]], np.float32)
    beam = {"srctype": "pattern", "srcparam1": [3, 0, 0, 2], "srcparam2": [0, 3, 0, 2], "srcnum": 3}
    flux = mcx_cl.mcxlab({**cfg, **beam, "srcpattern": patterns, "omega": OMEGA})["flux"]
    assert (flux.dtype, flux.shape) == (np.complex64, (12, 10, 9, 3, 3))
    np.testing.assert_allclose(flux[..., 0], flux[..., 1], atol=1e-6 * abs(flux).max())
    patterns.ravel("F").tofile(tmp_path / "patterns.bin")
    source = {"Type": "pattern", "Param1": [3, 0, 0, 2], "Param2": [0, 3, 0, 2], "SrcNum": 3}
    source["Pattern"] = {"Nx": 2, "Ny": 2, "Data": "patterns.bin"}
    command("--json", json.dumps({"Optode": {"Source": source}}), "--frequency", 5e8)
    assert np.array_equal(mcx_cl.load(tmp_path / "job.jnii")["flux"], flux)
