"""How far the engine is from the device's limit: its deposits a second, and the device's rate of atomic additions."""

import json
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from .case import ROOT, Case
from .command_line import CommandLine, output_of
from .ratios import speed
from .runner import RunFailed
from .session import Session, side_by_side

COUNTED_PHOTONS = 50_000
TALLY_FUNCTION = re.compile(r"Deposits quantize\([^)]*\bamount\b[^)]*\) \{")


def write_counting_kernels(program: Path, folder: Path) -> None:
    """A copy of the kernels in which every deposit adds 1, so that the raw volume sums to their number."""
    if chosen := os.environ.get("MCX_CL_KERNEL_DIR"):
        shutil.copytree(chosen, folder)
    else:
        output_of(program, "kernels", folder)
    tally = folder / "tally" / "tally.cl"
    text, changes = TALLY_FUNCTION.subn(r"\g<0> amount = amount != 0.0f ? (Real)(1.0f) : amount;", tally.read_text())
    if changes != 1:
        raise RunFailed(f"{tally.name} must have one function quantize with a parameter amount")
    tally.write_text(text)


def deposits_per_photon(ours: CommandLine, case: Case, counting_kernels: Path, photons: int) -> float:
    flags = ("--kernel-dir", str(counting_kernels), "-U", "0", "-F", "mc2", "-d", "0")
    with ours.outputs_of(replace(case, flags=flags), photons) as (_, stem), stem.with_suffix(".mc2").open("rb") as file:
        pieces = iter(lambda: file.read(2**20), b"")
        return sum(float(np.frombuffer(piece, "<f4").sum(dtype=float)) for piece in pieces) / photons


def measure_deposits(session: Session, cases: list[Case]) -> None:
    """The speed with deposits comes from the suite "engine"."""
    kernels = session.folder / "counting"
    write_counting_kernels(session.ours.path, kernels)
    without = [replace(case, flags=("-S", "0")) for case in cases]
    counts = side_by_side(lambda case: deposits_per_photon(session.ours, case, kernels, COUNTED_PHOTONS), cases)
    failures = side_by_side(lambda case: session.warm(session.ours, case), without)
    for case, count, failure in zip(without, counts, failures, strict=True):
        for _ in range(session.repeat):
            record = session.time(session.ours, case, session.large_run(case), failure, suite="limits", deposits=count)
            outcome = record.get("failure") or f"{speed(record):,.0f} photons/ms without them"
            session.note(f"{case.name}: {count:.1f} deposits a photon, {outcome}")


def measure_atomics(session: Session) -> None:
    program = session.ours.path.with_name("atomic_rate")
    if not program.is_file():
        raise RunFailed(f"{program} is not built; it is a target of the tests")
    for line in output_of(program, str(session.device.number), ROOT / "tests/bench/atomic_rate.cl").splitlines():
        rate = json.loads(line)
        session.log.add(suite="atomics", scene=rate["addition"], size=rate["bytes"], per_second=rate["per_second"])
        session.note(f"atomic additions, {rate['addition']}, in {rate['bytes']} bytes: {rate['per_second']:.3g}/s")
