"""A job to time, defined once for both programs and for both ways to call them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Scene = dict[str, Any]  # the content of a scene file

ROOT = Path(__file__).resolve().parents[2]
SMALL_RUN = 1000  # photons
COMMAND_LINE, PYTHON = "command line", "Python"


@dataclass(frozen=True)
class Case:
    name: str
    scene: Scene
    photons: float  # of the large run on a GPU: about a second of MCX-CL's kernel on an H100
    flags: tuple[str, ...] = ()  # for the command line alone
    detected_share: float = 0.008  # an upper bound, so that MCX-CL gets room for every record
    forward: "Case | None" = None  # the run whose detected photons this one replays
    counts_forward: bool = False  # time both steps, which mcx-cl does in one command
    ways: tuple[str, ...] = (COMMAND_LINE, PYTHON)
    peer_ways: tuple[str, ...] = (COMMAND_LINE, PYTHON)


def built_in(name: str) -> Scene:
    scene: Scene = json.loads((ROOT / "data" / f"{name}.json").read_text())
    return scene


def changed(scene: Scene, **sections: Any) -> Scene:
    """A copy in which objects are merged key by key, anything else is replaced, and None takes a key away."""
    merged = dict(scene)
    for key, value in sections.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict) and isinstance(scene.get(key), dict):
            merged[key] = changed(scene[key], **value)
        else:
            merged[key] = value
    return merged
