# SPDX-License-Identifier: GPL-3.0-or-later
"""Cryptomatte by Blender's names: all instances of an object share its matte, as do all uses of a material."""

import json
import struct
from collections.abc import Callable, Mapping

import angara
import numpy as np

from .axes import Array

# The engine's number of IDs in a pixel.
RANKS = 6


def murmur3(text: str) -> int:
    """MurmurHash3 of 32 bits, as the Cryptomatte specification asks."""

    def rotated(value: int, bits: int) -> int:
        return (value << bits | value >> (32 - bits)) & 0xFFFFFFFF

    data, state = text.encode(errors="surrogateescape"), 0
    for start in range(0, len(data), 4):
        (word,) = struct.unpack("<I", data[start : start + 4].ljust(4, b"\0"))
        state ^= rotated(word * 0xCC9E2D51 & 0xFFFFFFFF, 15) * 0x1B873593 & 0xFFFFFFFF
        if start + 4 <= len(data):
            state = (rotated(state, 13) * 5 + 0xE6546B64) & 0xFFFFFFFF
    state ^= len(data)
    for shift, factor in (16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1):
        state = (state ^ state >> shift) * factor & 0xFFFFFFFF
    return state


def matte_id(name: str) -> int:
    """The bits of a float that is neither infinite nor subnormal."""
    bits = murmur3(name)
    return bits ^ 1 << 23 if (bits >> 23 & 255) in (0, 255) else bits


def looked_up(keys: Array, table: Mapping[int, int]) -> Array:
    """0 for a key that the table lacks."""
    known = np.array(sorted({0, *table}), np.uint32)
    places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    values = np.array([table.get(each, 0) for each in known.tolist()], np.uint32)
    return np.asarray(np.where(known[places] == keys, values[places], 0), np.uint32)


def mattes(image: angara.Image, source: str, rename: Callable[[str], str]) -> tuple[Array, dict[str, str]]:
    """Pairs of an ID and its coverage along the last axis, and their manifest. `source` is the engine's layer."""
    prefix = next(key for key, text in image.metadata.items() if text == source).removesuffix("name")
    names = {int(bits, 16): rename(label) for label, bits in json.loads(image.metadata[f"{prefix}manifest"]).items()}
    own = {name: matte_id(name) for name in set(names.values())}
    pairs = np.dstack([image[f"{source}{level:02}"] for level in range(RANKS // 2)])
    ids = looked_up(pairs[..., 0::2].view(np.uint32), {bits: own[name] for bits, name in names.items()})
    coverage = pairs[..., 1::2].copy()
    if len(own) < len(names):
        for later in range(1, RANKS):
            for earlier in range(later):
                is_same = ids[..., earlier] == ids[..., later]
                coverage[..., earlier] += coverage[..., later] * is_same
                coverage[is_same, later] = ids[is_same, later] = 0
        order = np.argsort(-coverage, axis=2, kind="stable")
        ids, coverage = np.take_along_axis(ids, order, 2), np.take_along_axis(coverage, order, 2)
    pairs[..., 0::2], pairs[..., 1::2] = ids.view(np.float32), coverage
    return pairs, {name: f"{bits:08x}" for name, bits in own.items()}


def header(layer: str, manifest: Mapping[str, str]) -> dict[str, str]:
    fields = {
        "name": layer,
        "hash": "MurmurHash3_32",
        "conversion": "uint32_to_float32",
        "manifest": json.dumps(manifest),
    }
    return {f"cryptomatte/{murmur3(layer):08x}"[:-1] + f"/{name}": text for name, text in fields.items()}
