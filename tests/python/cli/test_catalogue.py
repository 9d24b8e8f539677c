"""Products on white: the product studio, framing, the shadow, and a turntable before a backdrop."""

import json
from typing import Any

import numpy as np
import numpy.typing as npt
from harness import Pixels, ProgramTest

ON_WHITE = "--ground shadow --background white"
BRANDS = ("e4002b", "0057b8", "00a651", "ffcd00", "ff6900", "4b0082", "14213d", "333333", "808080", "f7c6d9", "000000")
BRANDS += ("ff0000", "ffffff")


def linear(encoded: npt.ArrayLike) -> npt.NDArray[np.float64]:
    values = np.asarray(encoded, dtype=np.float64)
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def lab(encoded: npt.ArrayLike) -> tuple[float, float, float]:
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    xyz = to_xyz @ linear(encoded) / to_xyz.sum(axis=1)
    x, y, z = np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * (29 / 6) ** 2 / 3 + 4 / 29)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def ciede2000(first: tuple[float, float, float], second: tuple[float, float, float]) -> float:
    """Between two CIELAB colours."""
    lightness, a, b = np.array([first, second]).T

    def saturation(chroma: float) -> float:
        return float(np.sqrt(chroma**7 / (chroma**7 + 25**7)))

    a = a * (1.5 - 0.5 * saturation(np.hypot(a, b).mean()))
    chroma, hues = np.hypot(a, b), np.unwrap(np.arctan2(b, a))
    hue, mean, from_grey = hues.mean() % (2 * np.pi), chroma.mean(), (lightness.mean() - 50) ** 2
    weights = np.array([-0.17, 0.24, 0.32, -0.2]) @ np.cos(hue * np.arange(1, 5) + np.radians([-30, 0, 6, -63]))
    d_lightness = np.diff(lightness)[0] / (1 + 0.015 * from_grey / np.sqrt(20 + from_grey))
    d_chroma = np.diff(chroma)[0] / (1 + 0.045 * mean)
    d_hue = 2 * np.sqrt(chroma.prod()) * np.sin(np.diff(hues)[0] / 2) / (1 + 0.015 * mean * (1 + weights))
    rotation = -2 * saturation(mean) * np.sin(np.radians(60) * np.exp(-(((np.degrees(hue) - 275) / 25) ** 2)))
    return float(np.sqrt(d_lightness**2 + d_chroma**2 + d_hue**2 + rotation * d_chroma * d_hue))


def border(picture: Pixels) -> Pixels:
    return np.concatenate([picture[[0, -1]].reshape(-1), picture[:, [0, -1]].reshape(-1)])


def shape(kind: str, material: Any = None, **placement: Any) -> dict[str, Any]:
    size = {"size": placement.pop("size")} if "size" in placement else {}
    return {"shape": {"type": kind} | size, "material": material or {"roughness": 0.4}} | placement


class Catalogue(ProgramTest):
    def shoot(self, objects: list[Any], options: str, output: str = "out.png") -> Pixels:
        (self.folder / "scene.json").write_text(json.dumps({"version": 1, "objects": objects}))
        self.angara(f"render scene.json -o {output} {options}")
        return self.pixels(output)


class Colours(Catalogue):
    def test_the_colour_difference_is_that_of_sharmas_test_data(self) -> None:
        self.assert_close(ciede2000((50, 2.6772, -79.7751), (50, 0, -82.7485)), 2.0425)
        self.assert_close(ciede2000((50, 2.5, 0), (73, 25, -18)), 27.1492)

    def test_a_brand_colour_that_faces_the_camera_is_true_from_any_side(self) -> None:
        finishes: list[Any] = [{"roughness": 0.2}, {"roughness": 0.5}, {"roughness": 1}, {"specular": 0}]
        for index, name in enumerate(BRANDS):
            wanted = np.array(list(bytes.fromhex(name))) / 255
            for finish in finishes:
                azimuth = 67 * index
                paint = {"base_color": linear(wanted).tolist()} | finish
                box = shape("box", paint, size=[1, 1, 0.4], rotation=[0, azimuth, 0])
                view = f"--azimuth {azimuth} --elevation {20 * (index % 2)} --size 16x16 --spp 256"
                shown = self.shoot([box], f"{ON_WHITE} {view}")[6:10, 6:10].mean(axis=(0, 1))
                with self.subTest(name, finish=finish):
                    self.assertLess(ciede2000(lab(shown), lab(wanted)), 3)

    def test_white_reads_as_white_and_stands_out_from_the_page(self) -> None:
        for finish in ({"roughness": 0.4}, {"specular": 0}):
            ball = shape("sphere", {"base_color": 0.95} | finish)
            picture = self.shoot([ball], f"{ON_WHITE} --size 48x48 --spp 64 -o out.exr")
            covered = self.pixels("out.exr")[..., 0] > 0.3
            self.assertGreater(picture[18:26, 20:28].mean(), 235 / 255)
            self.assertLess(np.percentile(picture[covered], 90), 253 / 255)

    def test_the_product_studio_is_chosen_only_for_want_of_a_sky(self) -> None:
        job = "--ground shadow --size 16x16 --spp 4"
        chosen = self.shoot([shape("box")], job, "out.exr")
        self.assert_same_bits(self.shoot([shape("box")], f"{job} --env product", "out.exr"), chosen)
        dark = self.shoot([shape("box")], f"{job} --env 0.01,0.01,0.01", "out.exr")
        self.assertGreater(chosen[8, 8, 0], 0.2)
        self.assertLess(dark[..., :3].max(), 0.02)


class Shadow(Catalogue):
    def test_it_ends_within_the_frame_by_itself(self) -> None:
        for product in (shape("sphere"), shape("box", size=[2, 0.5, 1]), shape("box", size=[0.2, 1, 0.2])):
            with self.subTest(product):
                picture = self.shoot([product], f"{ON_WHITE} --size 64x64 --spp 32 -o out.exr")
                caught = self.pixels("out.exr")[..., 4]
                self.assertGreater(caught.max(), 0.3)
                self.assertLess(border(caught).max(), 0.02)
                self.assert_close(border(picture), 1, 0)
                bare = self.pixels("out.exr")[..., 3] == caught
                # Only near the border is it made fainter.
                middle = np.pad(bare[12:-12, 16:-16], ((12, 12), (16, 16)))
                self.assert_close(picture[middle, 0], 1 - caught[middle], 0.04)

    def test_under_other_light_the_contact_stays_and_a_crop_matches(self) -> None:
        job = f"{ON_WHITE} --env studio --size 64x48 --spp 32"
        picture = self.shoot([shape("sphere")], f"{job} -o out.exr")
        layers = self.pixels("out.exr")
        self.assertLess(picture[layers[..., 3] == layers[..., 4], 0].min(), 0.65)
        self.assert_close(border(picture), 1, 0)
        self.assert_same_bits(self.shoot([shape("sphere")], f"{job} --crop 40,30,20,18"), picture[30:, 40:60])

    def test_one_that_runs_out_of_the_frame_fades_towards_the_border(self) -> None:
        sun = {"light": {"type": "sun", "intensity": 3}, "position": [-3, 1, 1], "look_at": [0, 0, 0]}
        picture = self.shoot(
            [shape("box"), sun], f"{ON_WHITE} --azimuth 0 --elevation 60 --size 96x48 --spp 8 -o out.exr"
        )
        self.assertGreater(border(self.pixels("out.exr")[..., 4]).max(), 0.9)
        self.assert_close(border(picture), 1, 0)
        darkest = picture[:, [78, 86, 91], 0].min(axis=0)
        self.assertLess(darkest[0], 0.7)
        self.assertTrue((np.diff(darkest) > 0.05).all(), darkest)

    def test_its_strength_scales_it_and_leaves_the_product(self) -> None:
        job = f"{ON_WHITE} --size 32x32 --spp 16 -o out.exr --checkpoint out.film"
        full = self.shoot([shape("sphere")], job)
        layers = self.pixels("out.exr")
        bare, solid = layers[..., 3] == layers[..., 4], (layers[..., 3] == 1) & (layers[..., 4] == 0)
        self.angara("merge out.film -o half.png --shadow-strength 0.5")
        (self.folder / "out.film").unlink()
        none = self.shoot([shape("sphere")], f"{job} --shadow-strength 0")
        self.assert_close(none[bare], 1, 0)
        self.assert_close(none[solid], full[solid], 0)
        self.assert_close(1 - self.pixels("half.png")[bare], 0.5 * (1 - full[bare]), 0.02)


class Framing(Catalogue):
    def test_a_margin_is_the_share_that_stays_free_on_each_side(self) -> None:
        for margin, width in (("0", 40), ("0.1", 32), ("25%", 20)):
            job = f"--azimuth 0 --elevation 0 --margin {margin} --transparent --filter box --size 40x40 --spp 16"
            alpha = self.shoot([shape("box", size=[2, 1, 0.01])], job, "out.exr")[..., 3]
            self.assert_close(alpha[20].sum(), width, 0.2)

    def test_an_azimuth_goes_from_z_towards_x_and_replaces_the_files_camera(self) -> None:
        objects = [shape("box"), {"camera": {}, "position": [0, 9, 0]}]
        for azimuth, normal in ((0, (0, 0, 1)), (90, (1, 0, 0)), (-180, (0, 0, -1))):
            self.shoot(objects, f"--azimuth {azimuth} --aov normal --size 9x9 --spp 1", "out.exr")
            names = self.spec("out.exr").channelnames
            self.assert_close([self.pixels("out.exr")[4, 4, names.index(f"normal.{axis}")] for axis in "XYZ"], normal)

    def test_bad_values_are_refused(self) -> None:
        for bad in ("--margin 0.5", "--margin -1%", "--margin wide", "--azimuth nan", "--shadow-strength -1"):
            self.assertIn(bad.split()[0], self.angara(f"render a.json -o a.png {bad}", 2).stderr)
        self.angara("render a.json -o a.png --azimuth 3 --look-from 1,1,1", 2)


class Backdrop(Catalogue):
    @staticmethod
    def arrangement(angle: float) -> list[Any]:
        product = shape("box", {"base_color": [0.8, 0.1, 0.1]}, size=[1, 0.4, 0.2], rotation=[0, angle, 0], name="item")
        return [
            {"name": "table", "position": [0.5, 0, 0], "rotation": [0, 30, 0], "scale": 2, "children": [product]},
            shape("box", size=[6, 3, 0.1], position=[0, 0, -2], name="wall"),
            {"light": {"type": "point", "intensity": 30}, "position": [2, 2, 3]},
            {"camera": {}, "position": [0, 1, 5], "look_at": [0, 0, 0]},
        ]

    def test_the_named_object_turns_and_all_else_stays(self) -> None:
        job = "--size 24x16 --spp 128 --max-bounces 0"
        wanted = self.shoot(self.arrangement(90), job, "out.exr")
        self.assertGreater(np.abs(self.shoot(self.arrangement(0), job, "out.exr") - wanted).max(), 0.2)
        for name in ("item", "/table/item", "item --turn table"):
            turned = self.shoot(self.arrangement(0), f"{job} --turntable 4 --frames 1 --turn {name}", "out.exr")
            self.assert_close(turned, wanted, 0.04)

    def test_a_name_that_is_no_object_is_refused(self) -> None:
        self.shoot(self.arrangement(0), "--size 2x2 --spp 1")
        self.assertIn('"shoe"', self.angara("render scene.json --turntable 2 --turn shoe -o #.png", 2).stderr)
        self.assertIn("--turntable", self.angara("render scene.json --turn item -o a.png", 2).stderr)
