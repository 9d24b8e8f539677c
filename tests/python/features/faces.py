"""Models made of single faces, and ways to place a whole scene."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
from studio import Array, Item, SceneTest

SQUARE: Array = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], dtype=np.float64)


def reverse(quad: Array, other_diagonal: bool = False) -> Array:
    """The same quadrilateral, facing the other way."""
    return quad[[1, 0, 3, 2] if other_diagonal else [0, 3, 2, 1]]


def cube_faces(low: float = 0, high: float = 2) -> dict[str, Array]:
    """Of a box from -1 to 1 in x and y, by names such as "+z". They face outwards."""
    faces = {}
    for shift, axis in enumerate("zxy"):
        faces["+" + axis] = np.roll(SQUARE + (0, 0, 1), shift, axis=1)
        faces["-" + axis] = np.roll(reverse(SQUARE) - (0, 0, 1), shift, axis=1)
    return {name: face * (1, 1, (high - low) / 2) + (0, 0, (high + low) / 2) for name, face in faces.items()}


def tiles(count: int) -> list[Array]:
    """SQUARE, cut into `count` by `count` pieces."""
    steps = np.arange(1 - count, count, 2)
    return [(SQUARE + (x, y, 0)) / count for x in steps for y in steps]


def turned(points: npt.ArrayLike) -> Array:
    """About no particular axis."""
    rotation = np.linalg.qr(np.random.default_rng(5).normal(size=(3, 3)))[0]
    return np.asarray(points, dtype=np.float64) @ (rotation * np.linalg.det(rotation))


def placements(camera: Item, objects: Sequence[Item]) -> Iterator[tuple[str, list[Item]]]:
    """The same view of the same objects, with different rounding errors."""
    tilt = {"rotation": [23, 41, -67]}
    # It keeps the renderer from moving the scene back to the origin.
    speck = {"shape": {"type": "box", "size": 1e-3}, "position": [0, 0, 0]}
    instances = [item | {"moves": True} for item in objects]
    yield "level", [camera, *objects]
    yield "tilted", [tilt | {"children": [camera, *objects]}]
    yield "tilted instances", [tilt | {"children": [camera, *instances]}]
    yield "one instance", [tilt | {"children": [camera, instances[0], *objects[1:]]}]
    yield "mirrored", [tilt | {"children": [camera, {"scale": [-1, 1, 1], "children": instances}]}]
    yield "far out", [tilt | {"position": [310, -170, 230], "children": [camera, *objects]}, speck]


class FaceTest(SceneTest):
    def model(self, name: str, *parts: tuple[Item, Sequence[Array]], digits: int = 9) -> Item:
        """Writes an OBJ file with the quadrilaterals of each material, and returns an object that places it."""
        lines = [f"mtllib {name}.mtl", "vt 0 0", "vt 1 0", "vt 1 1", "vt 0 1"]
        for index, (_, quads) in enumerate(parts):
            lines.append(f"usemtl part{index}")
            for quad in quads:
                lines += ["v " + " ".join(f"{x:.{digits}g}" for x in corner) for corner in quad]
                lines += ["f -4/1 -3/2 -2/3", "f -4/1 -2/3 -1/4"]
        (self.folder / f"{name}.obj").write_text("\n".join(lines) + "\n")
        (self.folder / f"{name}.mtl").write_text("".join(f"newmtl part{i}\nKd 1 1 1\n" for i in range(len(parts))))
        return {"model": f"{name}.obj", "materials": {f"part{i}": part[0] for i, part in enumerate(parts)}}

    def write_scene(self, objects: Sequence[Item], **scene: Any) -> None:
        """Gives the models' materials names, so that they replace those of the files whole."""
        named: dict[str, Item] = {}

        def name_of(material: Item) -> str:
            return next((name for name, known in named.items() if known == material), f"material{len(named)}")

        def with_names(item: Item) -> Item:
            result = dict(item)
            if "children" in item:
                result["children"] = [with_names(child) for child in item["children"]]
            if "materials" in item:
                result["materials"] = {}
                for part, material in item["materials"].items():
                    result["materials"][part] = name = name_of(material)
                    named[name] = material
            return result

        super().write_scene([with_names(item) for item in objects], materials=named, **scene)
