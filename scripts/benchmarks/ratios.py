"""How mcx-cl compares with the peer, and what is aimed at. Above 1, a ratio is in favour of mcx-cl."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from .results import Record, grouped
from .runner import OURS, PEER

COMPARED_SUITES = ("engine", "process", "wide", "physics", "features")

KERNEL_TARGETS = {"GPU": 2, "CPU": 5}  # of each scene; the engine's have the same or more
ENGINE_TARGETS = {"GPU": 2, "CPU": 8}
ENGINE_MEAN_TARGETS = {"GPU": 3.5, "CPU": 15}
GPU_PROCESS_TARGET = 2.5
SCALING_TARGET = 0.8


@dataclass(frozen=True)
class Pair:
    ours: Record
    peer: Record | None = None

    def ratio(self, key: str) -> float | None:
        mine, theirs = self.ours.get(key), (self.peer or {}).get(key)
        return theirs / mine if mine and theirs else None

    def time_ratio(self, key: str) -> float | None:
        """For each photon, since two replays have slightly different numbers of them."""
        times, counts = self.ratio(key), self.ratio("photons")
        return times / counts if times and counts else None

    @property
    def kernel(self) -> float | None:
        return self.time_ratio("kernel_seconds")

    @property
    def whole(self) -> float | None:
        """A small run's time is start-up, whatever its number of photons."""
        return self.ratio("seconds") if self.ours["size"] == "small" else self.time_ratio("seconds")

    @property
    def memory(self) -> float | None:
        return self.ratio("peak_bytes")


def pairs_of(records: Iterable[Record]) -> list[Pair]:
    compared = (record for record in records if record["suite"] in COMPARED_SUITES)
    groups = grouped(compared, "device", "suite", "scene", "way", "size").values()
    sides = ({record["program"]: record for record in group} for group in groups)
    return [Pair(side[OURS], side.get(PEER)) for side in sides if OURS in side]


def kernel_target(record: Record) -> float | None:
    if record["suite"] == "process":
        return None
    return (ENGINE_TARGETS if record["suite"] == "engine" else KERNEL_TARGETS)[record["kind"]]


def process_target(record: Record) -> float | None:
    return GPU_PROCESS_TARGET if (record["suite"], record["kind"]) == ("process", "GPU") else None


def speed(record: Record) -> float | None:
    """In photons per millisecond."""
    return record["photons"] / record["kernel_seconds"] / 1000 if record.get("kernel_seconds") else None


def geometric_mean(ratios: list[float]) -> float:
    return math.exp(sum(map(math.log, ratios)) / len(ratios))
