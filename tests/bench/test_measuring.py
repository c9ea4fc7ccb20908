"""That the benchmark measures what it says. No test here judges a time."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from benchmarks import scenes
from benchmarks.case import ROOT, Case
from benchmarks.command_line import CommandLine, find_device
from benchmarks.limits import deposits_per_photon, write_counting_kernels
from benchmarks.runner import OURS, PEER, RunFailed

PROGRAM = Path(os.environ.get("MCX_CL_PROGRAM", ROOT / "build" / "mcx-cl"))


def mock_peer(folder, body):
    peer = folder / "peer"
    peer.write_text(f"#!/bin/sh\n{body}\n")
    peer.chmod(0o755)
    return peer


def test_a_beam_through_clear_voxels_deposits_once_in_each(tmp_path):
    scene = scenes.block([3, 3, 17], media=[[0.5, 0, 1, 1]], unit=0.2)
    write_counting_kernels(PROGRAM, tmp_path / "kernels")
    ours = CommandLine(OURS, PROGRAM, 1, tmp_path, 300)
    assert deposits_per_photon(ours, Case("beam", scene, 1), tmp_path / "kernels", 100) == 17


def test_a_program_that_hangs_is_stopped(tmp_path):
    peer = CommandLine(PEER, mock_peer(tmp_path, "exec sleep 60"), 1, tmp_path, 0.1)
    with pytest.raises(RunFailed, match=r"stopped after 0\.1 s"):
        peer.run(Case("cube", scenes.cube(2), 1), 1)


def test_a_failing_peer_is_recorded_and_not_started_again(tmp_path):
    answers = f"-L) echo 'Device 1 of 1: {find_device(PROGRAM, '1').name}';; -Q) echo {{}};;"
    peer = mock_peer(tmp_path, f'case $1 in {answers} *) echo >>"$0.starts"; echo broken; exit 3;; esac')
    saved = tmp_path / "results.jsonl"
    words = ["--program", PROGRAM, "--peer", peer, "--only", "cube60", "--way", "cli", "--scale", "1e-4"]
    tables = subprocess.check_output([sys.executable, ROOT / "scripts/bench", *words, "--save", saved], text=True)

    records = [json.loads(line) for line in saved.read_text().splitlines()]
    assert [record.get("failure") for record in records] == [None, "status 3: broken"] * 2
    assert records[0]["photons"] == 1000
    assert records[2]["absorbed"] == pytest.approx(17.7, abs=3)
    assert (tmp_path / "peer.starts").read_text() == "\n"
    assert "MCX-CL fails: status 3: broken" in tables
