# SPDX-License-Identifier: GPL-3.0-or-later
"""The parts of each object, made anew only where its geometry has changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..axes import Array
from ..report import Note
from ..shading.material import Needs, Shader, deep_recursion, displacement_of
from ..shading.spaces import OwnSpace
from ..shading.tree import Context, Surroundings
from .arrays import digest, positions_of
from .displacement import Move, dicing_length, displaced
from .meshes import mesh_shape, read_mesh
from .parts import Part, Reading, Shape
from .strands import hair_modifiers, hair_shape, read_curves, read_hair, read_points
from .volumes import filled, read_smoke, read_volume, smoke_domain, volume_file

# Text, curves, surfaces and metaballs come as instances of meshes.
GEOMETRY_TYPES = {"MESH", "CURVES", "POINTCLOUD", "VOLUME"}


@dataclass(frozen=True)
class Piece:
    """An object's own geometry, or one of its systems of hair."""

    # That of the hair's modifier.
    name: str
    parts: list[Part]
    # Of its points, as Blender gave them.
    positions: Array


def shapes_of(obj: Any, is_final: bool) -> dict[str, Shape]:
    """By the names of its pieces."""
    if obj.type == "VOLUME":
        return {}
    shapes = {each.name: hair_shape(obj, each, is_final) for each in hair_modifiers(obj, is_final)}
    return shapes | {"": mesh_shape(obj.data) if obj.type == "MESH" else Shape(positions_of(obj.data))}


class Geometries:
    def __init__(self, is_final: bool) -> None:
        self._is_final = is_final
        self._by_content: dict[object, list[Part]] = {}
        self._earlier: dict[object, list[Part]] = {}
        # By the address of evaluated data, with the IDs whose change would make it anew.
        self._by_address: dict[object, tuple[set[int], list[Piece]]] = {}
        self._known = dict(self._by_address)
        self._changed: set[int] = set()
        self.files: list[Path] = []

    def begin(self, changed: set[int] | None) -> None:
        """`changed` are the IDs whose geometry is new, where Blender tells. What has since gone is dropped."""
        kept, self._changed = ({}, set()) if changed is None else (self._by_address, changed)
        self._known = {key: entry for key, entry in kept.items() if not entry[0] & self._changed}
        self._by_address, self.files = {}, []
        self._earlier, self._by_content = self._by_content, {}

    def end(self) -> None:
        self._known, self._earlier = {}, {}

    def pieces(self, instance: Any, shaders: Sequence[Shader], surroundings: Surroundings, note: Note) -> list[Piece]:
        obj, needs = instance.object, [each.needs for each in shaders]
        owners = {each.original.session_uid for each in (obj, obj.data, instance.parent) if each}
        hair = hair_modifiers(obj, self._is_final) if instance.show_particles else []
        shows_self = instance.show_self and (obj.type != "CURVES" or surroundings.view_layer.use_strand)
        moves = _moves(obj, shaders, surroundings)
        length = dicing_length(obj, surroundings.scene, surroundings.height)
        if length and not moves:
            note("without true displacement, it has the levels of its Subdivision modifier, and no adaptive ones")
            length = None
        fills = tuple(slot for slot, each in enumerate(shaders) if not each.is_homogeneous)
        shaping = tuple(move.identity() for move in moves), length, fills
        key = obj.data.as_pointer(), tuple(needs), shaping, shows_self, bool(hair) and obj.original.session_uid

        if key not in self._by_address and key in self._known and not owners & self._changed:
            self._by_address[key] = self._known[key]
        if key not in self._by_address:
            pieces = []
            if shows_self:
                reading = self._read(obj, needs, surroundings.scene, note)
                pieces.append(self._piece("", reading, shaping, lambda parts: _shaped(parts, moves, length, fills)))
            for each in hair if surroundings.view_layer.use_strand else []:
                pieces.append(self._piece(each.name, read_hair(obj, each, needs, surroundings.scene, self._is_final)))
            self._by_address[key] = set(), pieces
        self._by_address[key][0].update(owners)
        return self._by_address[key][1]

    def _read(self, obj: Any, needs: list[Needs], scene: Any, note: Note) -> Reading:
        if obj.type == "CURVES":
            return read_curves(obj.data, needs[0], scene, note)
        if obj.type == "POINTCLOUD":
            return read_points(obj.data, needs[0])
        if obj.type == "VOLUME":
            self.files += [file] if (file := volume_file(obj.data)) and file.is_file() else []
            return read_volume(obj, note)
        if domain := smoke_domain(obj):
            return read_smoke(obj, domain)
        if not obj.data.is_editmode:
            return read_mesh(obj.data, needs, note)
        # In Edit Mode, the evaluated mesh has no arrays.
        try:
            return read_mesh(obj.to_mesh(), needs, note)
        finally:
            obj.to_mesh_clear()

    def _piece(
        self, name: str, reading: Reading, shaping: object = None, shape: Callable[[list[Part]], list[Part]] = list
    ) -> Piece:
        key = tuple(reading.arrays), digest(reading.arrays.values()), reading.choices, shaping
        if key not in self._by_content:
            self._by_content[key] = self._earlier[key] if key in self._earlier else shape(reading.make_parts())
        return Piece(name, self._by_content[key], reading.arrays.get("positions", np.empty((0, 3))))


def _shaped(parts: list[Part], moves: Sequence[Move], length: float | None, fills: tuple[int, ...]) -> list[Part]:
    if not parts or parts[0].is_volume or parts[0].mesh.radii is not None:
        return parts
    parts = displaced(parts, moves, length)
    volumes = [volume for part in parts if part.slot in fills and (volume := filled(part))]
    return [replace(part, reshaped=None) for part in parts] + volumes if volumes else parts


def _moves(obj: Any, shaders: Sequence[Shader], surroundings: Surroundings) -> list[Move]:
    """What they cannot translate was reported with their materials."""
    moves = []
    for slot, shader in enumerate(shaders):
        if shader.displacing is not None and obj.type == "MESH":
            context = Context(surroundings, lambda text: None, space=OwnSpace(obj.matrix_world))
            with deep_recursion():
                moves.append(Move(slot, *displacement_of(shader.displacing, context), shader.needs.uv_maps))
    return moves
