"""What it costs to run with a quarter of the device memory that the volume and its tallies take."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .case import Case, changed
from .scenes import atlas, cube
from .session import Session


def chunked_cases(colin27: Path | None) -> Iterator[Case]:
    if colin27:
        yield Case("colin27, 10 gates", changed(atlas(colin27), Forward={"Dt": 5e-10}), 1e8)
    yield Case("dim 512", cube(512), 1e8)


def measure_chunks(session: Session, cases: list[Case]) -> None:
    empty = Case("dim 2", cube(2), 1)
    session.warm(session.ours, empty)
    driver_bytes = session.ours.run(empty, 1).peak_bytes
    for case in cases:
        voxels, window = math.prod(case.scene["Domain"]["Dim"]), case.scene["Forward"]
        values = voxels * round(window["T1"] / window["Dt"])
        photons = int(case.photons * session.scale / (100 if session.device.is_cpu else 1))
        chunked = replace(case, flags=("--max-memory", str((voxels + 12 * values) // 4)))
        figures = {"driver_bytes": driver_bytes, "allowed_bytes": 1.25 * (voxels + 8 * values)}
        for size, variant in (("whole", case), ("chunked", chunked)):
            failure = session.warm(session.ours, variant)
            for _ in range(session.repeat):
                record = session.time(session.ours, variant, photons, failure, suite="chunks", size=size, **figures)
                session.note(f"{case.name}, {size}: {record.get('failure') or format(record['seconds'], '.2f') + ' s'}")
