"""Measurements, saved as they come, one JSON object a line, so that a run that is cut short loses nothing."""

import datetime
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .command_line import Device

Record = dict[str, Any]

FORMAT_VERSION = 1
IDENTITY = ("device", "suite", "scene", "way", "size", "program")  # records that agree in these measure one thing


class Log:
    def __init__(self, device: Device, file: Path | None) -> None:
        self.file = file
        self.records: list[Record] = []
        self.common = {
            "format_version": FORMAT_VERSION,
            "started": datetime.datetime.now(datetime.UTC).isoformat(),
            "device": device.name,
            "kind": "CPU" if device.is_cpu else "GPU",
            "compute_units": device.compute_units,
            "driver": device.driver,
        }

    def add(self, **figures: Any) -> Record:
        record = self.common | figures
        self.records.append(record)
        if self.file:
            with self.file.open("a") as lines:
                print(json.dumps(record), file=lines)
        return record


def read_records(files: Iterable[Path]) -> list[Record]:
    records = [json.loads(line) for file in files for line in file.read_text().splitlines() if line.strip()]
    if any(record.get("format_version") != FORMAT_VERSION for record in records):
        raise ValueError(f"the results must have format_version {FORMAT_VERSION}")
    return records


def grouped(records: Iterable[Record], *keys: str) -> dict[tuple[Any, ...], list[Record]]:
    groups: dict[tuple[Any, ...], list[Record]] = {}
    for record in records:
        groups.setdefault(tuple(record.get(key) for key in keys), []).append(record)
    return groups


def typical(records: Iterable[Record]) -> list[Record]:
    """One record for each thing measured: from the latest pass that has it, a failure or else the median times."""
    chosen = []
    for group in grouped(records, *IDENTITY).values():
        latest = max(record["started"] for record in group)
        repeats = [record for record in group if record["started"] == latest]
        last = repeats[-1]
        times = [key for key in ("kernel_seconds", "seconds") if key in last]
        chosen.append(last | {key: sorted(repeat[key] for repeat in repeats)[len(repeats) // 2] for key in times})
    return chosen
