"""The moment at which a stage is read. Times are USD's time codes."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from .._errors import InputError
from .._reader import Request

# Exporters also write samples of what never changes. They are compared, up to this many values in all.
MOST_COMPARED = 5_000_000


class Clock:
    def __init__(self, stage: Any, request: Request) -> None:
        self.codes_per_second: float = stage.GetTimeCodesPerSecond()
        has_own_rate = stage.HasAuthoredMetadata("framesPerSecond")
        self.fps: float = request.fps or (stage.GetFramesPerSecond() if has_own_rate else self.codes_per_second)
        self.start: float = stage.GetStartTimeCode()
        self.end: float = max(stage.GetEndTimeCode(), self.start)
        if not all(1e-6 < rate < 1e12 for rate in (self.codes_per_second, self.fps)):
            raise InputError("its timeCodesPerSecond and framesPerSecond must be above 0, and finite")
        if not math.isfinite(self.start + self.end):
            raise InputError("its startTimeCode and endTimeCode must be finite")
        self.has_range: bool = stage.HasAuthoredTimeCodeRange()
        # From one frame to the next.
        self.step = self.codes_per_second / self.fps
        self.now = self.start if request.frame is None else request.frame * self.step
        # Whether a sequence reads each frame by itself, and whether it then needs the times around it.
        self.is_one_frame = request.fps is not None
        self.with_motion = request.with_motion
        # Whether something changes that no animation of the scene can hold.
        self.needs_each_frame = self.is_one_frame

    def read(self, attribute: Any, default: Any = None) -> Any:
        """Its value now, for something that only another reading can change."""
        if not attribute:
            return default
        value = attribute.Get(self.now)
        if not self.needs_each_frame and varies(attribute):
            self.needs_each_frame = True
        return default if value is None else value

    def value(self, prim: Any, name: str, default: Any = None) -> Any:
        return self.read(prim.GetAttribute(name), default)

    def samples(self, attributes: Iterable[Any]) -> list[float]:
        """The times of those that vary, in order. A spline has no samples, and stands for the stage's range."""
        times: set[float] = set()
        for attribute in attributes:
            if attribute and varies(attribute):
                times.update(attribute.GetTimeSamples() or self._ends(attribute))
        return sorted(time for time in times if math.isfinite(time))

    def _ends(self, attribute: Any) -> list[float]:
        knots = list(attribute.GetSpline().GetKnots().keys()) if attribute.HasSpline() else []
        return [self.start, self.end, *knots]


def varies(attribute: Any) -> bool:
    if not attribute.ValueMightBeTimeVarying():
        return False
    times = attribute.GetTimeSamples()
    if len(times) < 2:
        return True
    first = attribute.Get(times[0])
    size = len(first) if hasattr(first, "__len__") else 1
    return max(size, 1000) * len(times) > MOST_COMPARED or any(attribute.Get(time) != first for time in times[1:])
