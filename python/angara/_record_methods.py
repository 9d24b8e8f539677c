"""The methods of the few generated classes that have any."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np
import numpy.typing as npt

from ._native import call

if TYPE_CHECKING:
    from ._image import Image
    from ._records import MapNode, PlacedModel, Sky
    from ._scene import Scene
    from ._transform import Transform
    from ._types import Vector


class ArrangementMethods:
    scene: Scene
    objects: list[PlacedModel]
    camera: Transform

    def instance_mask(self, image: Image) -> npt.NDArray[np.int32]:
        """What a data set's masks/ holds: i + 1 where `objects[i]` is seen, and 0 on distractors and the background.

        The image must be of this scene, with the AOV "object-id".
        """
        number_of = {placed.node: i + 1 for i, placed in enumerate(self.objects) if not placed.is_distractor}
        for each in self.scene.objects_without_paths:
            if each.parent in number_of:
                number_of[each.id] = number_of[each.parent]
        numbers = {each.value: number_of.get(each.object, 0) for each in self.scene.object_aov_ids}
        ids = image["object-id"]
        seen = np.unique(ids)
        return np.array([numbers.get(int(value), 0) for value in seen], np.int32)[np.searchsorted(seen, ids)]

    def model_to_camera(self, index: int) -> npt.NDArray[np.float64]:
        """The pose of `objects[index]` as in a data set: rigid, 4 x 4, to OpenCV's camera, after its `scale`."""
        placed = self.objects[index]
        pose = np.diag([1, -1, -1, 1]) @ np.linalg.inv(self.camera) @ np.asarray(placed.transform)
        pose[:3, :3] /= placed.scale
        return pose


class RenderSettingsMethods:
    size: tuple[int, int]

    @property
    def width(self) -> int:
        return self.size[0]

    @width.setter
    def width(self, width: int) -> None:
        self.size = (width, self.height)

    @property
    def height(self) -> int:
        return self.size[1]

    @height.setter
    def height(self, height: int) -> None:
        self.size = (self.width, height)


class SkyMethods:
    @staticmethod
    def studio(which: Literal["general", "product"] = "general") -> Sky:
        """Three soft boxes, or a white tent that shows a product in its own colours."""
        return call("sky_studio", which=which)

    @property
    def which_studio(self) -> Literal["general", "product"] | None:
        """None unless its map is a studio's."""
        return call("sky_which_studio", sky=self)


class InputMapMethods:
    nodes: Sequence[MapNode]
    output: int

    def add(self, node: MapNode) -> int:
        """Appends a node, makes it the output, and returns its index."""
        self.nodes = [*self.nodes, node]
        self.output = len(self.nodes) - 1
        return self.output

    def add_constant(self, value: Vector | float) -> int:
        """The same for a constant."""
        return self.add(call("checked_member", record="InputMap", member="nodes", value=[{"value": value}])[0])


class ProgressMethods:
    done: int
    total: int

    @property
    def fraction(self) -> float:
        """From 0 to 1."""
        return self.done / self.total if self.total else 0.0
