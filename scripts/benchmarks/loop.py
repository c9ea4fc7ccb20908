"""A loop of short runs from Python, each with a new seed and new optics. Opening the device is part of the loop."""

import os
import secrets
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from .keywords import keywords_of
from .python_calls import PythonCalls, open_package
from .runner import OURS, PEER, RunFailed
from .scenes import cube, detected
from .session import Session

RUNS, PHOTONS, WATCHED_RUNS = 100, 10_000, 1000
PEER_SECONDS = 10  # after which its loop stops, and the rest is scaled

# pmcxcl's default optimisation level compiles the seed into the kernel, so it is also timed at one that does not.
LOOPS = {OURS: ("mcx_cl.Simulator", "mcx_cl.run"), PEER: ("pmcxcl.run", "pmcxcl.run, optlevel 1")}


def changes_for(index: int) -> dict[str, Any]:
    """No seed comes twice, even between benchmarks, so no cache on disk can hold a kernel that was made for it."""
    step = index % 100 / 100
    medium = [0.005 + 0.01 * step, 1 + 0.2 * step, 0.01, 1.37]
    return {"seed": 1 + secrets.randbelow(2**31 - 1), "prop": [[0, 0, 1, 1], medium]}


def mebibytes_in_use() -> dict[str, float]:
    """A CPU device's memory is part of the host's."""
    used = {}
    if (statm := Path("/proc/self/statm")).exists():
        used["host"] = int(statm.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    if tool := shutil.which("nvidia-smi"):
        query = [tool, "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
        answer = subprocess.run(query, capture_output=True, text=True, check=False).stdout
        used["device"] = sum(float(word) for word in answer.split() if word.isdigit())
    return used


def time_loop(program: str, device_name: str, name: str, runs: int, watched_runs: int) -> dict[str, Any]:
    start = time.perf_counter()
    package, number = open_package(program, device_name)
    settings = keywords_of(detected(cube(60), [(30, 20)], 1)) | {"gpuid": number, "nphoton": PHOTONS}
    settings |= {"optlevel": 1} if name.endswith("optlevel 1") else {}
    run = package.Simulator(settings).run if name.endswith("Simulator") else lambda new: package.run(settings | new)
    ends: list[float] = []
    while len(ends) < runs and not (program == PEER and len(ends) > 2 and ends[-1] > PEER_SECONDS):
        run(changes_for(len(ends)))
        ends.append(time.perf_counter() - start)
    later = [after - before for before, after in pairwise(ends)]
    memory = [mebibytes_in_use()]
    for index in range(watched_runs):
        run(changes_for(index))
    return {
        "runs": runs,
        "timed_runs": len(ends),
        "seconds": ends[-1] + statistics.mean(later) * (runs - len(ends)),
        "later_seconds": statistics.median(later),
        "watched_runs": watched_runs,
        "mebibytes": [*memory, mebibytes_in_use()],
    }


def measure_loops(session: Session, runners: Sequence[PythonCalls]) -> None:
    runs = max(2, round(RUNS * session.scale))
    for runner in runners:
        watched_runs = round(WATCHED_RUNS * session.scale) if runner.program == OURS else 0
        for name in LOOPS[runner.program]:
            try:
                for lengths in ((2, 0), (runs, watched_runs)):  # The first fills the driver's cache.
                    runner.close()
                    figures = runner.call(time_loop, runner.program, runner.device_name, name, *lengths)
            except RunFailed as error:
                figures = {"failure": str(error)}
            session.log.add(suite="loop", scene=name, program=runner.program, **figures)
            session.note(f"{name}: {figures.get('failure') or format(figures['seconds'], '.2f') + ' s'}")
        runner.close()
