"""Runs every kernel in Oclgrind, which reports accesses out of bounds, data races and misuse of the API."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
from harness import PROGRAM, TIMEOUT
from ies_files import ies_text
from odd import SQUARE, OddTest
from studio import WHITE, Item, ball, glass, lamp, node, parallel_camera, smoke, sun, wall

KERNELS = Path(__file__).parents[3] / "kernels"
TRAINING_TEST = Path(os.environ["ANGARA_BUILD_DIR"]).resolve() / "tests/unit/render/test_training"
CAMERA = parallel_camera(1.5)


def bead(material: Item, x: float) -> Item:
    return ball(material, 0.5, 6) | {"position": [x, 0, 0.6]}


class Oclgrind(OddTest):
    def run_clean(self, *command: str) -> str:
        """Returns the standard output."""
        report = self.folder / "oclgrind.log"
        tool = ["oclgrind", "--check-api", "--data-races", "--num-threads", "1", "--log", str(report)]
        run = subprocess.run([*tool, *command], cwd=self.folder, capture_output=True, text=True, timeout=TIMEOUT)
        if errors := report.read_text():
            self.fail(errors[:4000])
        self.assertEqual(run.returncode, 0, run.stdout[-2000:] + run.stderr)
        return run.stdout

    def simulate(self, objects: list[Item], options: str, **scene: object) -> set[str]:
        """Returns the kernels that ran."""
        self.write_scene(objects, **scene)
        self.run_clean(PROGRAM, *f"render scene.json -o out.exr --device all --stats stats.json {options}".split())
        self.assertTrue(np.isfinite(self.pixels("out.exr")).all())
        self.assertGreater(self.pixels("out.exr")[..., :3].max(), 0)
        (worker,) = self.json("stats.json")["workers"]
        self.assertIn("Oclgrind", worker["device"])
        return {kernel for entry in worker["queue"] for kernel in entry["kernels"]}

    def plain_scene(self) -> list[Item]:
        """Every texel format and wrap mode, UVs far outside, cut-outs, instances, glass and each plain light."""
        texels = np.random.default_rng(1).uniform(0.3, 1, (17, 19, 3))
        (self.folder / "grey.pgm").write_bytes(b"P5 3 1 255 \x80\xc0\xff")
        (self.folder / "deep.ppm").write_bytes(b"P6 1 1 65535 \x80\x80\x80\x80\xff\xff")
        textured = {
            "base_color": {"texture": self.write_image("bytes.png", texels), "wrap": "mirror"},
            "roughness": {"texture": "grey.pgm", "wrap": "clamp", "filter": "nearest"},
            "normal": {"texture": "deep.ppm"},
            "emission": {"texture": self.write_image("floats.exr", texels[:2, :3])},
            "metallic": {"texture": self.write_image("halves.exr", [[0.25, 0.5, 0.125]])},
            "opacity": {"texture": "bytes.png", "offset": 0.3},
        }
        uvs = [(-7, 0), (0, 1), (1, 1), (0, 0), (3e38, -3e38), (1, np.nan)]
        floor = self.model("floor", SQUARE, TEXCOORD_0=uvs, COLOR_0=np.ones((6, 4))) | {"material": textured}
        beads = [bead(glass(1.5, absorption=1) | {"roughness": 0.2}, x) for x in (-0.9, 0.9)]
        return [CAMERA, floor, *beads, sun((0, 1, 1), angle=5), lamp("spot", (0, 1, 2)), lamp("point", (1, 1, 1))]

    def tiled_scene(self) -> list[Item]:
        """UDIM tiles with mip maps, as a colour and a bump, under UVs that leave them."""
        self.write_image("tile.1002.png", np.random.default_rng(1).uniform(0.3, 1, (37, 19, 3)))
        tiles = {"texture": "tile.<UDIM>.png", "uv_scale": 3, "uv_offset": [-0.5, -1]}
        return [CAMERA, wall({"base_color": tiles, "normal": tiles | {"part": "bump"}}), sun((0, 1, 1))]

    def layered_scene(self) -> list[Item]:
        """Layers, graphs, media, and lamps with a size, a texture, a spread and a profile."""
        layers = {
            "clearcoat": 1,
            "sheen_color": 0.5,
            "anisotropy": 0.7,
            "iridescence": 1,
            "roughness": 0.4,
            "hair": 0.3,
        }
        graphs = {"base_color": node("noise"), "normal": node("bump", height=node("checker"))}
        lamps = [lamp(kind, (0, y, 2), visible=True) for kind, y in (("rectangle", 1), ("disc", -1), ("sphere", 2))]
        (self.folder / "lamp.ies").write_text(ies_text(lambda v, h: 1 + h, horizontal=[0, 90]))
        lamps[1]["light"] |= {"texture": self.write_image("lamp.png", [[1, 0.5]]), "spread": 40}
        lamps[2]["light"] |= {"ies": "lamp.ies", "casts_shadows": False}
        wax = {"subsurface": 1, "subsurface_radius": 0.5}
        return [CAMERA, wall(layers | graphs), bead(smoke(scattering=2), -0.4), bead(wax, 0.6), *lamps]

    def procedural_scene(self) -> list[Item]:
        """Graphs that are sorted by material, a mix with a graph on its opacity, and a near plane that cuts a solid."""
        paint = node("principled", base_color=node("voronoi_texture", output="color"))
        veil = node("mix_surface", a=paint, b=node("transparent"), factor=node("noise_texture"))
        frosted = glass(1.5) | {"roughness": 0.6, "base_color": node("color_ramp", factor=node("object_info"))}
        return [parallel_camera(1.5, near_clip=4.3), wall({"surface": veil}), bead(frosted, 0), sun((0, 1, 1))]

    def volume_scene(self) -> list[Item]:
        """A grid that glows, overlapped by a box whose colours differ in their extinction."""
        fire = {"density": 3, "blackbody_intensity": 1, "temperature": 3000}
        wisps = {"color": node("noise"), "absorption_color": [0, 0.5, 1], "resolution": 9}
        grids = {"type": "volume", "file": str(KERNELS.parent / "scenes/regression/puff.vdb")}
        volumes = [{"shape": grids, "material": {"volume": fire}}]
        volumes.append({"shape": {"type": "volume", "size": 2}, "material": {"volume": wisps}})
        return [CAMERA, wall(WHITE), *volumes, sun((0, 1, 1))]

    def test_every_kernel_runs_clean(self) -> None:
        sky = {"map": self.write_image("sky.exr", [[0, 1, 9], [1, 0, 0]])}
        catcher = bead(WHITE | {"shadow_catcher": True}, 0)
        sheet = wall({"transmission": 1, "roughness": 0}, 1, (0, 0, 1.5))
        clear_glass = [CAMERA, wall(WHITE), bead(glass(1.5), 0), sheet, sun((0, 1, 1), angle=1)]
        runs = [
            (clear_glass, "--size 3x2 --spp 2 --max-bounces 3", None),
            (self.plain_scene(), "--size 6x4 --spp 2 --max-bounces 3", None),
            (self.tiled_scene(), "--size 4x4 --spp 1 --max-bounces 1 --mip-maps", None),
            (self.layered_scene(), "--size 5x3 --spp 2 --max-bounces 2", {"scattering": 0.05}),
            (self.layered_scene(), "--size 2x2 --spp 2 --max-bounces 1 --aov all --denoise", None),
            (self.procedural_scene(), "--size 4x3 --spp 2 --max-bounces 2", None),
            (self.volume_scene(), "--size 2x2 --spp 2 --max-bounces 2 --aov depth,albedo --denoise", None),
            ([*self.plain_scene(), catcher], "--size 3x2 --spp 1 --max-bounces 1 --transparent", None),
        ]
        # The program itself trains on a million paths at the least.
        ran = set(re.findall(r"kernel '(\w+)'", self.run_clean("--inst-counts", str(TRAINING_TEST))))
        for objects, options, fog in runs:
            with self.subTest(options):
                ran |= self.simulate(objects, options, sky=sky, **({"fog": fog} if fog else {}))
        sources = "\n".join(path.read_text() for path in KERNELS.rglob("*.cl"))
        self.assertEqual(set(re.findall(r"(?m)^\w*KERNEL\((\w+)\)", sources)) - ran, set())

    def test_so_do_curves_points_and_moving_vertices(self) -> None:
        line = [[-1, -1, 0], [0, 0.5, 0], [1, -1, 0]]
        keys = [{"time": t, "positions": [[x, y + t, z] for x, y, z in line]} for t in (0, 1)]
        strand = {"type": "curves", "positions": line, "radii": 0.4, "colors": [0.5], "uvs": [[0, 1]]}
        sheet = {"type": "mesh", "positions": line, "triangles": [[0, 2, 1]], "normals": [[0, 0, 1]] * 3}
        objects: list[Item] = [
            parallel_camera(),
            {"shape": strand, "material": {"hair": 1, "hair_melanin": node("attribute", name="curve_intercept")}},
            {"shape": {"type": "points", "positions": line, "radii": 0.6}, "keys": keys},
            {"shape": sheet, "keys": keys},
        ]
        pose = {"time": 0.5, "shutter": 1, "fps": 2}
        self.simulate(objects, "--size 4x4 --spp 1 --max-bounces 2 --aov motion", sky={"color": 1}, pose=pose)

    def test_so_does_a_round_of_adaptive_sampling_that_lists_its_pixels(self) -> None:
        # Only the pixels at the left end see the wall's edge, and have noise.
        objects = [parallel_camera(1), wall({"emission": 9}, (4, 1), at=(-6, 0.4, 0))]
        self.simulate(objects, "--size 12x1 --spp 32 --max-bounces 0 --noise-threshold 0.07 --filter box")
        self.assertLess(self.json("stats.json")["samples"], 12 * self.json("stats.json")["samples_per_pixel"])
