"""Replay, from files and from arrays, and the shapes of what it gives."""

import mcx_cl
import numpy as np
import pytest

LIGHT_SPEED = 299792458e3
OMEGA = 2 * np.pi * 1e9


def replay_of(cfg, first, **changes):
    return mcx_cl.run(cfg, seed=first["seeds"], detphotons=first["detp"], **changes)


def weights_paths_and_times(cfg, records):
    paths = records["ppath"].astype(float) * cfg["unitinmm"]
    mua, _, _, n = np.array(cfg["prop"])[1:].T
    return np.exp(-paths @ mua), paths.sum(axis=1), paths @ n / LIGHT_SPEED


@pytest.mark.parametrize(("form", "ending"), [("mc2", ".mch"), ("jnii", "_detp.jdat"), ("bnii", "_detp.jdb")])
def test_files_and_arrays_replay_alike(cfg, command, tmp_path, form, ending):
    first = mcx_cl.run(cfg, issaveseed=1)
    expected = replay_of(cfg, first, outputtype="jacobian", issaveseed=1)
    assert expected["flux"].any()
    assert expected["detp"].tobytes() == first["detp"].tobytes()
    assert np.array_equal(expected["seeds"], first["seeds"])

    command("-q", 1, "-F", form)
    command("-E", "job" + ending, "-O", "j", "-q", 1, "-F", "mc2", "-s", "again")
    assert (tmp_path / "again.mc2").read_bytes() == expected["flux"].tobytes("F")
    again = mcx_cl.load(tmp_path / "again.mch")
    assert again["detp"]["data"].tobytes() == first["detp"].tobytes()
    assert np.array_equal(again["seeds"], first["seeds"])
    loaded = mcx_cl.load(tmp_path / f"job{ending}")
    assert np.array_equal(replay_of(cfg, loaded, outputtype="jacobian")["flux"], expected["flux"])


@pytest.mark.parametrize("detector", [0, 2, -1])
def test_one_command_gives_the_bytes_of_two(command, tmp_path, detector):
    command("--jacobian", "-Y", detector, "-F", "nii", "-s", "direct")
    assert [path.name for path in tmp_path.glob("direct*")] == ["direct.nii"]
    command("-q", 1)
    command("-E", "job_detp.jdat", "-O", "j", "-Y", detector, "-F", "nii")
    assert (tmp_path / "direct.nii").read_bytes() == (tmp_path / "job.nii").read_bytes()
    assert mcx_cl.load(tmp_path / "direct.nii")["flux"].any()


def test_the_sum_of_each_gate_is_its_share_of_the_weighted_mean_path(cfg):
    first = mcx_cl.mcxlab({**cfg, "issaveseed": 1, "savedetflag": "dspx"})
    # Absorption and the gates may differ from the first run's.
    cfg["prop"][1][0] = 0.05
    cfg.update(tstart=1e-11, tend=7e-11, tstep=2e-11)
    jacobian = replay_of(cfg, first, outputtype="jacobian", replaydet=-1, issavedet=0)["flux"]
    assert jacobian.shape == (12, 10, 9, 3, 2)
    weights, paths, times = weights_paths_and_times(cfg, first["detp"])
    for detector in (1, 2):
        seen = weights * (first["detp"]["detid"] == detector)
        per_gate = [np.histogram(times, 3, (1e-11, 7e-11), weights=values)[0] for values in (seen * paths, seen)]
        found = jacobian[..., detector - 1].sum(axis=(0, 1, 2), dtype=float)
        assert found == pytest.approx(per_gate[0] / per_gate[1].sum(), rel=1e-4)


def test_a_chosen_part_of_the_photons(cfg):
    first = mcx_cl.mcxlab({**cfg, "issaveseed": 1})
    records = first["detp"]
    chosen = records["detid"] == 2
    expected = replay_of(cfg, first, outputtype="jacobian", replaydet=2)["flux"]
    data = records["data"][:, chosen]
    named = {name: records[name][chosen] for name in ("detid", "ppath")}
    for form in (data.astype(float), {"data": data}, {**records, "data": data}, named):
        part = {"seeds": first["seeds"][:, chosen], "detp": form}
        assert np.array_equal(replay_of(cfg, part, outputtype="jacobian")["flux"], expected)


def test_a_simulator_goes_between_runs_and_replays(cfg):
    simulator = mcx_cl.Simulator(cfg, issaveseed=1)
    first = simulator.run()
    simulator.update(seed=first["seeds"], detphotons=first["detp"], outputtype="jacobian")
    for detector in (1, 2):
        expected = mcx_cl.run(cfg, jacobian=True, replaydet=detector)["flux"]
        assert np.array_equal(simulator.run(replaydet=detector)["flux"], expected)
    assert np.array_equal(simulator.run(seed=7, detphotons=None, outputtype=None)["flux"], first["flux"])


def test_complex_sums_of_each_source_and_detector(cfg):
    cfg.update(srcpos=[[5, 4, 1], [4, 5, 1], [6, 6, 1]], srcdir=[[0, 0, 1]] * 3, srcid=-1, issaveseed=1)
    first = mcx_cl.mcxlab(cfg)
    sums = replay_of(cfg, first, outputtype="rf", omega=OMEGA, replaydet=-1)["flux"]
    assert (sums.dtype, sums.shape) == (np.float32, (12, 10, 9, 3, 2, 6))
    weights, paths, times = weights_paths_and_times(cfg, first["detp"])
    for detector, source in np.ndindex(2, 3):
        chosen = (first["detp"]["detid"] == detector + 1) & (first["detp"]["srcid"] == source + 1)
        expected = np.average(-paths * np.exp(1j * OMEGA * times), weights=weights * chosen)
        found = sums[..., detector, source].sum() + 1j * sums[..., detector, 3 + source].sum()
        assert found == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("letter", "detector", "axes", "description"),
    [("j", -1, (2,), "mean path [mm]"), ("r", 0, (1, 2), "complex mean path [mm]"), ("r", -1, (2, 2), "complex")],
)
def test_files_load_with_the_axes_of_a_run(cfg, command, tmp_path, letter, detector, axes, description):
    expected = mcx_cl.run(cfg, jacobian=True, outputtype=letter, replaydet=detector, omega=OMEGA)["flux"]
    assert expected.shape == (12, 10, 9, 3, *axes)
    command("--jacobian", "-O", letter, "-Y", detector, "--frequency", 1e9, "-F", "bnii")
    file = mcx_cl.load(tmp_path / "job.bnii")
    assert file["header"]["Dim"] == [12, 10, 9, 3, 1, np.prod(axes)]
    assert file["header"]["Description"].startswith(description)
    assert np.array_equal(file["flux"], expected)


DARK = {
    "nphoton": 20000,
    "vol": np.ones((6, 6, 6), np.uint8),
    "prop": [[0, 0, 1, 1], [9, 1, 0, 1]],
    "unitinmm": 1,
    "issrcfrom0": 1,
    "srcpos": [3, 3, 0],
    "srcdir": [0, 0, 1],
    "detpos": [[3, 3, 0, 2], [3, 3, 6, 3]],
    "outputtype": "jacobian",
}


def test_stored_photons_of_a_dark_detector_keep_their_digits():
    first = mcx_cl.run(DARK, outputtype="fluence", issaveseed=1)
    far = first["detp"][1, first["detp"][0] == 2].astype(float)
    weights = np.exp(-9 * far)
    assert 0 < weights.sum() < 1e-20
    mean = replay_of(DARK, first, replaydet=-1)["flux"][..., 1].sum()
    assert mean == pytest.approx(weights @ far / weights.sum(), rel=1e-4)
    raw = replay_of(DARK, first, replaydet=2, isnormalized=0)["flux"].sum()
    assert raw == pytest.approx(weights @ far, rel=1e-4, abs=0)


def test_a_rehearsal_does_not_pass_off_a_dark_detector():
    with pytest.warns(UserWarning, match="1 of 2 volumes"):
        mcx_cl.run(DARK, jacobian=True, replaydet=-1)
    with pytest.raises(ValueError, match="too faint"):
        mcx_cl.run(DARK, jacobian=True, replaydet=2)
