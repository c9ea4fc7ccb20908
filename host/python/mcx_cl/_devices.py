"""The OpenCL devices, and whether this process may use them."""

import json
import os
from typing import Any

from . import _core

_process_with_driver: int | None = None


def driver_is_inherited() -> bool:
    return _process_with_driver not in (None, os.getpid())


def claim_driver() -> None:
    """A driver's threads do not survive a fork, so any call into it from the child would hang or fail."""
    global _process_with_driver
    if driver_is_inherited():
        raise RuntimeError(
            "this process was forked from one that had used OpenCL, which does not survive a fork. Start workers with "
            "multiprocessing.get_context('spawn'), or use threads, or fork before the first run"
        )
    _process_with_driver = os.getpid()


def devices() -> list[dict[str, Any]]:
    """Each device's limits, as `mcx-cl devices --json` gives them. Its "number" is the `gpuid` that chooses it."""
    claim_driver()
    found: list[dict[str, Any]] = json.loads(_core.devices_as_json())
    return found


def gpuinfo() -> list[dict[str, Any]]:
    """The devices under pmcxcl's keys. What OpenCL does not tell, or mcx-cl chooses for each job, is 0."""
    found = devices()
    return [
        {
            "name": device["CL_DEVICE_NAME"],
            "id": device["number"],
            "devcount": len(found),
            "globalmem": device["CL_DEVICE_GLOBAL_MEM_SIZE"],
            "constmem": device["CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"],
            "sharedmem": device["CL_DEVICE_LOCAL_MEM_SIZE"],
            "clock": device["CL_DEVICE_MAX_CLOCK_FREQUENCY"],
            "sm": device["CL_DEVICE_MAX_COMPUTE_UNITS"],
            "core": device["CL_DEVICE_MAX_COMPUTE_UNITS"],
            **dict.fromkeys(("major", "minor", "regcount", "autoblock", "autothread", "maxgate"), 0),
        }
        for device in found
    ]
