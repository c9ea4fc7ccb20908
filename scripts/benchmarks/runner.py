"""What the command line and Python have in common: one run's figures, and the steps of a replay."""

import re
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from .case import Case, changed

OURS, PEER = "mcx-cl", "MCX-CL"


class RunFailed(RuntimeError):
    pass


@dataclass(frozen=True)
class Run:
    photons: int
    kernel_seconds: float  # as the program reports it
    seconds: float  # of the whole process or call
    absorbed: float | None  # per cent
    peak_bytes: int | None = None
    dropped_records: bool = False


def without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


def last_words(console: str) -> str:
    return " ".join(without_colours(console).split())[-200:]


def read_console(console: str, seconds: float) -> Run:
    text = without_colours(console)
    report = re.search(r"simulated (\d+) photons.*?simulation speed: ([0-9.]+|inf)", text, re.DOTALL)
    if not report:
        raise RunFailed(f"no speed is reported: {last_words(text)}")
    speed = max(float(report[2]), 0.005)  # A cold run's rounds to 0.00.
    absorbed = re.search(r"absorbed: ([0-9.]+)%", text)
    return Run(
        photons=int(report[1]),
        kernel_seconds=int(report[1]) / speed / 1000,
        seconds=seconds,
        absorbed=float(absorbed[1]) if absorbed else None,
        dropped_records="is more than what" in text,
    )


class Runner(ABC):
    """One program, called in one way."""

    way: str

    def __init__(self, program: str) -> None:
        self.program = program
        self.forward_runs: dict[tuple[str, int], Run] = {}

    @abstractmethod
    def simulate(self, case: Case, photons: int, keep_as: str = "", replay_of: str = "") -> Run:
        """The detected photons are kept under a name, by which a later run replays them."""

    @abstractmethod
    def twin(self) -> AbstractContextManager["Runner"]:
        """One that may run at the same time."""

    def needs_own_warming(self) -> bool:
        """Whether it takes more than a twin's run, which leaves the kernel in the driver's cache on disk."""
        return False

    def run(self, case: Case, photons: int) -> Run:
        """A replay's `photons` are those of its forward run, which is made only once."""
        if case.forward is None:
            return self.simulate(case, photons)
        if case.counts_forward and self.program == OURS:
            both = self.simulate(replace(case, scene=changed(case.scene, Session={"DoJacobian": 1})), photons)
            return replace(both, photons=photons, absorbed=None)
        key, kept = (case.forward.name, photons), f"{case.forward.name}{photons}"
        if key not in self.forward_runs:
            self.forward_runs[key] = self.simulate(case.forward, photons, keep_as=kept)
        first, second = self.forward_runs[key], self.simulate(case, photons, replay_of=kept)
        if not case.counts_forward:
            return second
        return replace(
            first,
            kernel_seconds=first.kernel_seconds + second.kernel_seconds,
            seconds=first.seconds + second.seconds,
            absorbed=None,
            peak_bytes=max(first.peak_bytes or 0, second.peak_bytes or 0) or None,
        )
