"""A driver that refuses memory it advertised: tests/device/driver stands in front of the real one."""

import json
import sys

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs LD_PRELOAD")

CALLS = ["create", "fill", "launch"]


@pytest.fixture
def run_refused(run, with_driver):
    def run_program(*arguments, at, above, after=0, fails=False):
        settings = {"REFUSE_AT": at, "REFUSE_ABOVE": above, "REFUSE_AFTER": after}
        done = run(*arguments, fails=fails, env=with_driver | {name: str(value) for name, value in settings.items()})
        assert "driver: refused" in done.stderr
        return done

    return run_program


@pytest.mark.parametrize(("at", "after"), [*((call, 0) for call in CALLS), ("launch", 3)])
def test_fill_goes_on_and_writes_each_element_once(run_refused, tmp_path, at, after):
    arguments = ["fill", "--count", 500_000, "--iota", "--max-memory", "1MiB", "--output", "a.npy"]
    run_refused(*arguments, at=at, above=100_000, after=after)
    assert np.array_equal(np.load(tmp_path / "a.npy"), np.arange(500_000))


@pytest.mark.parametrize("at", CALLS)
def test_heap_shrinks(run, run_refused, at):
    arguments = ["heap", "--groups", 2000, "--json"]
    shrunk = json.loads(run_refused(*arguments, at=at, above=100_000).stdout)
    assert shrunk["heap_bytes"] <= 100_000
    assert shrunk["checksum"] == json.loads(run(*arguments).stdout)["checksum"]


@pytest.mark.parametrize("at", CALLS)
def test_a_simulation_gives_the_same_bytes(run_refused, run, with_driver, tmp_path, at):
    arguments = ["--dim", 40, "-n", 2000, "-F", "mc2", "-s"]
    run(*arguments, "whole", env=with_driver)
    run_refused(*arguments, "refused", at=at, above=200_000)
    assert (tmp_path / "refused.mc2").read_bytes() == (tmp_path / "whole.mc2").read_bytes()


def test_a_driver_that_refuses_everything_is_a_clear_error_and_leaves_no_file(run_refused, tmp_path):
    message = run_refused("fill", "--output", "a.bin", at="create", above=0, fails=True).stderr
    assert "bytes are available" in message
    assert "CL_INVALID_BUFFER_SIZE" in message
    assert not list(tmp_path.iterdir())
