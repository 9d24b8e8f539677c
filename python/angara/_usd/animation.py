"""Turns time samples into the scene's animation.

Where the whole of it fits, the scene holds all frames. Otherwise a sequence reads each frame by itself, and the
scene then holds only the motion around that frame.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arrays import Array
from .._mesh import Mesh
from .._records import Animation, AnimationChannel, Track
from .._types import ObjectId
from .context import Context, Deformation, Piece

NAME = "stage"
# What the whole of an animation may hold: matrices, vertices in all keys, and keys of one mesh.
MOST_MATRICES, MOST_VERTICES, MOST_KEYS = 100_000, 3_000_000, 1000
# In frames from the one that is read. Motion vectors need its neighbours.
MATRIX_WINDOW, MESH_WINDOW = np.linspace(-1, 1, 17), (-1, -0.5, 0, 0.5, 1)
# Where an object turns by more than this many radians in a frame, it gets keys between the frames.
FASTEST_TURN = 0.35


@dataclass
class _Mover:
    obj: ObjectId
    path: Any
    samples: Sequence[float]
    matrix_at: Callable[[float], Array]


class Animator:
    """It is told what moves while the objects are made, and `finish` then decides what to keep."""

    def __init__(self, context: Context) -> None:
        self._context, self._clock = context, context.clock
        self._movers: list[_Mover] = []
        self._followed: list[AnimationChannel] = []
        self._deformed: list[tuple[ObjectId, Piece, Deformation]] = []

    def move(self, obj: ObjectId, path: Any, samples: Sequence[float], matrix_at: Callable[[float], Array]) -> None:
        self._movers.append(_Mover(obj, path, samples, matrix_at))

    def follow(self, obj: ObjectId, path: Any, times: Array, matrices: Array) -> None:
        """For an object whose matrices around one frame are known already."""
        self._followed += self._tracks(obj, path, times, _decomposed(matrices))

    def deform(self, obj: ObjectId, piece: Piece) -> None:
        if piece.deformation:
            self._deformed.append((obj, piece, piece.deformation))

    def cannot_follow(self, path: Any, reason: str) -> None:
        """For motion that each frame shows rightly by itself, but without blur."""
        self._clock.needs_each_frame = True
        if self._clock.with_motion:
            self._context.report.warn(path, f"it gets no motion blur, since {reason}")

    def span(self) -> tuple[float, float]:
        """The first and the last time code: the stage's own, or else those of its samples."""
        lists = [each.samples for each in self._movers] + [each.samples for _, _, each in self._deformed]
        if self._clock.has_range or not lists:
            return self._clock.start, self._clock.end
        return min(each[0] for each in lists), max(each[-1] for each in lists)

    def finish(self) -> None:
        clock = self._clock
        clock.needs_each_frame = clock.needs_each_frame or not self._fits()
        if clock.needs_each_frame and not clock.with_motion:
            return
        channels = self._followed + [channel for mover in self._movers for channel in self._channels(mover)]
        keys: dict[int, tuple[list[float], list[Mesh]] | None] = {}
        for _, piece, deformation in self._deformed:
            if id(deformation) not in keys and (clock.with_motion or not clock.needs_each_frame):
                keys[id(deformation)] = self._keys(piece, deformation)
        if clock.needs_each_frame and not clock.with_motion:
            return
        for obj, _, deformation in self._deformed:
            if found := keys[id(deformation)]:
                self._context.scene.add_mesh_keys(obj, *found, NAME)
        if channels:
            self._context.scene.add_animation(Animation(NAME, channels))

    def _key_count(self, samples: Sequence[float]) -> float:
        return max(len(samples), (samples[-1] - samples[0]) / self._clock.step + 1)

    def _fits(self) -> bool:
        counts = [self._key_count(each.samples) for _, _, each in self._deformed]
        # Even the smallest mesh costs a call.
        sizes = [max(sum(len(part.mesh.positions) for part in piece.parts), 500) for _, piece, _ in self._deformed]
        return (
            sum(self._key_count(each.samples) for each in self._movers) <= MOST_MATRICES
            and max(counts, default=0) <= MOST_KEYS
            and sum(count * size for count, size in zip(counts, sizes, strict=True)) <= MOST_VERTICES
        )

    def _times(self, samples: Sequence[float], window: Any) -> Array:
        """USD interpolates angles and joints, and not their results. So each frame gets a key, as each sample does."""
        now, step = self._clock.now, self._clock.step
        if self._clock.is_one_frame:
            return now + step * np.array(window, np.float64)
        frames = np.arange(math.ceil(samples[0] / step), math.floor(samples[-1] / step) + 1) * step
        return np.unique(np.round(np.concatenate([samples, frames]), 6))

    def _seconds(self, times: Array) -> list[float]:
        return (times / self._clock.codes_per_second).tolist()

    def _channels(self, mover: _Mover) -> list[AnimationChannel]:
        times = self._times(mover.samples, MATRIX_WINDOW)
        tracks = _decomposed(np.array([mover.matrix_at(time) for time in times.tolist()]))
        if tracks:
            nearness = np.abs((tracks["rotation"][1:] * tracks["rotation"][:-1]).sum(axis=1))
            fast = np.flatnonzero(nearness < math.cos(FASTEST_TURN / 2))
            if len(fast):
                between = times[fast, None] + np.diff(times)[fast, None] * np.arange(1, 8) / 8
                times = np.union1d(times, between)
                tracks = _decomposed(np.array([mover.matrix_at(time) for time in times.tolist()]))
        return self._tracks(mover.obj, mover.path, times, tracks)

    def _tracks(
        self, obj: ObjectId, path: Any, times: Array, tracks: dict[Any, Array] | None
    ) -> list[AnimationChannel]:
        if not tracks:
            self.cannot_follow(path, "its moving transform has a shear")
            return []
        seconds = self._seconds(times)
        return [AnimationChannel(what, obj, Track(seconds, each.ravel().tolist())) for what, each in tracks.items()]

    def _keys(self, piece: Piece, deformation: Deformation) -> tuple[list[float], list[Mesh]] | None:
        times = self._times(deformation.samples, MESH_WINDOW)
        moments = []
        for time in times.tolist():
            if (meshes := deformation.meshes_at(time)) is None:
                self.cannot_follow(piece.path, "its points come and go, and it has no velocities")
                return None
            moments.append(meshes)
        return self._seconds(times), [mesh for part in zip(*moments, strict=True) for mesh in part]


def _decomposed(matrices: Array) -> dict[Any, Array] | None:
    """The translations, rotations and scales of (N, 4, 4). None where these do not make up the matrices."""
    linear = matrices[:, :3, :3]
    if not np.isfinite(matrices).all():
        return None
    axes, upper = np.linalg.qr(linear)
    diagonal = np.diagonal(upper, axis1=1, axis2=2)
    signs = np.where(diagonal < 0, -1.0, 1.0)
    signs[:, 0] *= np.sign(np.linalg.det(axes * signs[:, None]))
    rotations, scales = axes * signs[:, None], diagonal * signs
    if (np.linalg.norm(rotations * scales[:, None] - linear, axis=1) > 1e-3 * np.linalg.norm(linear, axis=1)).any():
        return None
    return {"translation": matrices[:, :3, 3], "rotation": _quaternions(rotations), "scale": scales}


def _quaternions(r: Array) -> Array:
    """(x, y, z, w), each on the side of the one before."""
    # This matrix is 4 q q^T, so its longest row is q but for its length.
    trace = np.trace(r, axis1=1, axis2=2)
    outer = np.empty((len(r), 4, 4))
    outer[:, :3, :3] = r + r.swapaxes(1, 2) + (1 - trace)[:, None, None] * np.eye(3)
    outer[:, 3, :3] = outer[:, :3, 3] = (r - r.swapaxes(1, 2))[:, (2, 0, 1), (1, 2, 0)]
    outer[:, 3, 3] = 1 + trace
    rows = outer[np.arange(len(r)), np.diagonal(outer, axis1=1, axis2=2).argmax(axis=1)]
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    flips = np.where((rows[1:] * rows[:-1]).sum(axis=1) < 0, -1, 1)
    return rows * np.cumprod([1, *flips])[:, None]
