"""The rest of pmcxcl's interface."""

import json
from typing import Any, Literal, overload

import numpy as np

from . import _core
from ._devices import gpuinfo
from ._photons import name_detections, name_trajectories
from ._simulator import Progress, Result, Settings, effective, merged, run


def version() -> str:
    """The version in pmcxcl's form, with a leading v."""
    return f"v{_core.version()}"


def benchmarks() -> dict[str, dict[str, Any]]:
    """pmcxcl's three, from the command's own scenes. Scripts edit their volumes, so those are arrays."""
    found = {name: _core.benchmark_keywords(name) for name in ("cube60", "cube60b", "cube60planar")}
    for settings in found.values():
        grid = json.loads(settings.pop("shapes"))["Shapes"][-1]["Grid"]
        settings["vol"] = np.full(grid["Size"], grid["Tag"], np.uint8)
    return found


@overload
def mcxlab(cfg: Literal["gpuinfo"], /) -> list[dict[str, Any]]: ...
@overload
def mcxlab(cfg: Literal["version"], /) -> str: ...
@overload
def mcxlab(cfg: Settings, /, *, progress: Progress | None = None) -> Result: ...
def mcxlab(cfg: Settings | str, /, *, progress: Progress | None = None) -> Result | list[dict[str, Any]] | str:
    """`run`, with "detp" and "traj" as dicts of named arrays, and shared patterns on an axis of their own."""
    if isinstance(cfg, str):
        if cfg not in ("gpuinfo", "version"):
            raise ValueError(f"cfg is {cfg!r}, but must be a dict of settings, 'gpuinfo' or 'version'")
        return gpuinfo() if cfg == "gpuinfo" else version()
    settings = effective(merged(cfg, {}))
    if "tstep" not in settings and "tend" in settings:
        settings["tstep"] = _window(settings)
    result = run(settings, progress=progress)
    stat = result["stat"]
    if "detp" in result:
        prop = np.array(result["prop"].T if "prop" in result else settings["prop"], float)
        layout = stat["savedetflag"], len(prop) - 1, stat["srcnum"], stat["totalsource"]
        result["detp"] = {**name_detections(result["detp"], *layout), "prop": prop, "unitinmm": stat["unitinmm"]}
    if "traj" in result:
        result["traj"] = name_trajectories(result["traj"])
    if stat["srcnum"] > 1:
        for key in result.keys() & {"flux", "dref", "flux_error", "dref_error"}:
            field = result[key]
            result[key] = np.moveaxis(field.reshape((stat["srcnum"], -1, *field.shape[1:]), order="F"), 0, -1)
    return result


def _window(settings: Settings) -> float | None:
    """None leaves bad times for `run` to report."""
    try:
        window = float(settings["tend"]) - float(settings.get("tstart", 0))
    except (TypeError, ValueError):
        return None
    return window if window > 0 else None
