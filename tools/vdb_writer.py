"""Writes one grid of floats as an uncompressed .vdb file, on machines that have numpy but no OpenVDB."""

from __future__ import annotations

import struct
from collections import defaultdict
from typing import Any

import numpy as np
import numpy.typing as npt

Origin = tuple[int, ...]
# By its first voxel: the 512 values of a leaf, with z running fastest, or one value for all.
Leaves = dict[Origin, npt.NDArray[np.float32]]

BRICK = 8
# The sides of the tree's two kinds of inner node, and of their children.
UPPER, LOWER = (4096, 128), (128, BRICK)
ALL_VALUES = b"\x06"


def text(value: str) -> bytes:
    return struct.pack("<I", len(value)) + value.encode()


def mask(bits: npt.ArrayLike) -> bytes:
    return np.packbits(np.asarray(bits, bool), bitorder="little").tobytes()


def grouped(items: dict[Origin, Any], side: int) -> dict[Origin, dict[Origin, Any]]:
    """By the first voxel of the node that holds them."""
    groups: dict[Origin, dict[Origin, Any]] = defaultdict(dict)
    for origin, item in sorted(items.items()):
        groups[tuple(index // side * side for index in origin)][origin] = item
    return dict(sorted(groups.items()))


def inner_node(children: list[Origin], tiles: dict[Origin, float], sides: tuple[int, int]) -> bytes:
    def place(origin: Origin) -> Origin:
        return tuple(index % sides[0] // sides[1] for index in origin)

    values = np.zeros((sides[0] // sides[1],) * 3, "<f4")
    is_child = np.zeros(values.shape, bool)
    for origin in children:
        is_child[place(origin)] = True
    for origin, value in tiles.items():
        values[place(origin)] = value
    return mask(is_child) + mask(values != 0) + ALL_VALUES + values.tobytes()


def tree(leaves: Leaves) -> tuple[bytes, bytes]:
    """Its topology, and its leaves' values."""
    uppers = grouped(grouped(leaves, LOWER[0]), UPPER[0])
    topology, blocks = [struct.pack("<IfII", 1, 0, 0, len(uppers))], []
    for origin, lowers in uppers.items():
        topology += [struct.pack("<3i", *origin), inner_node(list(lowers), {}, UPPER)]
        for bricks in lowers.values():
            tiles = {at: values[0] for at, values in bricks.items() if len(values) == 1}
            full = [at for at in bricks if at not in tiles]
            topology += [inner_node(full, tiles, LOWER), *(mask(bricks[at] != 0) for at in full)]
            blocks += [mask(bricks[at] != 0) + ALL_VALUES + bricks[at].tobytes() for at in full]
    return b"".join(topology), b"".join(blocks)


def vdb_bytes(name: str, leaves: Leaves, matrix: npt.NDArray[np.float64]) -> bytes:
    """`matrix` takes a column of a voxel's indices and a 1 to its centre."""
    header = b" BDV\0\0\0\0" + struct.pack("<III?", 224, 10, 0, True) + b"00000000-0000-0000-0000-000000000000"
    header += struct.pack("<II", 0, 1) + text(name) + text("Tree_float_5_4_3") + text("")
    facts = {"class": "fog volume", "name": name}
    topology, blocks = tree(leaves)
    grid = struct.pack("<II", 0, len(facts)) + b"".join(text(k) + text("string") + text(v) for k, v in facts.items())
    grid += text("AffineMap") + matrix.T.astype("<f8").tobytes() + topology
    start = len(header) + 24
    return header + struct.pack("<3q", start, start + len(grid), start + len(grid) + len(blocks)) + grid + blocks
