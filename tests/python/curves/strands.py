"""Curves and points for scene files, and their exact shapes."""

import numpy as np
from studio import Item


def listed(values):
    return np.asarray(values, dtype=float).tolist()


def curves(positions, radii, material: Item, **shape) -> Item:
    return {
        "shape": {"type": "curves", "positions": listed(positions), "radii": listed(radii)} | shape,
        "material": material,
    }


def points(positions, radii, material: Item, **shape) -> Item:
    return curves(positions, radii, material, type="points", **shape)


def tuft(count, size, seed=1):
    """Strands of five positions that wander through a cube of about that half size."""
    random = np.random.default_rng(seed)
    roots = random.uniform(-0.6, 0.6, (count, 1, 3))
    return size * (roots + np.cumsum(random.normal(0, 0.15, (count, 5, 3)), axis=1)).reshape(-1, 3)


def height_of_spheres(x, y, spheres):
    """The highest z of any of the rows (x, y, z, radius) above each point; -inf where there is none."""
    across = (x[..., None] - spheres[:, 0]) ** 2 + (y[..., None] - spheres[:, 1]) ** 2
    depth = spheres[:, 3] ** 2 - across
    return np.where(depth > 0, spheres[:, 2] + np.sqrt(np.abs(depth)), -np.inf).max(axis=-1)


def swept(controls, basis, steps=200):
    """Many spheres along one strand, from rows of (x, y, z, radius), by the textbook matrices."""
    controls = np.asarray(controls, dtype=float)
    matrix = {
        "linear": np.array([[0, 1, 0, 0], [0, -1, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]]),
        "catmull_rom": np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2,
        "b_spline": np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6,
    }[basis]
    padded = np.pad(controls, ((1, 1), (0, 0)), "edge")
    if basis == "b_spline":
        padded = np.pad(controls, ((1, 1), (0, 0)), "reflect", reflect_type="odd")
    weights = np.vander(np.linspace(0, 1, steps), 4, increasing=True) @ matrix
    return np.concatenate([weights @ padded[i : i + 4] for i in range(len(controls) - 1)])
