"""Runs cases in mcx-cl and in the peer, in turn."""

from collections.abc import Sequence

from .case import COMMAND_LINE, SMALL_RUN, Case
from .ratios import Pair
from .runner import Runner
from .session import Session, side_by_side, takes
from .tables import progress_line

LARGE_ONLY = ("process", "features")


def compare(session: Session, suites: dict[str, list[Case]], runners: Sequence[Runner], sizes: Sequence[str]) -> None:
    """`runners` share one way of calling, and ours is the first."""
    jobs = [(suite, session.with_room(case)) for suite in suites for case in suites[suite] if takes(runners[0], case)]
    turns = [(suite, case, runner) for suite, case in jobs for runner in runners if takes(runner, case)]
    failures: dict[tuple[str, str, Runner], str | None] = {}
    if runners[0].way == COMMAND_LINE:
        outcomes = side_by_side(lambda turn: session.warm(turn[2], turn[1]), turns)
        failures = {(suite, case.name, runner): why for (suite, case, runner), why in zip(turns, outcomes, strict=True)}

    for suite, case in jobs:
        takers = [runner for runner in runners if takes(runner, case)]
        keys = [(suite, case.name, runner) for runner in takers]
        # A package keeps its kernel and volume for the next call, so it is warmed just before it is timed.
        failures |= {key: session.warm(key[2], case) for key in keys if key not in failures}
        for size in (size for size in sizes if size == "large" or suite not in LARGE_ONLY):
            photons = session.large_run(case) if size == "large" else SMALL_RUN
            for _ in range(session.repeat):
                records = [session.time(key[2], case, photons, failures[key], suite=suite, size=size) for key in keys]
                failures |= {key: record.get("failure") for key, record in zip(keys, records, strict=True)}
                session.note(progress_line(Pair(*records)))
