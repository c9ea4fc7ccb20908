"""The benchmarks' scenes, each as the words of a command line."""

import copy
import json
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

Scene = dict[str, Any]
Sized = tuple[list[str], int, int]  # with the numbers of voxels and of output values

PLANE = {"Pos": [10, 10, 0], "Param1": [40, 0, 0, 4], "Param2": [0, 40, 0, 4]}
SOURCES: dict[str, Scene] = {
    "pencil": {},
    "isotropic": {"Pos": [29, 29, 5]},
    "cone": {"Param1": [0.5, 0, 0, 0]},
    "arcsine": {"Pos": [29, 29, 5]},
    "zgaussian": {"Param1": [0.2, 0, 0, 0]},
    "gaussian": {"Param1": [5, 0, 0, 0]},
    "hyperboloid": {"Param1": [2, 10, 5, 0]},
    "disk": {"Param1": [10, 0, 0, 0]},
    "ring": {"Param1": [10, 5, 0, 0]},
    "planar": PLANE,
    "pattern": {**PLANE, "Pattern": {"Nx": 4, "Ny": 4, "Data": [0, 1, 0.5, 1] * 4}},
    "pattern3d": {"Param1": [4, 4, 2, 0], "Pattern": {"Nx": 4, "Ny": 4, "Nz": 2, "Data": [0, 1, 0.5, 1] * 8}},
    "fourier": PLANE,
    "fourierx": {**PLANE, "Param1": [40, 0, 0, 40], "Param2": [2, 1, 0, 0]},
    "fourierx2d": {**PLANE, "Param1": [40, 0, 0, 40], "Param2": [2, 1, 0, 0]},
    "pencilarray": PLANE,
    "line": {"Pos": [10, 29, 5], "Param1": [40, 0, 0, 0]},
    "slit": {"Pos": [10, 29, 0], "Param1": [40, 0, 0, 0]},
}

# One voxel's record, from a fraction that varies through the volume.
MEDIA_FORMATS: dict[str, Callable[[float], bytes]] = {
    "byte": lambda x: struct.pack("<B", 1 + (x > 0.5)),
    "short": lambda x: struct.pack("<H", 1 + (x > 0.5)),
    "integer": lambda x: struct.pack("<I", 1 + (x > 0.5)),
    "asgn_float": lambda x: struct.pack("<4f", 0.005 + x / 200, 1 + x, 0.01, 1.37),
    "mixlabel": lambda x: struct.pack("<BBH", 1, 2, int(x * 32767)),
    "labelplus": lambda x: struct.pack("<He", 1, 0.005 + x / 200),
    "muamus_float": lambda x: struct.pack("<2f", 0.005 + x / 200, 1 + x),
    "mua_float": lambda x: struct.pack("<f", 0.005 + x / 200),
    "muamus_half": lambda x: struct.pack("<2e", 0.005 + x / 200, 1 + x),
    "asgn_byte": lambda x: struct.pack("<4B", int(x * 255), int(x * 255), 0, 1),
    "muamus_short": lambda x: struct.pack("<2H", 1 + int(x * 32000), int(x * 32767)),
}

RECORDS = {
    "no detections": ["-d", "0"],
    "no volume": ["-S", "0"],
    "all fields": ["-w", "dspmxvw"],
    "exit position and direction": ["-x", "1"],
    "momentum": ["-m", "1"],
    "seeds": ["-q", "1"],
    "face detector": ["-B", "______000001"],
    "path length": ["-O", "l"],
    "energy": ["-O", "e"],
    "trajectories": ["-D", "M", "--maxjumpdebug", "100000"],
}


def engine() -> dict[str, list[str]]:
    return {name: ["-Q", name] for name in ("cube60", "cube60b", "cube60planar", "sphshells", "skinvessel", "colin27")}


def chunked() -> dict[str, Sized]:
    return {
        "colin27, 10 gates": (["-Q", "colin27", "-j", '{"Forward": {"Dt": 5e-10}}'], 181 * 217 * 181, 181 * 217 * 1810),
        "--dim 512": (["--dim", "512"], 512**3, 512**3),
    }


def with_source(base: Scene, name: str) -> Scene:
    scene = copy.deepcopy(base)
    scene["Optode"]["Source"] |= {"Type": name, **SOURCES[name]}
    return scene


def with_volume(base: Scene, name: str, folder: Path) -> Scene:
    records = [MEDIA_FORMATS[name](index / 177) for index in range(178)]
    voxels = (records[x + y + z] for z in range(60) for y in range(60) for x in range(60))
    (folder / f"{name}.bin").write_bytes(b"".join(voxels))
    scene = {key: copy.deepcopy(value) for key, value in base.items() if key != "Shapes"}
    media = [[0, 0, 1, 1], [0.005, 1, 0.01, 1.37], [0.01, 2, 0.01, 1.37]]
    scene["Domain"] |= {"VolumeFile": f"{name}.bin", "MediaFormat": name, "Dim": [60, 60, 60], "Media": media}
    return scene


def features(data: Path, folder: Path) -> dict[str, list[str]]:
    """cube60b with each source type, media format and record option in turn. The files go into `folder`."""
    base = json.loads((data / "cube60b.json").read_text())
    scenes = {f"source {name}": with_source(base, name) for name in SOURCES}
    scenes |= {f"media {name}": with_volume(base, name, folder) for name in MEDIA_FORMATS}
    padded = {**base, "Shapes": [*base["Shapes"], {"ZLayers": [60, 60, 0]}]}
    scenes["record reflectance"] = {**padded, "Session": {**base["Session"], "DoSaveRef": 1}}
    cases = {}
    for name, scene in scenes.items():
        file = name.replace(" ", "_") + ".json"
        (folder / file).write_text(json.dumps(scene))
        cases[name] = ["-f", file]
    return cases | {f"record {name}": ["-f", "media_byte.json", *words] for name, words in RECORDS.items()}
