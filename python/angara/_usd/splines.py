"""Where curves are evaluated, and with which weights of their control points."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .._arrays import Array
from .._errors import InputError
from .limits import MOST_CURVE_POINTS
from .topology import ranks

# (t^3, t^2, t, 1) times one of these gives the weights of a segment's four points.
BASES = {
    "bezier": np.array([[-1, 3, -3, 1], [3, -6, 3, 0], [-3, 3, 0, 0], [1, 0, 0, 0]], float),
    "bspline": np.array([[-1, 3, -3, 1], [3, -6, 3, 0], [-3, 0, 3, 0], [1, 4, 1, 0]]) / 6,
    "catmullRom": np.array([[-1, 3, -3, 1], [2, -5, 4, -1], [-1, 0, 1, 0], [0, 2, 0, 0]]) / 2,
}
# Of a point, its tangent, the next point and its tangent.
HERMITE = np.array([[2, 1, -2, 1], [-3, -2, 3, -1], [0, 1, 0, 0], [1, 0, 0, 0]], float)
MOST_ORDER = 32


@dataclass
class Weights:
    """Each row mixes a few of some values."""

    indices: Array
    weights: Array

    def mix(self, values: Array) -> Array:
        result = np.zeros((len(self.indices), values.shape[1]), np.float32)
        for indices, weights in zip(self.indices.T, self.weights.T, strict=True):
            result += np.take(values, indices, axis=0) * weights[:, None]
        return result


@dataclass
class Sampling:
    """Points along curves. A curve that is too short for one segment has none."""

    # For each of the file's curves.
    sizes: Array
    vertex: Weights
    varying: Weights
    varying_count: int
    # Whether the points are so sparse that a smooth curve must join them.
    is_coarse: bool = False
    # For Hermite curves: of their points and then their tangents.
    positions: Weights | None = None


def steps_for(segments: int) -> int:
    """The pieces in a segment."""
    return 16 if segments <= 10_000 else 8 if segments <= 100_000 else 2


def _check_size(count: int) -> None:
    if count > MOST_CURVE_POINTS:
        raise InputError(f"it needs {count:,} points, past the limit of {MOST_CURVE_POINTS:,}")


def _places(segments: Array, steps: int) -> tuple[Array, Array, Array, Array]:
    """The points of each curve; and for each point its curve, its segment and its place in that."""
    sizes = np.where(segments > 0, segments * steps + 1, 0)
    _check_size(int(sizes.sum()))
    curve, rank = np.repeat(np.arange(len(sizes)), sizes), ranks(sizes)
    segment = np.minimum(rank // steps, segments[curve] - 1)
    return sizes, curve, segment, (rank / steps - segment).astype(np.float32)


def _linear(counts: Array, curve: Array, segment: Array, t: Array) -> Weights:
    """Between the values at a segment's ends, of which each curve has `counts`."""
    first = (np.cumsum(counts) - counts)[curve]
    return Weights(
        np.column_stack([first + segment, first + (segment + 1) % counts[curve]]), np.column_stack([1 - t, t])
    )


def _cubic(basis: Array, t: Array) -> Array:
    return np.column_stack([t * t * t, t * t, t, np.ones_like(t)]) @ basis.astype(np.float32)


def linear_sampling(counts: Array, is_periodic: bool) -> Sampling:
    sizes, curve, segment, t = _places(np.where(counts > 1, counts - (not is_periodic), 0), 1)
    weights = _linear(counts, curve, segment, t)
    return Sampling(sizes, weights, weights, int(counts.sum()))


def cubic_sampling(counts: Array, basis: str, wrap: str) -> Sampling:
    stride = 3 if basis == "bezier" else 1
    is_periodic, is_pinned = wrap == "periodic", wrap == "pinned" and basis != "bezier"
    segments = np.maximum(
        counts // stride if is_periodic else counts - 1 if is_pinned else (counts - 4) // stride + 1, 0
    )
    steps = steps_for(int(segments.sum()))
    sizes, curve, segment, t = _places(segments, steps)
    weights, count = _cubic(BASES[basis], t), counts[curve][:, None]
    indices = (segment * stride - is_pinned)[:, None] + np.arange(4)
    if is_pinned:
        # Beyond each end lies a phantom point: the mirror image of the last but one in the last.
        for phantom, end, inner, rows in ((0, 1, 2, indices[:, 0] < 0), (3, 2, 1, indices[:, 3] == count[:, 0])):
            weights[rows, end] += 2 * weights[rows, phantom]
            weights[rows, inner] -= weights[rows, phantom]
            weights[rows, phantom] = 0
    indices = indices % count + (np.cumsum(counts) - counts)[curve][:, None]
    ends = segments + (not is_periodic)
    return Sampling(sizes, Weights(indices, weights), _linear(ends, curve, segment, t), int(ends.sum()), steps < 8)


def hermite_sampling(counts: Array) -> Sampling:
    segments, total = np.maximum(counts - 1, 0), int(counts.sum())
    steps = steps_for(int(segments.sum()))
    sizes, curve, segment, t = _places(segments, steps)
    linear = _linear(counts, curve, segment, t)
    positions = Weights(np.repeat(linear.indices, 2, axis=1) + (0, total, 0, total), _cubic(HERMITE, t))
    return Sampling(sizes, linear, linear, total, steps < 8, positions)


def nurbs_weights(knots: Array, order: int, span: Array | None, steps: int) -> tuple[Weights, Array]:
    """By the recurrence of Cox and de Boor, within `span` or else all knots. Also each point's place from 0 to 1."""
    count = len(knots) - order
    if not 2 <= order <= min(count, MOST_ORDER) or not (np.diff(knots) >= 0).all():
        raise InputError(f"its knots must rise, and its order lie from 2 to {MOST_ORDER} and within its points")
    low, high = knots[order - 1], knots[count]
    if span is not None and span[0] < span[1]:
        low, high = max(low, span[0]), min(high, span[1])
    if not -np.inf < low < high < np.inf:
        raise InputError("its knots and its range leave nothing to show")
    breaks = np.unique(np.clip(knots, low, high))
    steps = steps if order > 2 else 1
    _check_size(len(breaks) * steps * order)
    t = np.interp(np.arange((len(breaks) - 1) * steps + 1) / steps, np.arange(len(breaks)), breaks)
    last = np.minimum(np.searchsorted(knots, t, "right"), np.searchsorted(knots, high, "left")) - 1
    weights = np.ones((len(t), 1))
    for degree in range(1, order):
        first = last[:, None] + np.arange(1 - degree, 1)
        share = (t[:, None] - knots[first]) / (knots[first + degree] - knots[first])
        weights = np.pad(weights * (1 - share), ((0, 0), (0, 1))) + np.pad(weights * share, ((0, 0), (1, 0)))
    return Weights(last[:, None] + np.arange(1 - order, 1), weights), (t - low) / (high - low)


def nurbs_sampling(counts: Array, orders: Array, knots: Array, spans: Array, point_weights: Array) -> Sampling:
    if len(orders) != len(counts) or len(knots) != (counts + orders).sum():
        raise InputError("each of its curves needs an order, and as many knots as its points and its order together")
    steps, width = steps_for(int(counts.sum())), int(np.clip(orders.max(), 2, MOST_ORDER))
    known: dict[object, tuple[Array, Array, Array]] = {}
    rows = []
    for index, own in enumerate(np.split(knots, np.cumsum(counts + orders)[:-1])):
        order, span = int(orders[index]), spans[index] if len(spans) == len(counts) else None
        key = own.tobytes(), order, None if span is None else span.tobytes()
        if key not in known:
            weights, places = nurbs_weights(own, order, span, steps)
            padding = (0, 0), (0, width - order)
            known[key] = np.pad(weights.indices, padding), np.pad(weights.weights, padding), places
        rows.append(known[key])
    sizes = np.array([len(places) for _, _, places in rows])
    _check_size(int(sizes.sum()) * width)
    indices, shares, places = (np.concatenate(each) for each in zip(*rows, strict=True))
    curve = np.repeat(np.arange(len(counts)), sizes)
    indices = indices + (np.cumsum(counts) - counts)[curve][:, None]
    if len(point_weights) == counts.sum():
        shares = shares * point_weights[indices]
        shares /= shares.sum(axis=1, keepdims=True)
    ends = counts - orders + 2
    along = places * (ends[curve] - 1)
    segment = np.minimum(along.astype(np.int64), ends[curve] - 2)
    varying = _linear(ends, curve, segment, along - segment)
    return Sampling(sizes, Weights(indices, shares), varying, int(ends.sum()), steps < 8)
