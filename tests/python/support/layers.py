"""Renders scene files with AOVs, and reads their channels by name."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from harness import Pixels
from studio import WHITE, Item, SceneTest, ball, glass, lamp, node, slab, smoke, sun, wall


def named(name: str, item: Item) -> Item:
    return item | {"name": name}


def busy_scene() -> list[Item]:
    """Every lobe, kind of light and way to scatter, with three light groups."""
    checks = node("lerp", a=0.2, b=0.8, t=node("uv"))
    balls: list[Item] = [
        glass(1.5, scattering=2),
        {"metallic": 1, "roughness": 0.3},
        {"base_color": checks, "roughness": 0, "clearcoat": 1},
        {"subsurface": 1, "subsurface_radius": 0.1},
        {"diffuse_transmission": 0.5, "opacity": 0.7},
        {"emission": [3, 2, 1], "light_group": "glow"},
    ]
    return [
        {"camera": {"fov": 50}, "position": [0, 0, 4]},
        wall(WHITE | {"base_color": 0.6}, 3, (0, 0, -0.5)),
        slab(smoke(scattering=0.5), 1, 1.2, 1),
        *(ball(m, 0.4, 12) | {"position": [i % 3 - 1, i // 3 - 0.5, 0]} for i, m in enumerate(balls)),
        lamp("sphere", (1, 1.2, 1), radius=0.2, visible=True, light_group="key.1"),
        sun((-1, 1, 2), angle=10),
    ]


class LayerTest(SceneTest):
    def layers(self, aovs: str, objects: Sequence[Item], options: str = "", **scene: Any) -> dict[str, Pixels]:
        """Keeps the channels in `channels` too."""
        small: dict[str, Any] = {"size": 8, "spp": 16, "bounces": 8}
        self.shoot(objects, options=f"--aov {aovs} {options}" if aovs else options, **(small | scene))
        pixels = self.pixels("out.exr")
        self.channels = {name: pixels[..., i] for i, name in enumerate(self.spec("out.exr").channelnames)}
        return self.channels

    def layer(self, name: str, components: str = "RGB") -> Pixels:
        return np.stack([self.channels[f"{name}.{c}" if name else c] for c in components], axis=-1)

    def header_json(self, attribute: str) -> Any:
        return json.loads(self.spec("out.exr").getattribute(attribute))

    def names_in(self, aov: str) -> Any:
        """Each pixel's name by the header's map; empty for the background."""
        names = self.header_json(f"angara.{aov}") | {"0": ""}
        return np.vectorize(lambda value: names[str(int(value))])(self.channels[f"{aov}.id"])
