#!/usr/bin/env python3
"""Renders the same scenes with Angara and with Mitsuba 3, and prints how they compare as a Markdown table.

    python3 -m venv /tmp/mitsuba && /tmp/mitsuba/bin/pip install mitsuba numpy
    /tmp/mitsuba/bin/python tools/compare_mitsuba.py build/angara

The exit status is 1 if a scene differs by more than its noise and what its model allows.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

mi: Any = import_module("mitsuba")
mi.set_variant("scalar_rgb")

Item = dict[str, Any]
Array = npt.NDArray[np.float64]

SIZE, BLOCK = 48, 8
EYE, TARGET, FOV = [0, 1.6, 3.2], [0, 0.4, 0], 28
BOUNCES = 256
# The spread between renders with different seeds measures the noise, whatever the sampler.
SEEDS = 8
# With 7 degrees of freedom, one block in 600 strays this many standard errors by chance.
OUTLIER = 5


def rgb(value: float | Sequence[float]) -> Item:
    return {"type": "rgb", "value": value}


@dataclass
class Material:
    angara: Item
    mitsuba: Item


def matte(color: float | Sequence[float]) -> Material:
    return Material({"base_color": color, "specular": 0}, {"bsdf": {"type": "diffuse", "reflectance": rgb(color)}})


def metal(roughness: float) -> Material:
    """White, since Schlick's Fresnel term and the exact one agree only there."""
    bsdf = {"type": "roughconductor", "material": "none", "distribution": "ggx", "alpha": roughness**2}
    return Material({"base_color": 1, "metallic": 1, "roughness": roughness}, {"bsdf": bsdf})


def glass(roughness: float) -> Material:
    rough = {"type": "roughdielectric", "distribution": "ggx", "alpha": roughness**2}
    bsdf = {"int_ior": 1.5, "ext_ior": 1.0} | (rough if roughness else {"type": "dielectric"})
    return Material({"base_color": 1, "transmission": 1, "roughness": roughness, "interior": {}}, {"bsdf": bsdf})


def filled(surface: Material, absorption: Sequence[float], scattering: float, anisotropy: float) -> Material:
    extinction = np.add(absorption, scattering)
    medium = {
        "type": "homogeneous",
        "sigma_t": rgb((extinction / extinction.max()).tolist()),
        "scale": float(extinction.max()),
        "albedo": rgb((scattering / extinction).tolist()),
        "phase": {"type": "hg", "g": anisotropy},
    }
    interior = {"absorption": absorption, "scattering": scattering, "anisotropy": anisotropy}
    return Material(surface.angara | {"interior": interior}, surface.mitsuba | {"interior": medium})


NO_SURFACE = Material(glass(0).angara | {"ior": 1}, {"bsdf": {"type": "null"}})


@dataclass
class Scene:
    """The same things, as each renderer describes them."""

    name: str
    # How much brighter Angara may be, because it makes good the light that bounces again between microfacets.
    gain: float = 0
    objects: list[Item] = field(default_factory=list)
    sky: Item = field(default_factory=lambda: {"color": 0})
    mitsuba: list[Item] = field(default_factory=list)

    def ball(self, material: Material) -> "Scene":
        centre = [0, 0.51, 0]
        shape = {"type": "sphere", "radius": 0.5, "segments": 256}
        self.objects.append({"shape": shape, "position": centre, "material": material.angara})
        self.mitsuba.append({"type": "sphere", "center": centre, "radius": 0.5} | material.mitsuba)
        return self

    def box(self, material: Material, centre: Sequence[float], size: Sequence[float]) -> "Scene":
        self.objects.append({"shape": {"type": "box", "size": size}, "position": centre, "material": material.angara})
        to_world = mi.ScalarTransform4f().translate(centre).scale([side / 2 for side in size])
        self.mitsuba.append({"type": "cube", "to_world": to_world} | material.mitsuba)
        return self

    def floor(self) -> "Scene":
        return self.box(matte(0.6), [0, -0.05, 0], [6, 0.1, 6])

    def corner(self) -> "Scene":
        """A floor and two coloured walls under a glowing panel."""
        self.floor().box(matte([0.7, 0.2, 0.1]), [-0.9, 1, 0], [0.1, 2, 3])
        self.box(matte([0.2, 0.5, 0.7]), [0, 1, -1], [4, 2, 0.1])
        return self.box(glow([3, 3, 3]), [0.6, 2.2, 0.6], [2, 0.01, 2])

    def sky_map(self, file: Path) -> "Scene":
        self.sky = {"map": str(file)}
        # Mitsuba has +Z in the centre of the map.
        to_world = mi.ScalarTransform4f().rotate([0, 1, 0], 90)
        self.mitsuba.append({"type": "envmap", "filename": str(file.with_stem("corners")), "to_world": to_world})
        return self

    def many_lights(self) -> "Scene":
        random = np.random.default_rng(1)
        for i in range(256):
            place, color = random.uniform([-3, 1.5, -3], [3, 2.5, 3]).tolist(), random.uniform(size=3) ** 2
            if i % 2:
                self.box(glow((30 * color).tolist()), place, [0.1, 0.1, 0.1])
            else:
                self.objects.append({"light": {"type": "point", "color": (0.3 * color).tolist()}, "position": place})
                self.mitsuba.append({"type": "point", "position": place, "intensity": rgb((0.3 * color).tolist())})
        return self


def glow(radiance: Sequence[float]) -> Material:
    black = matte(0)
    emitter = {"type": "area", "radiance": rgb(radiance)}
    return Material(black.angara | {"emission": radiance}, black.mitsuba | {"emitter": emitter})


def lost_light(material: Material) -> float:
    """The factor, less 1, that the darkest part of Mitsuba's ball lacks to disappear under a uniform sky."""
    film = {"type": "hdrfilm", "width": 8, "height": 8, "rfilter": {"type": "box"}}
    furnace = {
        "type": "scene",
        "integrator": {"type": "path"},
        "sky": {"type": "constant"},
        "ball": {"type": "sphere"} | material.mitsuba,
        "sensor": {"type": "orthographic", "to_world": mi.ScalarTransform4f().translate([0, 0, -5]), "film": film},
    }
    return float(1 / np.array(mi.render(mi.load_dict(furnace), spp=1024)).min() - 1)


def write_sky(file: Path) -> None:
    """A gradient and a low, warm sun. Mitsuba puts its first and last rows on the poles, so it gets its own samples."""
    rows = 256
    for name, v in ((file.stem, (np.arange(rows) + 0.5) / rows), ("corners", np.linspace(0, 1, rows))):
        phi, theta = np.meshgrid(2 * np.pi * ((np.arange(2 * rows) + 0.5) / (2 * rows) - 0.5), np.pi * v)
        direction = np.stack([np.sin(theta) * np.cos(phi), np.cos(theta), np.sin(theta) * np.sin(phi)], axis=-1)
        sun = np.exp(200 * (direction @ np.array([0.8, 0.48, 0.36]) - 1))[..., None]
        radiance = 0.3 + 0.25 * direction + sun * np.array([100, 80, 50])
        mi.Bitmap(radiance.astype(np.float32)).write(str(file.with_stem(name)))


def scenes(folder: Path) -> list[Scene]:
    sky = folder / "sky.exr"
    write_sky(sky)
    smoke = filled(NO_SURFACE, absorption=[0.1, 0.5, 1.5], scattering=4, anisotropy=0.5)
    juice = filled(glass(0), absorption=[0.1, 0.5, 1.5], scattering=3, anisotropy=-0.2)
    return [
        Scene("diffuse").corner().ball(matte(0.8)),
        Scene("sky map").floor().ball(matte(0.8)).sky_map(sky),
        Scene("256 lights").floor().ball(matte(0.8)).many_lights(),
        Scene("smoke").corner().ball(smoke),
        Scene("medium in glass").corner().ball(juice),
        Scene("smooth glass").corner().ball(glass(0)),
        Scene("metal, roughness 0.15").corner().ball(metal(0.15)),
        Scene("metal, roughness 0.5", lost_light(metal(0.5))).corner().ball(metal(0.5)),
        Scene("glass, roughness 0.15").corner().ball(glass(0.15)),
        Scene("glass, roughness 0.5", lost_light(glass(0.5))).corner().ball(glass(0.5)),
    ]


def render_angara(scene: Scene, program: str, folder: Path, spp: int) -> Array:
    camera = {"camera": {"fov": FOV}, "position": EYE, "look_at": TARGET}
    file, output = folder / "scene.json", folder / "out.exr"
    file.write_text(json.dumps({"version": 1, "sky": scene.sky, "objects": [camera, *scene.objects]}))
    options = f"--size {SIZE}x{SIZE} --spp {spp} --max-bounces {BOUNCES} --filter box --quiet".split()
    images = []
    for seed in range(SEEDS):
        subprocess.run([program, "render", str(file), "-o", str(output), "--seed", str(seed), *options], check=True)
        images.append(np.array(mi.Bitmap(str(output)))[..., :3])
    return np.array(images, dtype=np.float64)


def render_mitsuba(scene: Scene, spp: int) -> Array:
    has_medium = any("interior" in item for item in scene.mitsuba)
    description = {
        "type": "scene",
        "integrator": {"type": "volpath" if has_medium else "path", "max_depth": BOUNCES + 2},
        "sensor": {
            "type": "perspective",
            "fov": FOV,
            "to_world": mi.ScalarTransform4f().look_at(EYE, TARGET, [0, 1, 0]),
            "film": {"type": "hdrfilm", "width": SIZE, "height": SIZE, "rfilter": {"type": "box"}},
        },
    }
    loaded = mi.load_dict(description | {f"item{i}": item for i, item in enumerate(scene.mitsuba)})
    return np.array([np.array(mi.render(loaded, seed=seed, spp=spp)) for seed in range(SEEDS)], dtype=np.float64)


def difference(ours: Array, theirs: Array) -> tuple[Array, Array]:
    """Relative to Mitsuba, with its standard error. The first axis runs over the seeds."""
    error = np.sqrt((ours.var(axis=0, ddof=1) + theirs.var(axis=0, ddof=1)) / SEEDS)
    return ours.mean(axis=0) / theirs.mean(axis=0) - 1, error / theirs.mean(axis=0)


def blocks(images: Array) -> Array:
    return np.asarray(images.reshape(SEEDS, SIZE // BLOCK, BLOCK, SIZE // BLOCK, BLOCK, 3).mean(axis=(2, 4)))


def report(scene: Scene, ours: Array, theirs: Array) -> bool:
    """Prints the scene's row, and returns whether it passes."""
    mean, mean_error = difference(ours.mean(axis=(1, 2, 3)), theirs.mean(axis=(1, 2, 3)))
    lit = blocks(ours + theirs).any(axis=0)
    block, error = difference(blocks(ours)[:, lit], blocks(theirs)[:, lit])

    def within(gain: float) -> bool:
        ranges = ((mean, 4 * mean_error), (block, OUTLIER * error))
        return all(np.all((value > -noise) & (value < gain + noise)) for value, noise in ranges)

    explained = f"within the {scene.gain:.0%} that Mitsuba lacks"
    verdict = "within noise" if within(0) else explained if within(scene.gain) else "FAILS"
    worst = np.argmax(abs(block / error))
    print(
        f"| {scene.name} | {mean:+.2%} ± {mean_error:.2%} | {np.sqrt(np.mean((block / error) ** 2)):.2f} "
        f"| {block[worst]:+.1%} ± {error[worst]:.1%} | {verdict} |",
        flush=True,
    )
    return verdict != "FAILS"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", help="the angara executable")
    parser.add_argument("--spp", type=int, default=32, help=f"samples a pixel for each of {SEEDS} seeds (32)")
    parser.add_argument("--only", default="", help="only the scenes whose names match this regular expression")
    parser.add_argument("--images", type=Path, help="a folder for each pair of pictures, Angara's on the left")
    arguments = parser.parse_args()

    print("| Scene | Mean | Blocks, RMS in standard errors | Most significant block | Verdict |\n|---|---|---|---|---|")
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        for scene in scenes(Path(folder)):
            if not re.search(arguments.only, scene.name):
                continue
            ours = render_angara(scene, arguments.program, Path(folder), arguments.spp)
            theirs = render_mitsuba(scene, arguments.spp)
            passed &= report(scene, ours, theirs)
            if arguments.images:
                arguments.images.mkdir(parents=True, exist_ok=True)
                pair = np.hstack([ours.mean(axis=0), theirs.mean(axis=0)]).astype(np.float32)
                mi.Bitmap(pair).write(str(arguments.images / f"{scene.name}.exr"))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
