"""Detected photons go to disk during the run, and an interrupted run leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import pytest
from small_scenes import scene_with

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")
# Every photon crosses the volume and is detected.
ALL_DETECTED = [scene_with(Media=[[0, 0, 1, 1], [0.01, 0, 1, 1]]), "-B", "______111111"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's count of resident memory")
@pytest.mark.parametrize("output_format", ["mc2", "bnii"])
def test_memory_does_not_grow_with_the_rows(program, tmp_path, output_format):
    def peak_bytes(photons):
        words = [*ALL_DETECTED, "-t", "64", "-n", str(photons), "-F", output_format, "-w", "dpxvw", "-q", "1"]
        with subprocess.Popen([program, *words, "--launch-time", "0.005"], cwd=tmp_path) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss * 1024

    peak_bytes(1000)  # compiles the kernel, which takes more memory than any run
    rows_in_memory = 3_000_000 * (9 * 4 + 8)
    assert peak_bytes(4_000_000) - peak_bytes(1_000_000) < rows_in_memory / 3


def test_too_many_rows_for_mch_stop_the_run_at_once(run, tmp_path):
    (tmp_path / "out.mch").write_text("older")
    error = run(*ALL_DETECTED, "-n", 1e10, "-F", "mc2", fails=True).stderr
    assert "4294967295 rows" in error and "-F bnii" in error
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.mch", "older")]


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_while_writing_leaves_no_hidden_file(program, tmp_path, stop):
    # The header waits as a hidden file for the image, which blocks because nobody reads the pipe.
    os.mkfifo(tmp_path / "out.img")
    number = getattr(signal, stop)
    with subprocess.Popen(
        [program, *ALL_DETECTED, "-F", "hdr"], cwd=tmp_path, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        try:
            while process.poll() is None and not has_header_in_waiting(tmp_path):
                time.sleep(0.01)
            # The first SIGINT or SIGTERM lets the writing go on.
            deadline = time.monotonic() + 60
            while process.poll() is None and time.monotonic() < deadline:
                process.send_signal(number)
                time.sleep(0.1)
            assert process.wait(1) == -number
        finally:
            process.kill()
    assert [path.name for path in tmp_path.iterdir()] == ["out.img"]


def has_header_in_waiting(folder):
    try:
        return any(path.stat().st_size == 348 for path in folder.glob(".*.part"))
    except FileNotFoundError:
        return False


@posix
def test_a_killed_run_leaves_no_rows_behind(program, tmp_path):
    with subprocess.Popen([program, *ALL_DETECTED, "-n", "1e12"], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        first_line = process.stdout.readline()
        process.kill()
    assert first_line.startswith(b"mcx-cl") and not list(tmp_path.iterdir())
