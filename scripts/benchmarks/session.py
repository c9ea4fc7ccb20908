"""One pass of measurements on one device."""

import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TypeVar

from .case import SMALL_RUN, Case, changed
from .command_line import CommandLine, Device
from .results import Log, Record
from .runner import OURS, RunFailed, Runner

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

CORES_PER_GPU = 4000  # about how many cores MCX-CL needs to match an H100
WARMING_RUN = SMALL_RUN + 1  # photons; a count of its own, or a replay would take this cold forward run for a timed one
DEFAULT_RECORDS = 10**6


def side_by_side(task: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """For work that is not timed, which is mostly compiling."""
    with ThreadPoolExecutor(min(12, os.cpu_count() or 1)) as pool:
        return list(pool.map(task, items))


def takes(runner: Runner, case: Case) -> bool:
    return runner.way in case.ways and (runner.program == OURS or runner.way in case.peer_ways)


@dataclass
class Session:
    device: Device
    folder: Path
    log: Log
    ours: CommandLine
    scale: float
    repeat: int

    def large_run(self, case: Case) -> int:
        share = self.device.compute_units / CORES_PER_GPU if self.device.is_cpu else 1
        return max(2 * SMALL_RUN, int(float(f"{case.photons * share * self.scale:.2g}")))

    def with_room(self, case: Case) -> Case:
        """The same room for records at every size, since MCX-CL compiles it into its kernel."""
        room = max(DEFAULT_RECORDS, int(case.detected_share * self.large_run(case)))
        forward = case.forward and self.with_room(case.forward)
        return replace(case, scene=changed(case.scene, Session={"MaxDetPhoton": room}), forward=forward)

    def note(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def warm(self, runner: Runner, case: Case) -> str | None:
        """Returns what went wrong."""
        try:
            runner.run(case, WARMING_RUN)
        except RunFailed as error:
            return str(error)
        return None

    def warm_twin(self, runner: Runner, case: Case) -> str | None:
        with runner.twin() as twin:
            return self.warm(twin, case)

    def time(self, runner: Runner, case: Case, photons: int, failure: str | None = None, **labels: object) -> Record:
        """Runs and records, unless the case is already known to fail."""
        labels = {"scene": case.name, "way": runner.way, "program": runner.program, **labels}
        if failure is None:
            try:
                return self.log.add(**labels, **asdict(runner.run(case, photons)))
            except RunFailed as error:
                failure = str(error)
        return self.log.add(**labels, failure=failure)
