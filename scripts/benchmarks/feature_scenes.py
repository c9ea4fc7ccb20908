"""cube60b with each source type, media format and record option in turn."""

import struct
from collections.abc import Callable, Iterator
from pathlib import Path

from .case import COMMAND_LINE, Case, Scene, built_in, changed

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


def with_volume(base: Scene, name: str, folder: Path) -> Scene:
    records = [MEDIA_FORMATS[name](index / 177) for index in range(178)]
    voxels = (records[x + y + z] for z in range(60) for y in range(60) for x in range(60))
    (folder / f"{name}.bin").write_bytes(b"".join(voxels))
    media = [[0, 0, 1, 1], [0.005, 1, 0.01, 1.37], [0.01, 2, 0.01, 1.37]]
    return changed(base, Shapes=None, Domain={"VolumeFile": f"{name}.bin", "MediaFormat": name, "Media": media})


def features(folder: Path) -> Iterator[Case]:
    def case(name: str, scene: Scene, *flags: str) -> Case:
        return Case(name, scene, 2e7, flags, ways=(COMMAND_LINE,))

    base = built_in("cube60b")
    for name, source in SOURCES.items():
        yield case(f"source {name}", changed(base, Optode={"Source": {"Type": name, **source}}))
    volumes = {name: with_volume(base, name, folder) for name in MEDIA_FORMATS}
    for name, scene in volumes.items():
        yield case(f"media {name}", scene)
    for name, flags in RECORDS.items():
        yield case(f"record {name}", volumes["byte"], *flags)
    yield case("record reflectance", changed(base, Shapes=[*base["Shapes"], {"ZLayers": [60, 60, 0]}]), "-X", "1")
