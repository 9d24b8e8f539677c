"""Glowing balls under a plain sky, so that every colour in a screenshot follows from the sRGB curve alone."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from built import FOLDERS
from desktop import WIDTH, DesktopTest, Patch, is_done
from harness import PROGRAM, TIMEOUT, ProgramTest

pytestmark = pytest.mark.skipif(not Path(f"{PROGRAM}-view").exists(), reason="angara-view is not built")
OUTLINER, PICTURE, PROPERTIES = slice(0, 230), slice(245, 660), slice(670, WIDTH)
ANYWHERE = slice(0, WIDTH)
# The theme's colours.
ACCENT, ERROR, WARNING, X_ARROW = (52, 108, 178), (140, 44, 44), (122, 90, 26), (236, 84, 92)
# sRGB encodes 1, 0.5 and 0.25 as 255, 188 and 137.
RED, DIM_RED, GREEN, BLUE, SKY = (255, 0, 0), (188, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 137)
ASSIGNED_MATERIAL, RED_PLASTIC = (912, 330), (880, 323)
CUBE = "".join(f"v {x} {y} {z}\n" for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)) + "".join(
    f"f {corners}\n" for corners in ("1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4")
)
STAGE = """#usda 1.0
(
    startTimeCode = 90
    endTimeCode = 99
    timeCodesPerSecond = 30
    framesPerSecond = 30
)
def Cube "cube" (prepend variantSets = "size") {
    double3 xformOp:translate.timeSamples = {90: (0, 0, 0), 99: (3, 0, 0)}
    uniform token[] xformOpOrder = ["xformOp:translate"]
    variantSet "size" = {
        "small" {
            double size = 1
        }
    }
}
"""


def scene(left: tuple[float, ...] = (1, 0, 0)) -> str:
    def ball(name: str, x: float, emission: tuple[float, ...]) -> dict[str, object]:
        material = {"base_color": 0, "specular": 0, "emission": emission}
        return {"name": name, "shape": {"type": "sphere", "segments": 24}, "position": [x, 0, 0], "material": material}

    camera = {"name": "camera", "camera": {"fov": 40}, "position": [0, 0, 5]}
    return json.dumps(
        {
            "version": 1,
            "render": {"size": [96, 72], "spp": 4, "tonemap": "srgb"},
            "sky": {"color": [0, 0, 0.25]},
            "objects": [camera, ball("left", -1, left), ball("right", 1, (0, 1, 0))],
        }
    )


class Window(DesktopTest):
    def start_scene(self, options: str = "") -> None:
        (self.folder / "scene.json").write_text(scene())
        self.launch(f"scene.json {options}")

    def open_scene(self) -> Patch:
        self.start_scene()
        return self.see("the red ball", RED, PICTURE)

    def dim_the_red_ball(self, ball: Patch) -> None:
        self.click(ball.centre)
        swatch = self.see("its emission in the properties", RED, PROPERTIES)
        self.click((int(swatch.columns.max()) + 30, swatch.centre[1]))
        self.user("type 0.5")
        self.user("key Return")
        self.see("the edit", DIM_RED, PICTURE)
        self.until("the mark of unsaved edits", lambda: self.title() == "*scene.json - Angara")

    def test_the_mouse_and_the_keys_steer_the_camera(self) -> None:
        ball = self.open_scene()
        x, y = ball.centre
        above = (x + 80, y - 110)

        def go_home() -> None:
            self.user("key Home")
            self.see(
                "the first view", RED, PICTURE, lambda now: abs(now.centre[0] - x) < 5 and now.area < 1.2 * ball.area
            )

        # Half a turn, at a radian for ten lines of 17 pixels.
        self.drag((300, above[1]), (534, 0))
        self.see("the balls swap sides", GREEN, PICTURE, lambda green: abs(green.centre[0] - x) < 10)
        go_home()
        self.drag(above, (50, 30), button=2)
        self.see("a pan", RED, PICTURE, lambda now: np.allclose(now.centre, (x + 50, y + 30), atol=5))
        go_home()
        self.user("click --repeat 3 4")
        self.see("a zoom", RED, PICTURE, lambda now: now.area > 2 * ball.area)
        go_home()
        self.user("keydown a")
        self.until("a flight to the left", lambda: not (now := self.patch(RED, PICTURE)) or now.centre[0] > x + 20)
        self.user("keyup a")
        go_home()
        self.double_click((x, y))
        self.drag((300, above[1]), (534, 0))
        # It has turned about its nearest point, and so has come a fifth nearer.
        self.see(
            "an orbit about it", RED, PICTURE, lambda now: abs(now.centre[0] - x) < 10 and now.area > 1.3 * ball.area
        )
        go_home()
        self.user("key ctrl+f type righ")
        self.user("key Return f")
        self.see("the found ball framed", GREEN, PICTURE, lambda green: green.area > 5 * ball.area)
        self.assertEqual(self.title(), "scene.json - Angara")

    def test_a_picked_object_is_edited_moved_and_restored(self) -> None:
        ball = self.open_scene()
        self.assertFalse(self.patch(ACCENT, OUTLINER))
        self.dim_the_red_ball(ball)
        self.see("its row in the outliner", ACCENT, OUTLINER)

        x, y = ball.centre
        arrow = self.patch(X_ARROW, PICTURE)
        self.drag(arrow.centre, (-40, 0))
        self.see("the move", DIM_RED, PICTURE, lambda now: np.allclose(now.centre, (x - 40, y), atol=8))
        self.user("key ctrl+z")
        self.see("the move undone", DIM_RED, PICTURE, lambda now: np.allclose(now.centre, (x, y), atol=8))
        self.user("key ctrl+z")
        self.see("the edit undone", RED, PICTURE)
        self.until("no mark of unsaved edits", lambda: self.title() == "scene.json - Angara")
        self.user("key ctrl+shift+z")
        self.see("the edit redone", DIM_RED, PICTURE)

    def test_keys_change_the_exposure_and_show_an_aov(self) -> None:
        x, y = self.open_scene().centre
        self.user("key bracketleft bracketleft")
        self.see("one stop less", DIM_RED, PICTURE)
        self.user(f"mousemove {x} {y} key 3")
        # The middle of the ball faces the camera, 11 degrees to the right of +Z, and a normal shows as (n + 1) / 2.
        self.until("the normals", lambda: np.allclose(self.screen()[y, x], (152, 128, 252), atol=25))
        self.keep("normals")
        self.click((28, 16))
        self.user("mousemove 120 400")
        self.see("the open menu", ACCENT, OUTLINER)
        # While it is open, it takes all keys but this one.
        self.user("key Escape 1")
        self.see("the picture again", DIM_RED, PICTURE)
        self.user("key F1")
        self.until("the help", lambda: not self.patch(DIM_RED, PICTURE))
        self.keep("help")
        self.user("key Escape")
        self.see("the help closed", DIM_RED, PICTURE)

    def test_closing_with_unsaved_edits_asks_first(self) -> None:
        self.dim_the_red_ball(self.open_scene())
        self.close_window()
        self.see("the question", ERROR, ANYWHERE)
        self.user("key Escape")
        self.see("the edit still there", DIM_RED, PICTURE)
        self.user("key ctrl+q")
        self.click(self.see("the question again", ERROR, ANYWHERE).centre)
        self.finish(self.viewer)
        self.assertEqual((self.folder / "scene.json").read_text(), scene())

    def test_the_saved_scene_renders_to_the_saved_picture(self) -> None:
        ball = self.open_scene()
        self.dim_the_red_ball(ball)
        self.drag((ball.centre[0] + 80, ball.centre[1] - 110), (60, 30))
        self.see("an orbit", DIM_RED, PICTURE, lambda now: now.centre[1] > ball.centre[1] + 2)
        self.until_idle()
        self.user("key ctrl+p")
        self.name_the_file("viewed.exr")
        self.until("the picture's file", (self.folder / "viewed.exr").exists)
        self.close_window()
        self.see("the question", ERROR, ANYWHERE)
        self.user("key Return")
        self.until("its answer", lambda: not self.patch(ERROR, ANYWHERE))
        self.name_the_file("edited")
        self.finish(self.viewer)
        self.angara("render edited.json -o rendered.exr")
        self.assert_same_bits(self.pixels("rendered.exr"), self.pixels("viewed.exr"))

    def test_a_lit_product_shot_is_built_from_a_bare_model_and_the_copied_command_renders_it(self) -> None:
        (self.folder / "cube.obj").write_text(CUBE)
        self.launch("cube.obj --size 64x48 --spp 4 --bit-depth 16")
        self.until("the model", lambda: is_done(self.screen()))
        middle = (452, 335)
        self.user("key ctrl+b")
        self.click((middle[0], middle[1] + 40))
        self.see("the model in the outliner", ACCENT, OUTLINER, lambda row: row.centre[1] < 90)
        self.click(ASSIGNED_MATERIAL)
        self.until_idle()
        self.keep("materials")
        self.click(RED_PLASTIC)
        self.user("key ctrl+l ctrl+l l")
        self.click((middle[0] + 30, middle[1] - 20))
        self.user("key ctrl+k v")
        self.until_idle()
        self.keep("outside")
        self.user("key v F12")
        self.name_the_file("Anna's$shot.png")
        picture = self.folder / "Anna's$shot.png"
        self.until("the final render", picture.exists)
        self.until_idle()
        self.user("key ctrl+shift+c")
        self.name_the_file("shot")
        self.until("the command", self.clipboard)
        command = self.clipboard()
        self.keep("shot")
        self.user("key ctrl+q")
        self.finish(self.viewer)

        saved = self.json("shot.json")
        self.assertEqual([each["name"] for each in saved["objects"]], ["Backdrop"])
        self.assertEqual(saved["edits"]["render"]["camera"], "/Camera")
        # The fill light was aimed at the click, and so no longer at the cube's middle, as the key light still is.
        key, fill = (np.array(each["matrix"]) for each in saved["edits"]["new_objects"] if "light" in each)
        self.assertLess(np.linalg.norm(np.cross(key[:, 2], key[:, 3])), 1e-9)
        self.assertGreater(np.linalg.norm(np.cross(fill[:, 2], fill[:, 3])), 0.1)

        picture.rename(self.folder / "window.png")
        programs = {"PATH": f"{Path(PROGRAM).parent}:{self.environment['PATH']}"}
        subprocess.run(["sh", "-c", command], cwd="/", env=self.environment | programs, check=True, timeout=TIMEOUT)
        pixels = self.pixels(picture.name)
        self.assert_same_bits(pixels, self.pixels("window.png"))
        red, green, _ = pixels[20:30, 26:38, :3].mean(axis=(0, 1))
        self.assertGreater(red, 2 * green)

    def test_a_usd_stage_plays_its_own_frames_and_its_variant_is_not_asked_of_another_model(self) -> None:
        if (usd := importlib.util.find_spec("pxr")) is None:
            self.skipTest("usd-core is not installed")
        folders = [*FOLDERS, str(Path(str(usd.origin)).parents[1])]
        self.environment |= {"ANGARA_PYTHON": sys.executable, "PYTHONPATH": os.pathsep.join(folders)}
        (self.folder / "stage.usda").write_text(STAGE)
        self.launch("stage.usda --size 32x24 --spp 1 --animation 0 --variant size=small")
        self.until("the stage", lambda: is_done(self.screen()))
        self.user("key ctrl+shift+c")
        self.name_the_file("shot")
        self.until("the command", self.clipboard)
        self.assertIn("--frames 90:99 --fps 30", self.clipboard())
        self.assertEqual(self.json("shot.json")["edits"]["pose"]["time"], 3)
        (self.folder / "cube.obj").write_text(CUBE)
        self.drop("cube.obj")
        self.until("the other model", lambda: self.title() == "cube.obj - Angara")

    def test_closing_during_a_render_asks_first(self) -> None:
        self.start_scene("--turntable 5000")
        self.see("the red ball", RED, PICTURE)
        self.user("key shift+F12")
        self.name_the_file("turn.png")
        self.until("the first frame", (self.folder / "turn_0000.png").exists)
        self.close_window()
        left_of_cancel = slice(245, 560)
        self.click(self.see("the question", ERROR, left_of_cancel).centre)
        self.finish(self.viewer)
        self.assertIn("Cancelled", (self.folder / "viewer.log").read_text())

    def name_the_file(self, name: str) -> None:
        # Its field takes keys once the suggested name in it is selected.
        self.see("the file dialog", ACCENT, ANYWHERE, lambda lit: (abs(lit.rows - 457) < 5).any())
        self.user(f"type {name}")
        self.user("key Return")

    def test_a_changed_file_is_reloaded_unless_it_is_broken_or_edited(self) -> None:
        ball = self.open_scene()
        file = self.folder / "scene.json"
        file.write_text(scene().replace("emission", "emision"))
        self.see("the reason", ERROR, PICTURE)
        self.assertTrue(self.patch(RED, PICTURE))
        file.write_text(scene(left=(0, 0, 1)))
        self.see("the new colour", BLUE, PICTURE)
        self.assertFalse(self.patch(ERROR, PICTURE))

        file.write_text(scene())
        self.see("the old colour", RED, PICTURE)
        self.dim_the_red_ball(ball)
        file.write_text(scene(left=(0, 0, 1)))
        self.see("the warning", WARNING, PICTURE)
        self.assertTrue(self.patch(DIM_RED, PICTURE))

    def test_a_dropped_model_opens_and_a_dropped_image_becomes_its_sky(self) -> None:
        self.launch("")
        (self.folder / "two balls.json").write_text(scene())
        self.drop("two balls.json")
        self.see("the model", SKY, PICTURE)
        # Radiance's format: yellow, as 128 / 256 * 2 ** (129 - 128).
        (self.folder / "sky.hdr").write_bytes(
            b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + b"\x80\x80\0\x81" * 2
        )
        self.drop("sky.hdr")
        self.see("the sky", (255, 255, 0), PICTURE)
        self.assertEqual(self.title(), "*two balls.json - Angara")

    def test_it_rests_while_minimised_and_ends_on_a_signal(self) -> None:
        self.start_scene("--spp 1000000")
        self.until("the red ball", lambda: self.patch(RED, PICTURE))
        self.set_minimised(True)
        self.until_idle()
        rested = self.busy_ticks()
        self.set_minimised(False)
        self.until("the render to go on", lambda: self.busy_ticks() > rested + 100)
        self.viewer.terminate()
        self.finish(self.viewer, 143)

    def test_a_dense_screen_doubles_the_controls(self) -> None:
        self.set_dpi(192)
        self.start_scene()
        tab = self.see("the chosen tab", ACCENT, slice(610, WIDTH), lambda lit: np.ptp(lit.rows) < 100)
        # 17 pixels of text and 3 above and below it, at 96 dots an inch.
        self.assertAlmostEqual(int(np.ptp(tab.rows)) + 1, 2 * 23, delta=2)


class WithoutWindow(ProgramTest):
    def test_without_a_display_it_points_to_render(self) -> None:
        self.environment = {name: value for name, value in self.environment.items() if "DISPLAY" not in name}
        (self.folder / "scene.json").write_text(scene())
        self.assertRegex(self.angara("view scene.json", 3).stderr, "no display.*angara render")

    def test_a_missing_file_and_a_bad_option_are_named(self) -> None:
        self.assertIn("nothing.glb", self.angara("view nothing.glb", 2).stderr)
        self.assertIn('--spp "many"', self.angara("view --spp many", 2).stderr)

    def test_angara_alone_says_how_to_get_the_viewer(self) -> None:
        alone = shutil.copy(PROGRAM, self.folder)
        result = subprocess.run([alone, "view"], capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "angara-view.*dev build")
