"""Clear glass shows the background and the shadow behind it, and stays opaque in alpha unless that is asked for."""

import numpy as np
import numpy.typing as npt
from harness import Pixels
from studio import WHITE_SKY, Array, Item, SceneTest, glass, parallel_camera, slab, sun, unlit, wall

IOR = 1.5
# What two surfaces let straight through, head on. Light that bounces between them counts as reflected.
THROUGH = (1 - ((IOR - 1) / (IOR + 1)) ** 2) ** 2
PANE = slab(glass(IOR), 1, 1.1)


def linear(encoded: npt.ArrayLike) -> Array:
    values = np.asarray(encoded, dtype=np.float64)
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


class SeeThrough(SceneTest):
    def picture(self, objects: list[Item], options: str, name: str = "out.png", size: int = 4, **scene: Item) -> Pixels:
        self.write_scene([parallel_camera(), *objects], **scene)
        self.angara(f"render scene.json --size {size}x{size} --spp 512 --filter box --tonemap srgb {options} -o {name}")
        return self.pixels(name)

    def test_the_background_replaces_the_sky_behind_a_pane(self) -> None:
        pixels = self.picture([PANE], "--background 1,0.5,0", sky={"color": [0, 0, 1]})
        self.assert_close(linear(pixels).mean(axis=(0, 1)), [THROUGH, THROUGH * float(linear(0.5)), 1 - THROUGH], 0.01)

    def test_coloured_glass_tints_the_background(self) -> None:
        absorption = np.array([0, 5, 20])
        pixels = self.picture([slab(glass(IOR, absorption=absorption.tolist()), 1, 1.1)], "--background white")
        self.assert_close(linear(pixels).mean(axis=(0, 1)), THROUGH * np.exp(-0.1 * absorption), 0.015)

    def test_frosted_glass_and_what_stands_behind_glass_stay_opaque(self) -> None:
        for objects in ([slab(glass(IOR) | {"roughness": 0.4}, 1, 1.1)], [PANE, wall(unlit(0.5), 9)]):
            with self.subTest(objects):
                pixels = self.picture(objects, "--transparent-glass", "out.exr", sky=WHITE_SKY)
                self.assert_close(pixels[..., 3], 1, 0.01)

    def test_only_transparent_glass_changes_an_exr(self) -> None:
        opaque = self.picture([PANE], "--transparent", "out.exr", sky=WHITE_SKY)
        self.assertEqual(self.spec("out.exr").channelnames, ("R", "G", "B", "A"))
        self.assert_close(opaque.mean(axis=(0, 1)), 1, 0.01)
        self.assert_same_bits(self.picture([PANE], "--background black", "out.exr", sky=WHITE_SKY), opaque)
        clear = self.picture([PANE], "--transparent-glass", "out.exr", sky=WHITE_SKY)
        self.assert_close(clear.mean(axis=(0, 1)), 1 - THROUGH, 0.01)

    def test_a_shadow_shows_through_glass_as_it_does_beside_it(self) -> None:
        # The pane covers the left half. A board outside the view shades the upper half from a sun above.
        pane = slab(glass(IOR), 4, 4.1, 2) | {"position": [-1, 0, 4.05]}
        scene = [pane, wall({"shadow_catcher": True}, 9), wall(unlit(0), [9, 2], (0, 3, 1)), sun((0, 2, 1))]
        for strength in (1, 0.5):
            with self.subTest(strength):
                alpha = self.picture(scene, f"--transparent-glass --shadow-strength {strength}", "out.exr")[..., 3]
                quarters = alpha.reshape(2, 2, 2, 2).mean(axis=(1, 3))
                self.assert_close(quarters, 1 - np.outer([1 - strength, 1], [THROUGH, 1]), 0.02)

    def test_merge_gives_the_files_of_a_render_with_its_options(self) -> None:
        choices = "--transparent", "--transparent-glass", "--background 0.2,0.6,0.4"
        for number, options in enumerate(choices):
            self.picture([PANE], f"{options} --checkpoint {number}.film", f"{number}.png", sky=WHITE_SKY)
        self.assertEqual(len({self.pixels(f"{number}.png").tobytes() for number in range(3)}), 3)
        for recorded, asked in np.ndindex(3, 3):
            with self.subTest(recorded=choices[recorded], asked=choices[asked]):
                self.angara(f"merge {recorded}.film {choices[asked] if asked != recorded else ''} -o merged.png")
                self.assert_same_bits(self.pixels("merged.png"), self.pixels(f"{asked}.png"))

    def test_a_dataset_has_transparent_glass_and_whole_masks(self) -> None:
        self.write_scene([PANE], sky=WHITE_SKY)
        view = "--views 1 --elevation 0:0 --azimuth 0:0 --distance 5 --fov 5 --size 4x4 --spp 512"
        for extension in ("png", "exr"):
            with self.subTest(extension):
                self.angara(f"dataset scene.json {view} --transparent-glass --format {extension} -o set")
                self.assert_close(self.pixels(f"set/images/000000.{extension}")[..., 3].mean(), 1 - THROUGH, 0.015)
                self.assertGreater(self.pixels("set/masks/000000.png").min(), 0)
