"""pmcxcl's keys, shapes and orders."""

import json
import re
from pathlib import Path

import mcx_cl
import numpy as np
import pmcx
import pytest
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def test_the_command_line_gives_the_same_bytes(cfg, command, tmp_path, capfd):
    result = mcx_cl.run(**cfg, savedetflag="dpxv", issaveseed=True)
    assert capfd.readouterr() == ("", "")
    command("-F", "mc2", "-w", "dpxv", "-q", 1)
    assert result["flux"].shape == (12, 10, 9, 3) and result["flux"].flags.f_contiguous
    assert result["flux"].tobytes("F") == (tmp_path / "job.mc2").read_bytes()
    assert result["detp"].shape[0] == 9 and result["detp"].shape[1] > 50
    assert result["detp"].tobytes("F") + result["seeds"].tobytes("F") == (tmp_path / "job.mch").read_bytes()[64:]


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        *(lambda volume, kind=kind: volume.astype(kind) for kind in ("i8", "u4", "i2", ">i4", "f2", "f4", "f8")),
        lambda volume: np.repeat(volume, 2, axis=1)[:, ::2],
        lambda volume: volume[::-1].copy()[::-1],
        lambda volume: volume.transpose(1, 0, 2).copy().transpose(1, 0, 2),
    ],
)
def test_a_volume_counts_by_index_whatever_its_type_and_order(cfg, convert):
    assert_array_equal(mcx_cl.run(cfg, vol=convert(cfg["vol"]))["flux"], mcx_cl.run(cfg)["flux"])


def test_booleans_numpy_values_and_shapes_serve(cfg):
    expected = mcx_cl.run(cfg, vol=np.minimum(cfg["vol"], 1))["flux"]
    arrays = {key: np.array(value) for key, value in cfg.items()}
    assert_array_equal(mcx_cl.run(arrays, vol=cfg["vol"] > 0, seed=np.int32(7), _note=object())["flux"], expected)
    shapes = [{"Grid": {"Tag": 1, "Size": [12, 10, 9]}}, {"Box": {"Tag": 0, "O": [0, 0, 0], "Size": [12, 10, 1]}}]
    assert_array_equal(mcx_cl.run(cfg, vol=None, shapes=json.dumps({"Shapes": shapes}))["flux"], expected)
    assert_array_equal(mcx_cl.run(cfg, vol=np.ones((12, 10, 9)), shapes=shapes[1:])["flux"], expected)


def test_positions_count_from_one_by_default(cfg):
    moved = {"srcpos": [6, 5, 2], "detpos": np.add(cfg["detpos"], [1, 1, 1, 0]), "issrcfrom0": None}
    assert_array_equal(mcx_cl.run(cfg, **moved)["detp"], mcx_cl.run(cfg)["detp"])


def test_voxels_with_their_own_optics_follow_beer_lambert():
    depth = 8
    beam = {"srcpos": [1.5, 1.5, 0], "srcdir": [0, 0, 1], "issrcfrom0": 1, "nphoton": 2000, "unitinmm": 0.5}
    prop = [[0, 0, 1, 1], [0.0, 0, 1, 1], [0.4, 0, 1, 1]]

    def absorbed(values, kind, **changes):
        volume = np.broadcast_to(np.array(values, kind)[:, None, None, None], (len(values), 3, 4, depth))
        stat = mcx_cl.run(beam, **{"vol": volume, "prop": prop, **changes})["stat"]
        return stat["energyabs"] / stat["energytot"]

    expected = 1 - np.exp(-0.08 * 0.5 * depth)
    assert absorbed([0.08], "f4") == pytest.approx(expected, rel=1e-4)
    assert absorbed([0.08, 0], "f8") == pytest.approx(expected, rel=1e-4)
    assert absorbed([0.08, 0, 2], "f4") == pytest.approx(expected, rel=1e-4)
    assert absorbed([0.08, 0, 1, 1], "f4", prop=prop[:1]) == pytest.approx(expected, rel=1e-4)
    assert absorbed([0.08, 0, 1, 1], "f4", prop=prop[:1]) == pytest.approx(expected, rel=1e-4)
    assert absorbed([51, 0, 0, 0], "i1") == pytest.approx(expected, rel=1e-4)
    # The same bytes with other rows are another volume.
    doubled = [*prop[:2], [0.8, 0, 1, 1]]
    assert absorbed([51, 0, 0, 0], "i1", prop=doubled) == pytest.approx(1 - (1 - expected) ** 2, rel=1e-4)
    assert absorbed([13107, 0], "i2") == pytest.approx(expected, rel=1e-4)
    # Each voxel absorbs as medium 2 for a quarter of the photons. The standard error is 0.004.
    assert absorbed([1, 2, 8192], "i2") == pytest.approx(1 - (0.75 + 0.25 * np.exp(-0.2)) ** depth, abs=0.016)


def test_output_types_and_energies_agree(cfg):
    flux, fluence, energy = (mcx_cl.run(cfg, outputtype=name) for name in ("flux", "fluence", "energy"))
    assert_allclose(flux["flux"] * cfg["tstep"], fluence["flux"], rtol=1e-6)
    stat = energy["stat"]
    assert (stat["nphoton"], stat["energytot"], stat["unitinmm"], stat["seed"]) == (2000, 2000, 0.5, 7)
    by_label = [energy["flux"][cfg["vol"] == label].sum() for label in range(3)]
    assert_allclose(stat["energymedia"] / stat["energytot"], by_label, rtol=1e-4)
    assert stat["energyabs"] == stat["ledger"]["absorbed"] == pytest.approx(stat["energymedia"].sum())


def test_a_power_gives_watts(cfg):
    result = mcx_cl.run(cfg, power=2, outputtype="energy", timebins=7)
    assert result["stat"]["unit"] == "W/cm^3" and result["detectors"]["curve"].shape == (2, 7)
    watts = [result["flux"][cfg["vol"] == label].sum() * 0.05**3 for label in range(3)]
    assert_allclose(result["stat"]["powermedia"], watts, rtol=1e-4)
    assert sum(watts) == pytest.approx(2 * result["stat"]["energyabs"] / 2000, rel=1e-4)


def test_reflectance_is_positive_and_only_in_label_zero(cfg):
    result = mcx_cl.run(cfg, issaveref=1)
    assert_array_equal(result["flux"], mcx_cl.run(cfg)["flux"])
    assert result["dref"].min() == 0 and result["dref"][:, :, 0].sum() > 0 and not result["dref"][:, :, 1:].any()


def test_keys_come_and_go_with_the_settings(cfg):
    assert mcx_cl.run() == {}
    assert set(mcx_cl.run(cfg, issave2pt=False, issavedet=0)) == {"detectors", "stat"}
    assert set(mcx_cl.run(cfg, detpos=[])) == {"flux", "stat"}
    mask = mcx_cl.run(cfg, dumpmask=True)["vol"]
    assert mask.dtype == np.uint32 and (mask >> 31).any()
    assert_array_equal(mask & 0x7FFFFFFF, cfg["vol"])


def test_gates_without_tstep(cfg):
    for end, gates in ((1e-9, 1), (1e-8, 2)):
        assert mcx_cl.run(cfg, tstep=None, tend=end)["flux"].shape[3] == gates
        assert mcx_cl.mcxlab({**cfg, "tstep": None, "tend": end})["flux"].shape[3] == 1


def test_sources_kept_apart_have_six_axes(cfg):
    result = mcx_cl.mcxlab({**cfg, "srcpos": [[2.5, 4.5, 1], [9.5, 4.5, 1]], "srcid": -1})
    assert result["flux"].shape == (12, 10, 9, 3, 1, 2)
    assert [result["flux"][:, 4, 1, 0, 0, source].argmax() for source in (0, 1)] == [2, 9]
    assert set(result["detp"]["detid"]) == set(result["detp"]["srcid"]) == {1, 2}


def test_shared_patterns_keep_their_axes(cfg):
    patterns = np.zeros((2, 3, 2))
    patterns[0, 2, 0] = patterns[1, 0, 1] = 1
    cfg.update(srctype="pattern", srcpos=[4, 4, 1], srcparam1=[3, 0, 0, 3], srcparam2=[0, 2, 0, 2])
    cfg.update(srcpattern=patterns, srcnum=2)
    raw, split = mcx_cl.run(cfg)["flux"], mcx_cl.mcxlab(cfg)["flux"]
    assert raw.shape == (24, 10, 9, 3) and split.shape == (12, 10, 9, 3, 2)
    for pattern, brightest in enumerate([(6, 4), (4, 5)]):
        assert_array_equal(split[..., pattern], raw[pattern::2])
        assert np.unravel_index(split[:, :, 1, 0, pattern].argmax(), (12, 10)) == brightest


def test_the_functions_of_pmcx_agree_with_the_detector_figures(cfg):
    result = mcx_cl.mcxlab({**cfg, "savedetflag": "dspxv"})
    records, detectors = result["detp"], result["detectors"]
    weights, times = (np.ravel(function(records, records["prop"])) for function in (pmcx.detweight, mcx_cl.dettime))
    assert records["nscat"].dtype == np.uint32 and 1 <= records["nscat"].sum(axis=1).min() < 10
    for row, number in enumerate(detectors["id"]):
        seen = records["detid"] == number
        assert detectors["photons"][row] == seen.sum()
        assert detectors["intensity"][row] == pytest.approx(weights[seen].sum() / 2000, rel=1e-4)
        assert detectors["mean_time"][row] == pytest.approx(np.average(times[seen], weights=weights[seen]), rel=1e-4)
        curve = np.histogram(times[seen], detectors["time_edges"], weights=weights[seen])[0] / 2000
        assert_allclose(detectors["curve"][row], curve, rtol=1e-4)
    overall = np.average(detectors["mean_path"], axis=0, weights=detectors["intensity"])
    assert_allclose(np.ravel(pmcx.meanpath(records, records["prop"])), overall, rtol=1e-4)
    assert np.all(pmcx.meanscat(records, records["prop"]) > 0)
    assert np.all(pmcx.cwdref(records, cfg) > 0)
    assert np.sum(pmcx.dettpsf(records, 1, records["prop"], [0, 3e-10, 1e-11])) > 0


def test_trajectories_start_at_the_source(cfg):
    paths = mcx_cl.mcxlab({**cfg, "nphoton": 20, "debuglevel": "M"})["traj"]
    numbers, starts = np.unique(paths["id"], return_index=True)
    assert_array_equal(numbers, np.arange(1, 21))
    assert_allclose(paths["pos"][starts], [cfg["srcpos"]] * 20, atol=1e-3)


def test_bench_version_and_devices(run):
    for name, share in (("cube60", 0.177), ("cube60b", 0.272)):
        stat = mcx_cl.run(mcx_cl.bench[name], nphoton=2e4)["stat"]
        assert stat["energyabs"] / stat["energytot"] == pytest.approx(share, abs=0.01)
    assert mcx_cl.mcxlab("version") == f"v{mcx_cl.__version__}" and mcx_cl.__version__ in run("--version").stdout
    listed = json.loads(run("devices", "--json").stdout)[0]
    assert mcx_cl.devices()[0].keys() == listed.keys()
    assert mcx_cl.mcxlab("gpuinfo")[0]["name"] == listed["CL_DEVICE_NAME"]


def test_the_stub_declares_what_the_compiled_module_has():
    declared = set(re.findall(r"(?:def|class) ([A-Za-z]\w*)", Path(mcx_cl.__file__).with_name("_core.pyi").read_text()))
    assert declared == {name for name in dir(mcx_cl._core) + dir(mcx_cl._core.Session) if not name.startswith("_")}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"nphotons": 5}, 'did you mean "nphoton"'),
        ({"SrcPos": [1, 1, 1]}, 'did you mean "srcpos"'),
        ({"DoMismatch": 1}, 'did you mean "isreflect"'),
        ({"wholly_unlike": 1}, "unknown.*unitinmm"),
        ({"nphoton": -1}, "nphoton is -1"),
        ({"nphoton": 10**400}, "nphoton holds"),
        ({"nphoton": 1j}, "nphoton holds a value of type complex"),
        ({"srcpos": None}, "srcpos is missing"),
        ({"srcdir": [0, 0, 0]}, "srcdir is"),
        ({"srctype": "pencl"}, "srctype is"),
        (
            {"srctype": "pattern", "srcparam1": [1, 0, 0, 2], "srcparam2": [0, 1, 0, 2], "srcpattern": [1]},
            "has 1 values",
        ),
        ({"prop": [[0, 0, 1, 1], [0, 1, 2, 1], [0, 1, 0, 1]]}, r"prop\[1\].g is 2"),
        ({"prop": [[0, 0, 1, 1], [np.nan, 1, 0, 1], [0, 1, 0, 1]]}, r"prop\[1\].mua is"),
        ({"prop": [[0, 0, 1, 1], [0, 1, 0, 1]]}, "prop has 2 rows.*label 2"),
        ({"detpos": [1, 2, 3]}, "detpos is"),
        ({"tend": 0}, "tend is 0.*tstart"),
        ({"outputtype": "fluxx"}, "outputtype is"),
        ({"shapes": "{"}, "shapes"),
        ({"vol": None}, "vol and shapes are both missing"),
        ({"vol": np.ones((4, 4))}, "vol.*axis of length 1"),
        ({"vol": np.ones((4, 0, 4))}, "vol is"),
        ({"vol": np.ones((4, 4, 4), complex)}, "vol is complex"),
        ({"vol": [[[1], [1, 2]]]}, "vol is no array"),
        ({"vol": np.full((9, 9, 9), -1)}, "holds -1"),
        ({"vol": np.full((9, 9, 9), 2**32 + 1)}, "a label is a whole number"),
        ({"vol": np.zeros((9, 9, 9))}, "vol has label 0 in every voxel"),
        ({"gpuid": 10}, "^gpuid: there is no device 10"),
        ({"gpuid": 0}, "gpuid.*0"),
        ({"gpuid": "00"}, "gpuid.*0 devices"),
        ({"maxmemory": "much"}, "maxmemory"),
        ({"progress": 5}, "progress is 5"),
        ({"srcpattern": [[1, 2], [3]]}, "srcpattern is no array"),
        ({"seed": np.zeros((16, 3), np.uint8)}, "detphotons is missing"),
        ({"seed": np.zeros((16, 3), np.uint8), "detphotons": np.ones((3, 3), np.float32)}, "not this program's"),
        ({"seed": np.zeros((16, 3), np.uint8), "detphotons": np.ones((3, 2), np.float32)}, r"detphotons.*\(3, 3\)"),
        ({"detphotons": {}}, "detphotons has no ppath"),
        ({"detphotons": {"detid": [1], "ppath": [[1, 2], [3, 4]]}}, "detphotons must have a row"),
        ({"outputtype": "jacobian"}, "outputtype.*needs the seeds"),
        ({"outputtype": "adjoint_mus"}, "detdir"),
        ({"omega": 1e9, "outputtype": "energy"}, "not support the frequency domain"),
        ({"polprop": [[0, 1, 1, 1.5, 1.3]] * 2}, "lambda"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_key(cfg, changes, message):
    with pytest.raises(ValueError, match=message):
        mcx_cl.run(cfg, **changes)


def test_a_doubtful_setting_warns_at_the_callers_line(cfg):
    with pytest.warns(UserWarning, match="detector 1 is not located") as caught:
        mcx_cl.run(cfg, detpos=[5, 5, 5, 1])
    assert caught[0].filename == __file__
