"""Monte Carlo simulation of light in voxels, on any OpenCL device. `import mcx_cl as pmcxcl` runs pmcxcl's scripts."""

import importlib
from pathlib import Path
from typing import Any

from . import _core
from ._devices import devices, gpuinfo
from ._files import load
from ._pmcxcl import benchmarks as _benchmarks
from ._pmcxcl import mcxlab, version
from ._simulator import Simulator, release, run

__all__ = ["Simulator", "bench", "devices", "gpuinfo", "load", "mcxlab", "release", "run", "version"]
__version__: str = _core.version()

_core.look_for_bundle_from(Path(_core.__file__).parent)

bench: dict[str, dict[str, Any]] = _benchmarks()

_BORROWED = {
    *("cwdiffusion", "cwdref", "cwfluencediffusion", "cwfluxdiffusion", "dcsg1", "detphoton", "dettime", "dettpsf"),
    *("detweight", "getdistance", "json2mcx", "loadfile", "loadmc2", "loadmch", "loadnii", "mcx2json", "mcxcreate"),
    *("meanpath", "meanscat", "plotphotons", "plotshapes", "plotvol", "preview", "tddiffusion"),
}


def __getattr__(name: str) -> Any:
    """Like pmcxcl, offer the analysis functions of the package pmcx if that is installed."""
    if name not in _BORROWED:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(importlib.import_module("pmcx"), name)
    except ImportError as error:
        raise AttributeError(f"{name} belongs to the package pmcx; install that to use it") from error
