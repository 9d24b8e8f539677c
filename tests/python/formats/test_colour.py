"""Colour spaces of EXR files, 16 bits and OpenColorIO, through the command line."""

import json
import shutil
import subprocess
import unittest

import numpy as np
import OpenImageIO as oiio
from harness import PROGRAM, TIMEOUT, Gltf
from tiles import HAS_MODULE, NO_MODULE, TileTest, linear

# From Rec. 709, as in the ACES reference config.
TO_AP1 = np.array([[0.613097, 0.339523, 0.047379], [0.070194, 0.916354, 0.013452], [0.020616, 0.109570, 0.869815]])
AP1 = (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767)
REC709 = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329)
COLOR = (0.5, 0.2, 0.05)

CONFIG = """ocio_profile_version: 2
roles: {default: raw, scene_linear: SPACE}
displays:
  Monitor:
    - !<View> {name: Gamma, colorspace: gamma}
    - !<View> {name: Film Look, colorspace: film}
  Meter:
    - !<View> {name: Plain, colorspace: SPACE}
looks:
  - !<Look> {name: Dim, process_space: SPACE, transform: !<CDLTransform> {slope: [0.5, 0.5, 0.5]}}
colorspaces:
  - !<ColorSpace> {name: raw, isdata: true}
  - !<ColorSpace> {name: SPACE}
  - !<ColorSpace> {name: gamma, from_scene_reference: !<ExponentTransform> {value: 2, direction: inverse}}
  - !<ColorSpace>
    name: film
    from_scene_reference: !<GroupTransform>
      children:
        - !<BuiltinTransform> {style: UTILITY - ACES-AP1_to_LINEAR-REC709_BFD, direction: inverse}
        - !<BuiltinTransform> {style: ACEScg_to_ACES2065-1}
        - !<BuiltinTransform> {style: ACES-OUTPUT - ACES2065-1_to_CIE-XYZ-D65 - SDR-VIDEO_1.0}
        - !<BuiltinTransform> {style: DISPLAY - CIE-XYZ-D65_to_sRGB}
"""


class ColourTest(TileTest):
    def save_in_acescg(self, name: str, texels: np.ndarray) -> str:
        image = oiio.ImageBuf(np.ascontiguousarray(texels, np.float32))
        image.specmod().attribute("chromaticities", "float[8]", AP1)
        self.assertTrue(image.write(str(self.folder / name)))
        return name

    def layer(self, name: str, prefix: str, components: str = "RGB") -> np.ndarray:
        return self.pixels(name)[..., [self.spec(name).channelindex(prefix + each) for each in components]]


class Reading(ColourTest):
    def test_one_file_is_converted_as_a_colour_and_not_as_data_also_once_packed(self) -> None:
        stored = TO_AP1 @ COLOR
        self.save_in_acescg("map.1001.exr", np.tile(stored, (4, 4, 1)))
        materials = [
            {"base_color": {"texture": "map.1001.exr", "srgb": False}, "roughness": {"texture": "map.1001.exr"}},
            {"base_color": {"texture": "map.<UDIM>.exr"}, "roughness": {"texture": "map.<UDIM>.exr"}},
        ]
        for material in materials:
            objects = [{"shape": {"type": "plane", "size": 20}, "material": material}]
            (self.folder / "a.json").write_text(json.dumps({"version": 1, "objects": objects, "sky": {"color": 1}}))
            self.angara("pack a.json -o a.angara --max-texture-size 2")
            for scene in "a.json", "a.angara":
                self.angara(f"render {scene} -o a.exr --size 2x2 --spp 1 --look-from 0,1,0.1 --aov albedo,roughness")
                self.assert_close(self.layer("a.exr", "albedo."), COLOR)
                self.assert_close(self.layer("a.exr", "roughness.", "Y"), stored[0])

    def test_a_sky_is_converted_and_keeps_its_light_whatever_its_alpha(self) -> None:
        self.write(Gltf().camera().wall(x=(50, 51)))
        self.save_in_acescg("sky.exr", np.tile([*TO_AP1 @ COLOR, 0.25], (4, 8, 1)))
        self.assert_close(self.render("--env sky.exr --strict")[..., :3], COLOR, 1e-3)

    def test_a_checkpoint_notes_the_correction_only_where_a_map_is_now_read_otherwise(self) -> None:
        self.save_in_acescg("wide.exr", np.full((2, 4, 3), 0.5))
        self.save("plain.exr", np.ones((2, 4, 4), np.float32))
        self.save("faint.exr", np.full((2, 4, 4), 0.5, np.float32))
        cases = [
            ("map_Kd wide.exr", "1,1,1", True),
            ("map_Pr wide.exr", "1,1,1", False),
            ("map_Kd faint.exr", "plain.exr", False),
            ("", "wide.exr", True),
            ("", "faint.exr", True),
        ]
        for material, sky, is_corrected in cases:
            self.write_tiles([material])
            self.angara(f"render tiles.obj --env {sky} --size 2x2 --spp 1 --checkpoint a.film")
            self.assertEqual(b"an EXR map is now read" in (self.folder / "a.film").read_bytes(), is_corrected)


class Writing(ColourTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(Gltf().camera().wall(albedo=0.5, emission=COLOR))

    def test_acescg_converts_colours_and_leaves_data_and_other_formats(self) -> None:
        layers = "--aov albedo,emission,normal,depth,cryptomatte --env 0.1,0.2,0.9"
        self.render(f"{layers} -o a.png")
        shutil.move(self.folder / "out.exr", self.folder / "plain.exr")
        self.render(f"{layers} -o b.png --color-space acescg")
        self.assert_close(self.spec("plain.exr")["chromaticities"], REC709)
        self.assert_close(self.spec("out.exr")["chromaticities"], AP1)
        for prefix in "", "albedo.", "emission.":
            self.assert_close(self.layer("out.exr", prefix), self.layer("plain.exr", prefix) @ TO_AP1.T, 1e-5)
        for prefix, components in ("normal.", "XYZ"), ("", "AZ"), ("CryptoObject00.", "RGBA"):
            self.assert_same_bits(
                self.layer("out.exr", prefix, components), self.layer("plain.exr", prefix, components)
            )
        self.assert_same_bits(self.pixels("a.png"), self.pixels("b.png"))
        self.angara("compare out.exr plain.exr")

    def test_sixteen_bits_are_finer_than_eight_and_jpeg_keeps_eight(self) -> None:
        names = ["a.png", "a.tif"] if HAS_MODULE else ["a.png"]
        outputs = "".join(f"-o {name} " for name in names)
        light = self.render(f"{outputs} -o a.jpg --bit-depth 16 --tonemap srgb --env 0,0,0 --aov emission")[..., :3]
        for name in *names, "a.emission.png":
            self.assertEqual(self.spec(name).format, oiio.UINT16)
            self.assert_close(linear(self.pixels(name)), light, 3e-5)
        for name in "a.jpg", "a.emission.jpg":
            self.assert_close(linear(self.pixels(name)), light, 0.01)

    def test_merge_writes_as_the_parts_were_rendered(self) -> None:
        rendered = self.render("--color-space acescg --bit-depth 16 --checkpoint a.film")
        self.angara("merge a.film -o merged.exr -o merged.png")
        self.assert_same_bits(self.pixels("merged.exr"), rendered)
        self.assertEqual(self.spec("merged.png").format, oiio.UINT16)

    def test_an_option_for_a_format_that_is_not_written_gets_a_warning(self) -> None:
        self.assertNotIn("no effect", self.angara(self.render_arguments("--half --checkpoint a.film")).stderr)
        options = ["--color-space acescg", "--half", "--compression piz", "--bit-depth 16"]
        to_jpeg = self.angara(f"merge a.film -o a.jpg {' '.join(options)}").stderr
        for option in options:
            self.assertIn(f"warning: {option.split()[0]} has no effect", to_jpeg)
        self.assertNotIn("no effect", self.angara(f"merge a.film -o a.PNG -o a.exr {' '.join(options)}").stderr)
        to_png = self.render_arguments("--color-space acescg").replace("out.exr", "out.png")
        self.assertIn("warning: --color-space has no effect", self.angara(to_png).stderr)

    def test_bad_values_are_refused(self) -> None:
        for options, message in ("--bit-depth 12", "16"), ("--color-space aces", "acescg, aces2065-1"):
            self.assertIn(message, self.angara(self.render_arguments(options), 2).stderr)


@unittest.skipUnless(HAS_MODULE, NO_MODULE)
class OpenColorIO(ColourTest):
    def setUp(self) -> None:
        super().setUp()
        self.environment.pop("OCIO", None)
        self.write(Gltf().camera().wall(emission=COLOR))
        self.config("a.ocio")

    def config(self, name: str, space: str = "lin_rec709", text: str = CONFIG) -> str:
        (self.folder / name).write_text(text.replace("SPACE", space))
        return name

    def shown(self, options: str) -> np.ndarray:
        self.render(f"-o a.png --bit-depth 16 {options}")
        return self.pixels("a.png")

    def test_the_view_takes_the_place_of_the_tone_mapping(self) -> None:
        self.assert_close(self.shown("--ocio a.ocio --aov emission"), np.sqrt(COLOR))
        self.assert_close(self.pixels("a.emission.png"), np.sqrt(COLOR))
        self.assert_close(self.pixels("out.exr")[..., :3], COLOR)
        self.assert_close(self.shown("--ocio a.ocio --display meter --look Dim --exposure -1"), np.divide(COLOR, 4))

    def test_a_config_that_works_in_acescg_gets_the_picture_in_that_space(self) -> None:
        self.assert_close(self.shown(f"--ocio {self.config('b.ocio', 'ACEScg')} --display Meter"), TO_AP1 @ COLOR)

    def test_an_aces_view_agrees_with_openimageio(self) -> None:
        self.write(Gltf().camera().room(albedo=0.6, emission=(0.02, 0, 0.01)).lamp((0.7, 0.7, -0.8), 2))
        command = [PROGRAM, *self.render_arguments("-o a.png --bit-depth 16 --ocio a.ocio --view").split(), "Film Look"]
        subprocess.run(command, cwd=self.folder, timeout=TIMEOUT, check=True, capture_output=True)
        source, config = oiio.ImageBuf(self.pixels("out.exr")), str(self.folder / "a.ocio")
        expected = oiio.ImageBufAlgo.ociodisplay(source, "Monitor", "Film Look", "lin_rec709", colorconfig=config)
        self.assert_close(self.pixels("a.png"), expected.get_pixels(oiio.FLOAT)[..., :3].clip(0, 1))

    def test_the_background_and_alpha_stay_outside_the_view(self) -> None:
        self.write(Gltf().camera().wall(x=(0, 9), emission=COLOR))
        picture = self.shown("--ocio a.ocio --background 0.25,0.5,1")
        self.assert_close(picture[:, 0], (0.25, 0.5, 1))
        self.assert_close(picture[:, -1], np.sqrt(COLOR))
        self.assert_close(self.shown("--ocio a.ocio --transparent")[:, [0, -1], 3], (0, 1))

    def test_the_variable_alone_changes_nothing(self) -> None:
        usual = self.shown("")
        self.environment["OCIO"] = "absent.ocio"
        self.assert_same_bits(self.shown(""), usual)
        self.environment["OCIO"] = "a.ocio"
        self.assert_close(self.shown("--view Gamma"), np.sqrt(COLOR))

    def test_what_is_wrong_is_said_before_the_scene_is_read(self) -> None:
        self.config("new.ocio", text=CONFIG.replace("version: 2", "version: 7.4\nlater_key: 1"))
        self.config("odd.ocio", "camera_log")
        self.config("lut.ocio", text=CONFIG.replace("!<CDLTransform> {slope", "!<FileTransform> {src: no.cube}} #"))
        self.config("bad.ocio", text="<html>")
        (self.folder / "scene.gltf").write_text("not a scene")
        cases = {
            "--ocio new.ocio": r"new.ocio: it is too new: its version is 7.4, and .* OpenColorIO 2\.\d",
            "--ocio a.ocio --display TV": 'no display "TV"; its displays are "Monitor", "Meter"',
            "--ocio a.ocio --view Plain": '"Monitor" has no view "Plain"; its views are "Gamma", "Film Look"',
            "--ocio a.ocio --look Warm": 'no look "Warm"; its looks are "Dim"',
            "--ocio odd.ocio": "no colour space that is known to be linear Rec. 709",
            "--ocio lut.ocio --look Dim": "no.cube",
            "--ocio bad.ocio": "bad.ocio: ",
            "--ocio absent.ocio": "absent.ocio: cannot read it",
            "--ocio a.ocio --tonemap agx": "not both",
            "--view Gamma": "--ocio, or in the variable OCIO",
        }
        for options, message in cases.items():
            self.assertRegex(self.angara(f"render scene.gltf -o a.png {options}", 2).stderr, message)
        for command in "dataset scene.gltf -o set --views 1", "denoise a.exr -o a.png", "merge a.film -o a.png":
            self.assertIn("too new", self.angara(f"{command} --ocio new.ocio", 2).stderr)

    def test_without_the_module_the_message_says_how_to_get_it(self) -> None:
        command = [shutil.copy(PROGRAM, self.folder), *self.render_arguments("-o a.png --ocio a.ocio").split()]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=TIMEOUT, check=False)
        self.assertRegex(result.stderr, "OpenColorIO needs the OpenImageIO module.*angara-oiio")
        self.assertFalse((self.folder / "out.exr").exists())

    def test_merge_keeps_the_view_unless_it_is_given_another_look(self) -> None:
        rendered = self.shown("--ocio a.ocio --checkpoint a.film")
        self.angara("merge a.film -o b.png")
        self.assert_same_bits(self.pixels("b.png"), rendered)
        (self.folder / "a.ocio").unlink()
        self.assertIn("--tonemap", self.angara("merge a.film -o c.png", 2).stderr)
        self.angara("merge a.film -o c.png --tonemap srgb")
        self.assert_close(linear(self.pixels("c.png")), COLOR)

    def test_a_data_set_goes_on_with_the_same_transform_only(self) -> None:
        command = "dataset scene.gltf -o set --views 1 --size 8x8 --spp 1 --skip-existing"
        self.angara(f"{command} --ocio a.ocio")
        self.angara(f"{command} --ocio {self.config('moved.ocio')} --view Gamma")
        self.config("edited.ocio", text=CONFIG.replace("value: 2", "value: 3"))
        for options in "", "--ocio edited.ocio", "--ocio a.ocio --look Dim", "--ocio a.ocio --bit-depth 16":
            self.assertIn("other files, options", self.angara(f"{command} {options}", 2).stderr)
