"""The points of a mesh, of curves or of particles at any time."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._arrays import Array
from .._errors import InputError
from .clock import varies
from .context import Context
from .skeletons import Skin


def vectors_of(value: Any) -> Array:
    if value is None:
        return np.empty((0, 3), np.float32)
    rows = np.asarray(value, np.float32)
    if rows.size > 0 and rows.shape[1:] != (3,):
        raise InputError("its points, normals and velocities must have three numbers each")
    return rows.reshape(-1, 3)


class MovingPoints:
    def __init__(self, context: Context, prim: Any, skin: Skin | None) -> None:
        clock = self._clock = context.clock
        self._attribute, self.skin = prim.GetAttribute("points"), skin
        self._now = vectors_of(self._attribute.Get(clock.now))
        self.count = len(self._now)
        self.samples = sorted({*clock.samples([self._attribute]), *(skin.samples if skin else ())})
        velocities, accelerations = (vectors_of(clock.value(prim, name)) for name in ("velocities", "accelerations"))
        # Where there are velocities, the samples need not hold the same points.
        self._velocities = velocities if len(velocities) == self.count and velocities.any() else None
        self._accelerations = accelerations if len(accelerations) == self.count else np.zeros(3, np.float32)
        if self._velocities is not None:
            clock.needs_each_frame = True
            self.samples = [clock.now - clock.step, clock.now + clock.step]
        lists = map(prim.GetAttribute, ("faceVertexIndices", "curveVertexCounts", "ids") if self.samples else ())
        self._changing_lists = [each for each in lists if each and varies(each)]
        clock.needs_each_frame |= bool(self._changing_lists)

    def unskinned(self, time: float) -> Array | None:
        """None where they are not the points of the present."""
        now = self._clock.now
        if time == now:
            return self._now
        if self._velocities is not None:
            seconds = (time - now) / self._clock.codes_per_second
            return self._now + seconds * (self._velocities + seconds / 2 * self._accelerations)
        if any(each.Get(time) != each.Get(now) for each in self._changing_lists):
            return None
        points = vectors_of(self._attribute.Get(time))
        return points if len(points) == self.count else None

    def at(self, time: float) -> Array | None:
        points = self.unskinned(time)
        return self.skin.posed(points, time) if self.skin and points is not None else points

    def now(self) -> Array:
        return self.skin.posed(self._now, self._clock.now) if self.skin else self._now
