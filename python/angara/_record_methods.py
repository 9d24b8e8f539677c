"""The methods of the few generated classes that have any."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from ._native import call

if TYPE_CHECKING:
    from ._records import MapNode, Sky
    from ._types import Vector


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
