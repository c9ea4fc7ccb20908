"""A small scene, and ways to see what the program made of it."""

import base64
import json
import re
import zlib

import numpy as np

MEDIA = [[0, 0, 1, 1], [0.02, 1, 0.5, 1.37], [0.1, 3, 0.9, 1.37]]
LABELS = np.random.default_rng(1).integers(1, 3, (7, 5, 6)).astype(np.uint8)


def scene_with(shapes=None, source=None, **domain):
    scene = {
        "Session": {"ID": "out", "Photons": 500},
        "Domain": {"OriginType": 1, "Media": MEDIA, **domain},
        "Optode": {"Source": {"Pos": [3.5, 2.5, 0], "Dir": [0, 0, 1], **(source or {})}},
    }
    if "VolumeFile" not in domain:
        scene["Shapes"] = shapes or [{"Grid": {"Tag": 1, "Size": [7, 5, 6]}}]
    return json.dumps(scene)


def dump_of(run, *arguments, **options):
    return json.loads(run(*arguments, "--dumpjson", **options).stdout)


def voxels_of(dump):
    array = dump["Shapes"]
    data = zlib.decompress(base64.b64decode(array["_ArrayZipData_"]))
    return np.frombuffer(data, array["_ArrayType_"]).reshape(array["_ArraySize_"])


def number_after(label, text):
    return float(re.search(re.escape(label) + r" *([-0-9.e+]+)", text)[1])
