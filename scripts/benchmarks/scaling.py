"""Speed against the number of a CPU's cores. The photons grow with the cores, so that every run lasts about as long."""

import copy

from .case import Case
from .command_line import find_device
from .ratios import speed
from .runner import RunFailed
from .session import Session, side_by_side

# PoCL's name for the limit up to version 3, and from version 4.
CORE_LIMITS = ("POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT")
LONGER = 8  # than a large run, whose size suits MCX-CL


def measure_scaling(session: Session, cases: list[Case]) -> None:
    most = session.device.compute_units
    failures = side_by_side(lambda case: session.warm(session.ours, case), cases)
    for cores in sorted({most, *(2**power for power in range(most.bit_length()))}):
        limited = copy.copy(session.ours)
        limited.environment = dict.fromkeys(CORE_LIMITS, str(cores))
        if find_device(limited.path, str(session.device.number), limited.environment).compute_units != cores:
            raise RunFailed(f"scaling needs a CPU with PoCL, but {session.device.name} does not take a limit of cores")
        for case, failure in zip(cases, failures, strict=True):
            photons = LONGER * session.large_run(case) * cores // most
            for _ in range(session.repeat):
                record = session.time(limited, case, photons, failure, suite="scaling", size=cores)
                session.note(f"{case.name}, {cores} cores: {record.get('failure') or f'{speed(record):,.0f}/ms'}")
