"""Runs cases in mcx-cl and in the peer, in turn."""

from collections.abc import Sequence

from .case import PYTHON, SMALL_RUN, Case
from .ratios import Pair
from .runner import OURS, Runner
from .session import Session, side_by_side, takes
from .tables import progress_line

LARGE_ONLY = ("process", "features")


def compare(session: Session, suites: dict[str, list[Case]], runners: Sequence[Runner], sizes: Sequence[str]) -> None:
    """`runners` share one way of calling, and ours is the first."""
    jobs = [(suite, session.with_room(case)) for suite in suites for case in suites[suite] if takes(runners[0], case)]
    # mcx_cl has the kernels of the command, and is warmed in its own process.
    compiling = [runner for runner in runners if (runner.program, runner.way) != (OURS, PYTHON)]
    turns = [(suite, case, runner) for suite, case in jobs for runner in compiling if takes(runner, case)]
    outcomes = side_by_side(lambda turn: session.warm_twin(turn[2], turn[1]), turns)
    known = {(suite, case.name, runner): why for (suite, case, runner), why in zip(turns, outcomes, strict=True)}
    for suite, case in jobs:
        failures = {runner: known.get((suite, case.name, runner)) for runner in runners if takes(runner, case)}
        for runner, failure in failures.items():
            if failure is None and runner.needs_own_warming():
                failures[runner] = session.warm(runner, case)
        for size in (size for size in sizes if size == "large" or suite not in LARGE_ONLY):
            photons = session.large_run(case) if size == "large" else SMALL_RUN
            for _ in range(session.repeat):
                records = [
                    session.time(one, case, photons, why, suite=suite, size=size) for one, why in failures.items()
                ]
                failures = {one: record.get("failure") for one, record in zip(failures, records, strict=True)}
                session.note(progress_line(Pair(*records)))
