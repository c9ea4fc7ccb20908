"""What is kept between runs never shows in a result; threads, signals and forks."""

import _thread
import gc
import os
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mcx_cl
import numpy as np
import pytest
from numpy.testing import assert_array_equal

ENDLESS = 1e13


def assert_as_fresh(result, settings):
    fresh = mcx_cl.Simulator(settings).run()
    assert_array_equal(result["flux"], fresh["flux"])
    assert_array_equal(result.get("detp"), fresh.get("detp"))
    assert result["stat"]["ledger"] == fresh["stat"]["ledger"]


def test_any_sequence_of_changes_gives_what_a_fresh_simulator_does(cfg):
    generator = random.Random(5)
    choices = [
        lambda: {"seed": generator.randrange(1, 10**9)},
        lambda: {"prop": [*cfg["prop"][:2], [generator.random(), 2, 0.5, 1.3]]},
        lambda: {"srcpos": [generator.uniform(2, 8), 4, 1]},
        lambda: {"vol": np.roll(cfg["vol"], generator.randrange(12), axis=0)},
        lambda: {"unitinmm": generator.choice([0.5, 1])},
        lambda: {"shapes": [{"Sphere": {"Tag": 2, "O": [5, 4, 4], "R": generator.randrange(1, 4)}}]},
        lambda: {"nphoton": generator.choice([100, 1000])},
    ]
    bad = [{"vol": cfg["vol"] + 1}, {"srcdir": [0, 0, 0]}, {"prop": cfg["prop"][:2]}, {"seeed": 1}]
    simulator, settings = mcx_cl.Simulator(cfg), dict(cfg)
    for _ in range(25):
        changes = generator.choice(choices)()
        if generator.random() < 0.4:
            with pytest.raises(ValueError):
                generator.choice([simulator.run, simulator.update])(generator.choice(bad))
        if generator.random() < 0.5:
            simulator.update(changes)
            settings, changes = {**settings, **changes}, {}
        result = simulator.run(changes)
        assert_as_fresh(result, {**settings, **changes})
        assert_array_equal(mcx_cl.run(settings, **changes)["flux"], result["flux"])


def test_a_volume_that_was_changed_in_place_is_seen_when_it_is_given(cfg):
    simulator = mcx_cl.Simulator(cfg)
    before = mcx_cl.run(cfg)["flux"]
    simulator.run()
    cfg["vol"][5, 4, 1] = 2
    assert not np.array_equal(mcx_cl.run(cfg)["flux"], before)
    assert_as_fresh(mcx_cl.run(cfg), cfg)
    assert_as_fresh(simulator.run(vol=cfg["vol"]), cfg)


@pytest.mark.parametrize("order", "CF")
def test_edits_of_the_callers_volume_never_reach_a_simulator(cfg, order):
    volume = cfg["vol"].copy(order)
    simulator = mcx_cl.Simulator(cfg, vol=volume)
    volume[:, :, 2:] = 2
    assert_as_fresh(simulator.run(unitinmm=1), {**cfg, "unitinmm": 1})
    assert_as_fresh(simulator.run(), cfg)
    volume[...] = cfg["vol"]
    assert_as_fresh(simulator.run(vol=volume), cfg)


def test_a_read_only_volume_is_not_copied(cfg):
    cfg["vol"].setflags(write=False)
    assert np.shares_memory(mcx_cl.Simulator(cfg)._volume, cfg["vol"])


@pytest.mark.parametrize("key", ["checkpoint", "resume", "kerneldir"])
def test_a_boolean_is_no_file_name(cfg, key, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=f"{key} is False, but must be a path"):
        mcx_cl.run(cfg, **{key: False})
    assert not list(tmp_path.iterdir())


def test_results_outlive_the_simulator_and_later_runs(cfg):
    with mcx_cl.Simulator(cfg) as simulator:
        result = simulator.run()
        simulator.run(seed=8)
    assert_as_fresh(simulator.run(), cfg)
    del simulator
    gc.collect()
    assert_as_fresh(result, cfg)
    assert result["flux"].flags.writeable and not result["flux"].flags.owndata


def test_a_small_memory_limit_changes_no_bit(cfg):
    cfg["vol"] = np.pad(cfg["vol"], [(0, 80), (0, 80), (0, 80)], "edge")
    assert_as_fresh(mcx_cl.run(cfg, maxalloc="1MiB", gpuid="1"), cfg)
    with pytest.raises(MemoryError):
        mcx_cl.run(cfg, maxmemory=100)
    mcx_cl.release()


def test_progress_rises_to_the_total_and_may_stop_the_run(cfg, capfd):
    simulator, calls = mcx_cl.Simulator(cfg), []

    def stop_at_third(*call):
        calls.append(call)
        if len(calls) == 3:
            raise KeyError("enough")

    with pytest.raises(KeyError, match="enough"):
        simulator.run(nphoton=ENDLESS, progress=stop_at_third)
    assert calls == sorted(set(calls)) and calls[0][1] == ENDLESS
    assert_as_fresh(simulator.run(progress=lambda *call: calls.append(call)), cfg)
    assert calls[-1] == (2000, 2000)
    with pytest.raises(RuntimeError, match="its own progress callback"):
        simulator.run(progress=lambda *_: simulator.close())
    simulator.run(debuglevel="P")
    assert capfd.readouterr().err.endswith("100%\n")


def test_another_thread_runs_meanwhile_and_ctrl_c_stops_the_run(cfg):
    simulator = mcx_cl.Simulator(cfg)
    simulator.run()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, _thread.interrupt_main).start()
        simulator.run(nphoton=ENDLESS)
    assert_as_fresh(simulator.run(), cfg)


def test_threads_get_their_own_results(cfg):
    seeds = range(1, 13)
    expected = [mcx_cl.run(cfg, seed=seed)["flux"] for seed in seeds]
    shared = mcx_cl.Simulator(cfg)
    with ThreadPoolExecutor(3) as pool:
        assert_array_equal([*pool.map(lambda seed: mcx_cl.run(cfg, seed=seed)["flux"], seeds)], expected)
        assert_array_equal([*pool.map(lambda seed: shared.run(seed=seed)["flux"], seeds)], expected)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_works_before_the_first_run_and_is_refused_after_it():
    script = """
import os, sys, mcx_cl
def job():
    print(mcx_cl.run(mcx_cl.bench["cube60b"], nphoton=100)["stat"]["nphoton"], flush=True)
for _ in range(2):
    if os.fork() == 0:
        try:
            job()
        except RuntimeError as error:
            print("spawn" in str(error))
        sys.exit()
    assert os.wait()[1] == 0
    job()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=200, check=True)
    assert done.stdout.split() == ["100", "100", "True", "100"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_result_is_left_behind(cfg):
    def resident_after(runs):
        for seed in range(1, runs):
            mcx_cl.run(cfg, seed=seed, nphoton=300)
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    before = resident_after(50)
    assert resident_after(1000) - before < 2 * 2**20  # 1000 flux arrays alone are 13 MB
