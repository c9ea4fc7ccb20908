"""The suites of scenes. Files that a scene names go into `folder`.

All avoid MCX-CL's faults, so that both programs do the same work: no label 0 without an index mismatch, a whole number
of gates, and a fixed seed, which MCX-CL compiles into its kernel.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .case import COMMAND_LINE, PYTHON, Case, Scene, built_in, changed

AIR = [0, 0, 1, 1]
TISSUE = [0.01, 10, 0.9, 1.37]
TUMOUR = [0.03, 12, 0.9, 1.37]
SEED = 1648335518
MODULATION = 1e8  # Hz

# With the default format, MCX-CL would spend many seconds on compressing a large volume.
QUICK_FILE = ("-F", "bnii", "-Z", "lz4")


def block(size: list[int], *shapes: Scene, media: list[list[float]] | None = None, unit: float = 1) -> Scene:
    """A block of tissue, with a pencil beam at the centre of its z = 0 face."""
    return {
        "Session": {"RNGSeed": SEED, "DoMismatch": 1},
        "Forward": {"T0": 0, "T1": 5e-9, "Dt": 5e-9},
        "Domain": {"OriginType": 1, "LengthUnit": unit, "Dim": size, "Media": [AIR, *(media or [TISSUE])]},
        "Optode": {"Source": {"Type": "pencil", "Pos": [size[0] / 2, size[1] / 2, 0], "Dir": [0, 0, 1]}},
        "Shapes": [{"Grid": {"Tag": 1, "Size": size}}, *shapes],
    }


def cube(edge: int) -> Scene:
    """What `mcx-cl --dim` simulates."""
    return block([edge] * 3, media=[[0.005, 1, 0.01, 1.37]])


def phantom() -> Scene:
    return block([60, 60, 60], {"Sphere": {"Tag": 2, "O": [30, 30, 15], "R": 6}}, media=[TISSUE, TUMOUR])


def layered_head() -> Scene:
    """Scalp, skull, fluid, grey and white matter, with a row of detectors 10 to 40 mm from the source."""
    media = [[0.019, 7.8, 0.89, 1.37], [0.019, 7.8, 0.89, 1.37], [0.004, 0.009, 0.89, 1.37], [0.02, 9, 0.89, 1.37]]
    layers = {"ZLayers": [[6, 12, 2], [13, 14, 3], [15, 18, 4], [19, 60, 5]]}
    scene = block([100, 100, 60], layers, media=[*media, [0.08, 40.9, 0.84, 1.37]])
    return detected(scene, [(50 + distance, 50) for distance in range(10, 45, 5)], 1.5)


def lit(scene: Scene, **source: Any) -> Scene:
    return changed(scene, Optode={"Source": source})


def detected(scene: Scene, places: list[tuple[int, int]], radius: float, **more: Any) -> Scene:
    return changed(scene, Optode={"Detector": [{"Pos": [x, y, 0], "R": radius, **more} for x, y in places]})


def with_voxels(scene: Scene, media_format: str, voxels: NDArray[Any], folder: Path) -> Scene:
    """`voxels` is indexed by the part of a voxel's record, x, y and z."""
    (folder / f"{media_format}.raw").write_bytes(voxels.tobytes(order="F"))
    return changed(scene, Shapes=None, Domain={"VolumeFile": f"{media_format}.raw", "MediaFormat": media_format})


def projected(patterns: NDArray[Any], folder: Path) -> Scene:
    """The phantom under a projector. `patterns` is indexed by the pattern, x and y."""
    count, width, height = patterns.shape
    (folder / f"patterns{count}.raw").write_bytes(patterns.astype("<f4").tobytes(order="F"))
    pattern = {"Nx": width, "Ny": height, "Nz": 1, "Data": f"patterns{count}.raw"}
    field = {"Pos": [10, 10, 0], "Param1": [40, 0, 0, width], "Param2": [0, 40, 0, height]}
    return lit(phantom(), Type="pattern", SrcNum=count, Pattern=pattern, **field)


def walsh_patterns() -> NDArray[Any]:
    """The first 4 x 4 patterns of a single-pixel camera, at 32 x 32 pixels."""
    signs = np.kron(np.kron([[1, 1], [1, -1]], [[1, 1], [1, -1]]), np.ones(8))
    return np.array([np.outer(row, column) > 0 for row in signs for column in signs])


def smooth_optics() -> NDArray[Any]:
    """Absorption and scattering that differ in every voxel, as in an iteration of a reconstruction."""
    x, y, z = np.ogrid[:60, :60, :60]
    blob = np.exp(-((x - 35) ** 2 + (y - 28) ** 2 + (z - 12) ** 2) / 80)
    ripple = np.sin(x / 5) * np.cos(y / 7) * np.cos(z / 4)
    return np.array([0.01 + 0.02 * blob + 0.002 * ripple, 10 + 3 * blob - ripple], "<f4")


def split_sphere(centre: tuple[int, int, int], radius: float) -> NDArray[np.uint8]:
    """Label 2 in label 1. A voxel near the surface is cut by the tangent plane that is nearest to its middle."""
    outward = np.indices((60, 60, 60), np.float32) + (0.5 - np.array(centre, np.float32)).reshape(3, 1, 1, 1)
    distance = np.linalg.norm(outward, axis=0)
    outward /= distance
    point = 0.5 + outward * (radius - distance)
    cut = ((point > 0) & (point < 1)).all(axis=0)
    voxels = np.zeros((8, 60, 60, 60), np.uint8)
    voxels[0] = np.where(cut | (distance > radius), 1, 2)
    voxels[1, cut] = 2
    voxels[2:5, cut] = np.rint(255 * point[:, cut])
    voxels[5:8, cut] = np.rint(127.5 * (1 - outward[:, cut]))
    return voxels


def atlas(file: Path) -> Scene:
    """A published scene, without the progress bar and the seed from the clock that it may ask for."""
    scene = json.loads(file.read_text(), strict=False)
    return changed(scene, Session={"RNGSeed": SEED, "DebugFlag": None, "SaveDataMask": None})


def replay(name: str, output_type: str, **source: Any) -> Case:
    scene = detected(phantom(), [(15, 30), (45, 30), (30, 15), (30, 45)], 5)
    seeds = changed(scene, Session={"DoSaveSeed": 1, "DoSaveVolume": 0})
    forward = Case("forward", seeds, 4e7, ("-F", "mc2"), detected_share=0.05)
    replayed = lit(changed(scene, Session={"OutputType": output_type}), **source)
    return replace(forward, name=name, scene=replayed, flags=(), forward=forward)


def engine(colin27: Path | None) -> Iterator[Case]:
    counts = {"cube60": 1.6e8, "cube60b": 1.2e8, "cube60planar": 1.5e8, "sphshells": 4e7, "skinvessel": 1.2e8}
    for name, photons in counts.items():
        yield Case(name, built_in(name), photons)
    if colin27:
        yield Case("colin27", atlas(colin27), 2e7)


def process(colin27: Path | None) -> Iterator[Case]:
    """Judged by the time of the whole process, with the default output."""
    if colin27:
        yield Case("colin27", atlas(colin27), 3e7, ways=(COMMAND_LINE,))
    yield Case("skinvessel", built_in("skinvessel"), 1e6, ways=(COMMAND_LINE,))


def wide(folder: Path, digimouse: Path | None) -> Iterator[Case]:
    breast = block([120, 120, 50], {"Sphere": {"Tag": 2, "O": [70, 60, 20], "R": 8}}, media=[TISSUE, TUMOUR])
    field = {"Pos": [10, 10, -1], "Param1": [100, 0, 0, 0], "Param2": [0, 100, 0, 0]}
    yield Case("wide field", lit(breast, Type="planar", **field), 4e7)
    fringes = 0.5 + 0.5 * np.sin(np.indices((1, 256, 256))[1] * 2 * np.pi / 64)
    yield Case("pattern", projected(fringes, folder), 4e7)
    yield Case("16 shared patterns", projected(walsh_patterns(), folder), 1e7, QUICK_FILE)

    optics, plain = smooth_optics(), block([60, 60, 60])
    yield Case("per-voxel mua", with_voxels(plain, "mua_float", optics[:1], folder), 4e7)
    yield Case("per-voxel mua, mus", with_voxels(plain, "muamus_float", optics, folder), 4e7)

    for gates in (50, 200):
        yield Case(f"{gates} gates", changed(phantom(), Forward={"Dt": 5e-9 / gates}), 4e7, QUICK_FILE)

    array = detected(phantom(), [(x, y) for x in range(2, 60, 8) for y in range(2, 60, 8)], 1)
    yield Case("64 detectors, all fields", changed(array, Session={"SaveDataMask": "dspmxvw"}), 3e7, (), 0.04)
    yield Case("detectors, no volume", changed(layered_head(), Session={"DoSaveVolume": 0}), 2e7)
    yield replay("replay j", "j")

    sample = block([200, 200, 10], media=[[0.1, 10, 0.9, 1.37]], unit=0.1)
    yield Case("thin slab", lit(sample, Type="disk", Param1=[10, 0, 0, 0]), 3e8)
    cortex = block([200, 200, 200], media=[[0.07, 20, 0.88, 1.36]], unit=0.02)
    fibre = {"Type": "cone", "Pos": [100, 100, 50], "Param1": [0.27, 0, 0, 0]}
    yield Case("0.02 mm voxels", lit(cortex, **fibre), 4e7, QUICK_FILE)
    if digimouse:
        yield Case("Digimouse", atlas(digimouse), 4e7, QUICK_FILE)
    yield Case("dim 512", cube(512), 5e7, QUICK_FILE)


def physics(folder: Path) -> Iterator[Case]:
    yield replay("replay p", "p")
    yield replay("replay r", "r", Frequency=MODULATION)
    yield replace(replay("jacobian", "j"), counts_forward=True)
    yield Case("frequency domain", lit(phantom(), Frequency=MODULATION), 3e7)

    # MCX-CL's command does not launch from the detectors, and pmcxcl needs an even number of optodes.
    optodes = detected(phantom(), [(15, 30), (45, 30), (30, 45)], 1, Dir=[0, 0, 1, 0])
    yield Case("adjoint", changed(optodes, Session={"OutputType": "a", "DoPartialPath": 0}), 4e7, peer_ways=(PYTHON,))

    # MCX-CL ignores the coefficient. It records the momentum transfer, and leaves g1 to the user.
    flow = changed(layered_head(), Session={"DoDCS": 1, "DoSaveVolume": 0}, Domain={"Brownian": 1e-6})
    yield Case("momentum transfer, g1", lit(flow, WaveLength=785), 2e7)

    spheres = {"mua": 0.001, "radius": 0.5, "rho": 0.002, "nsph": 1.59, "nmed": 1.33}
    suspension = changed(block([60, 60, 20], media=[[0, 0, 1, 1]]), Domain={"MieScatter": [spheres]})
    # MCX-CL's command launches unpolarised light, whatever the scene says.
    suspension = lit(suspension, WaveLength=632.8, IQUV=[1, 0, 0, 0])
    yield Case("polarised light", detected(suspension, [(35, 30)], 2), 1e7, detected_share=0.03)

    lens = changed(phantom(), Domain={"Media": [AIR, TISSUE, [0.03, 12, 0.9, 1.45]]})
    yield Case("split voxels", with_voxels(lens, "svmc", split_sphere((30, 30, 15), 12), folder), 2e7)
