"""However a run is shared out, stopped or extended, its files are those of a plain run."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from conftest import OFTEN, TWO_DEVICES, take_files
from small_scenes import number_after, scene_with

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, PoCL and LD_PRELOAD")

SCENE = [scene_with(), "-B", "______001000", "-F", "mc2", "-q", 1, "--summary", "out.json", "--launch-time", 0.003]
TRACED = [*SCENE, "-D", "M", "--maxjumpdebug", 90_000]


@pytest.fixture
def start(program, tmp_path):
    """Returns the process once it has printed the given words."""
    started = []

    def start_program(*words, until="seed"):
        process = subprocess.Popen(
            [program, *map(str, words)],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        assert any(until in line for line in process.stdout)
        return process

    yield start_program
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()


@pytest.mark.parametrize("flags", [["-G", "11", "-W", "1,9"], ["-G", "all", "-d", 3, "-H", 3001]])
def test_two_devices(run, files_of, tmp_path, flags):
    words = [*TRACED, "-n", 100_000, *flags[2:]]
    assert "with 2 devices" in run(*words, *flags[:2], env=os.environ | TWO_DEVICES).stdout
    assert take_files(tmp_path) == files_of(*words)


@pytest.mark.parametrize("after", [1, 12])
def test_a_device_that_fails(run, files_of, with_driver, tmp_path, after):
    words = [*TRACED, "-n", 400_000]
    failing = with_driver | TWO_DEVICES | {"FAIL_AFTER": str(after)}
    assert "the others do its work" in run(*words, "-G", 11, env=failing).stderr
    assert take_files(tmp_path) == files_of(*words)
    assert run(*words, env=failing, fails=True).returncode == 251


def photons_in(checkpoint):
    return int.from_bytes(checkpoint.read_bytes()[114:122], "little")


def test_fifty_kills(run, start, files_of, tmp_path):
    words = [*TRACED, "--std-error"]
    run(*words, "-n", 1000, "--checkpoint", "saved")
    moments = random.Random(1)
    counts = set()
    for kill in range(50):
        # Each life lasts until a checkpoint has been made, or ends at once, and then a random while longer.
        before = photons_in(tmp_path / "saved")
        process = start(*words, "-n", 1e9, "--resume", "saved", *OFTEN, "-t", 8 + kill, until="resuming")
        while kill % 2 and photons_in(tmp_path / "saved") == before and process.poll() is None:
            time.sleep(0.001)
        time.sleep(moments.uniform(0, 0.03))
        process.kill()
        assert process.wait() == -signal.SIGKILL
        counts.add(photons_in(tmp_path / "saved"))
    assert len(counts) >= 25
    end = ["-n", 4 * max(counts)]
    assert files_of(*words, *end, "--resume", "saved") == files_of(*words, *end)


@pytest.mark.parametrize("flags", [[], ["--std-error"], ["-d", 3, "-H", 9000, *OFTEN]])
def test_a_run_extended_to_twice_its_photons(run, files_of, tmp_path, flags):
    words = [*TRACED, *flags]
    plain = words[:-2] if OFTEN[0] in flags else words
    assert files_of(*words, "-n", 30_001, "--checkpoint", "first") == files_of(*plain, "-n", 30_001)
    first = (tmp_path / "first").read_bytes()
    more = ["-n", 60_002, "--resume", "first", "--checkpoint", "second", "-G", "11", "--max-memory", "4MiB"]
    assert "after 30001 photons" in run(*words, *more, env=os.environ | TWO_DEVICES).stdout
    assert (
        take_files(tmp_path) == files_of(*words, "-n", 60_002, "--resume", "second") == files_of(*plain, "-n", 60_002)
    )
    assert (tmp_path / "first").read_bytes() == first


def test_a_resumed_run_keeps_its_seed_from_the_clock(files_of):
    words = [*SCENE, "-E", -1]
    assert files_of(*words, "--checkpoint", "saved") == files_of(*words, "--resume", "saved")


def test_one_command_starts_and_goes_on(run, files_of):
    words = [*SCENE, "-E", -1, "--checkpoint", "saved", "--resume", "saved"]
    seed = int(number_after("seed", run(*words).stdout))
    assert "after 500 photons" in run(*words, "-n", 900).stdout
    assert files_of(*words, "-n", 900) == files_of(*SCENE, "-E", seed, "-n", 900)


def test_a_report_names_every_device(run, tmp_path):
    run(*SCENE, "-G", 11, "--report", "out.html", env=os.environ | TWO_DEVICES)
    assert re.search(r"1, [^<]+; 2, ", (tmp_path / "out.html").read_text())


def test_ctrl_c_loses_nothing_when_it_also_ends_the_reader_of_the_messages(start, tmp_path):
    process = start(*SCENE, "-n", 2e9, "-D", "P", until="Progress")
    process.stdout.close()
    process.send_signal(signal.SIGINT)
    assert process.wait() == 128 + signal.SIGINT
    assert set(take_files(tmp_path)) == {"out_partial.mc2", "out_partial.mch", "out_partial.json"}


def test_a_signal_during_the_writing_keeps_the_finished_run(start, tmp_path):
    gates = ["--json", '{"Forward": {"T1": 5e-11, "Dt": 1e-15}}']
    process = start(*SCENE, *gates, "-d", 0)
    while process.poll() is None and not any(tmp_path.glob(".mcx-cl-*")):
        time.sleep(0.001)
    process.terminate()
    assert process.wait() in (0, -signal.SIGTERM)
    assert set(take_files(tmp_path)) == {"out.mc2", "out.json"}


def interrupt(process, number):
    assert any("Progress" in line for line in process.stdout)
    process.send_signal(number)
    rest = process.stdout.read()
    assert process.wait() == 128 + number
    return int(number_after("interrupted after", rest))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_a_checkpoint(start, files_of, tmp_path, number):
    done = interrupt(start(*SCENE, "-n", 2e9, "-D", "P", "--checkpoint", "saved"), number)
    assert done == photons_in(tmp_path / "saved") > 0 and not list(tmp_path.glob("out*"))
    assert files_of(*SCENE, "-n", done + 99, "--resume", "saved") == files_of(*SCENE, "-n", done + 99)


def test_ctrl_c_writes_the_photons_so_far_beside_the_older_result(start, files_of, tmp_path):
    older = dict.fromkeys(("out.mc2", "out.mch", "out.json"), b"older")
    for name, content in older.items():
        (tmp_path / name).write_bytes(content)
    done = interrupt(start(*SCENE, "-n", 2e9, "-D", "P"), signal.SIGINT)
    assert take_files(tmp_path) == older | files_of(
        *SCENE, "-n", done, "-s", "out_partial", "--summary", "out_partial.json"
    )


def test_a_damaged_or_foreign_checkpoint_is_refused_and_left(run, tmp_path):
    run(*SCENE, "--checkpoint", "saved")
    good = {name: (tmp_path / name).read_bytes() for name in ("saved", "saved.rows")}

    def refusal(*words, **changed):
        for name, content in (good | changed).items():
            (tmp_path / name).write_bytes(content)
        error = run(*SCENE, *words, fails=True).stderr
        assert {path.name: path.read_bytes() for path in tmp_path.glob("saved*")} == good | changed
        return error

    for name, content in good.items():
        for at in (20, len(content) // 2, len(content) - 1):
            flipped = content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]
            assert "damaged" in refusal("--resume", "saved", **{name: flipped})
            assert re.search("damaged|cut short", refusal("--resume", "saved", **{name: content[:at]}))
    assert "no checkpoint" in refusal("--resume", "saved", saved=b"some other file")
    assert "version 3" in refusal("--resume", "saved", saved=b"MCXCLCKP\3" + good["saved"][9:])
    for change in (["-E", 5], ["-b", 0], ["-O", "e"], ["-P", '{"Shapes": [{"ZLayers": [[2, 2, 2]]}]}']):
        assert "another scene" in refusal("--resume", "saved", *change)
    assert "without standard errors" in refusal("--resume", "saved", "--std-error")
    assert "already holds 500" in refusal("--resume", "saved", "-n", 499)
    assert "would be lost" in refusal("--checkpoint", "saved")
    run("kernels", "edited")
    with (tmp_path / "edited/sources/pencil.cl").open("a") as kernel:
        kernel.write("\n")
    assert "other kernels" in refusal("--resume", "saved", "--kernel-dir", "edited")


def test_two_runs_cannot_share_a_checkpoint(run, start):
    run(*SCENE, "--checkpoint", "saved")
    start(*SCENE, "-n", 2e9, "--resume", "saved", until="resuming")
    assert "another run" in run(*SCENE, "--resume", "saved", fails=True).stderr


def test_a_full_disk_leaves_the_last_checkpoint_whole(run, files_of, tmp_path):
    run(*SCENE, "--checkpoint", "saved")
    last = (tmp_path / "saved").read_bytes()
    (tmp_path / "saved.part").symlink_to("/dev/full")
    error = run(*SCENE, "-n", 5000, "--resume", "saved", fails=True).stderr
    assert "No space left" in error and "last checkpoint is whole" in error
    assert (tmp_path / "saved").read_bytes() == last
    assert files_of(*SCENE, "-n", 3000, "--resume", "saved") == files_of(*SCENE, "-n", 3000)


@pytest.mark.parametrize("flags", [[], ["-X", 1, "-U", 2, "-P", '{"Shapes": [{"ZLayers": [[6, 6, 0]]}]}']])
def test_standard_errors_match_the_spread_between_seeds(files_of, flags):
    def field_and_error(seed):
        files = files_of(*SCENE, *flags, "-n", 20_000, "--std-error", "-E", seed)
        return [np.frombuffer(files[name], np.float32).astype(float) for name in ("out.mc2", "out_stderr.mc2")]

    (one, one_error), (other, other_error) = field_and_error(1), field_and_error(2)
    scores = (one - other) / np.hypot(one_error, other_error)
    assert min(one_error) > 0 and 0.75 < np.sqrt(np.mean(scores**2)) < 1.25


@pytest.mark.parametrize("region", [[], ["--target-region", "0:2,0:2,4:6"], ["--target-region", 1]])
def test_a_target_error_stops_at_one_photon_however_it_runs(run, files_of, tmp_path, region):
    target = [*SCENE, "--target-error", "0.5%", *region]
    text = run(*target).stdout
    files = take_files(tmp_path)
    photons = int(re.search(r"reached an error of [\d.]+% with (\d+) photons", text)[1])
    assert number_after("reached an error of", text) <= 0.5
    assert photons == 16384 or number_after("reached an error of", text) > 0.35
    assert files == files_of(*SCENE, "-n", photons)
    assert "not reached" in run(*target, "-n", 200, "--checkpoint", "saved").stderr
    assert files == files_of(*target, "--resume", "saved", *OFTEN)


def test_a_target_error_waits_for_a_dark_detector(run):
    dark = json.dumps({"Optode": {"Detector": [{"Pos": [0.5, 0.5, 6], "R": 0.05}]}})
    assert "too few" in run(*SCENE, "--json", dark, "--target-error", "10%", "-n", 70_000).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--target-error", 1], "at most 10%"),
        (["--target-error", "1%", "-B", "______"], "needs a detector"),
        (["--target-error", "1%", "--target-region", 2], "no voxel"),
        (["--target-error", "1%", "--target-region", "1:2,3:4"], "box of voxels"),
        (["--std-error", "-S", 0], "need the volume"),
        (["--checkpoint", "saved", "--checkpoint-interval", "5 days"], "positive time"),
        (["--checkpoint", "missing/saved"], "cannot write"),
        (["--resume", "missing"], "cannot read the checkpoint"),
    ],
)
def test_bad_flags(run, words, message):
    assert message in run(*SCENE, *words, fails=True).stderr


@pytest.mark.parametrize(("ranks", "flags"), [(1, []), (2, ["-d", 3, "-H", 3001]), (3, []), (4, ["--std-error"])])
def test_ranks(mpirun, files_of, tmp_path, ranks, flags):
    # With these gates, a field takes several messages.
    gates = ["--json", '{"Forward": {"T1": 5e-11, "Dt": 5e-14}}'] if ranks == 3 else []
    words = [*TRACED, "-n", 100_000, *gates, *flags]
    done = mpirun(*[[*words, "--checkpoint", "saved"]] * ranks)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("wrote out.mc2") == done.stdout.count(f"with {ranks} devices") == 1
    assert take_files(tmp_path) == files_of(*words) == files_of(*words, "--resume", "saved")


@pytest.mark.parametrize(("flags", "message"), [(["-E", 3], "rank 1 was given another scene"), (["-n", "x"], "rank 1")])
def test_ranks_that_disagree_stop(mpirun, tmp_path, flags, message):
    done = mpirun(SCENE, [*SCENE, *flags])
    assert done.returncode > 0 and message in done.stderr and done.stderr.count("MCXCL ERROR") == 1
    assert not list(tmp_path.glob("out*"))


@pytest.mark.parametrize("failing", [0, 1])
def test_a_rank_whose_device_fails(mpirun, files_of, tmp_path, failing):
    words = [*TRACED, "-n", 400_000]
    done = mpirun(words, words, failing=failing)
    assert done.returncode == 0 and "the others do its work" in done.stderr
    assert take_files(tmp_path) == files_of(*words)


def test_a_plain_run_loads_no_mpi(run):
    assert "libmpi" not in run(*SCENE, env=os.environ | {"LD_DEBUG": "files"}).stderr


def test_a_checkpoint_cannot_be_named_like_a_result(run, tmp_path):
    assert "as results do" in run(*SCENE, "-F", "mc2", "-s", "z", "--checkpoint", "z.mc2", fails=True).stderr
    assert not list(tmp_path.glob("z*"))
