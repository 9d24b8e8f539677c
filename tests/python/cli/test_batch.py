"""Animations, turntables, variants and several files."""

import base64
import json
import os
import signal
import time
from typing import Any

import numpy as np
from harness import TIMEOUT, Gltf, ProgramTest, noisy_scene


def sliding(scene: Gltf) -> Gltf:
    """Moves the last node half a metre along X in one second."""
    accessors = []
    for keys, kind in ((np.array([0, 1], "<f4"), "SCALAR"), (np.array([0, 0, 0, 0.5, 0, 0], "<f4"), "VEC3")):
        uri = "data:application/octet-stream;base64," + base64.b64encode(keys.tobytes()).decode()
        view = scene.add(
            "bufferViews", buffer=scene.add("buffers", uri=uri, byteLength=keys.nbytes), byteLength=keys.nbytes
        )
        accessors.append(scene.add("accessors", bufferView=view, componentType=5126, count=2, type=kind))
    target = {"node": len(scene.parts["nodes"]) - 1, "path": "translation"}
    samplers = [{"input": accessors[0], "output": accessors[1]}]
    scene.add("animations", name="slide", samplers=samplers, channels=[{"sampler": 0, "target": target}])
    return scene


def busy_room() -> Gltf:
    return sliding(noisy_scene().quad([(-0.5, -0.5, -0.7), (0, -0.5, -0.7), (0, 0, -0.8), (-0.5, 0, -0.8)], albedo=0.3))


class Batch(ProgramTest):
    def batch(self, options: str, status: int = 0) -> str:
        return self.angara(f"render --size 16x16 --spp 4 --filter box {options}", status).stderr

    def content(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def channel(self, file: str, name: str) -> Any:
        return self.pixels(file)[:, :, self.spec(file).channelnames.index(name)]


class Animations(Batch):
    def test_time_is_the_frame_over_the_rate(self) -> None:
        self.write(sliding(Gltf().camera().wall(x=(-9, 0), emission=(1, 1, 1))))
        self.batch("scene.gltf --frames 0:12:4 --fps 8 -o f_###.exr")
        # Half a metre is four pixels, and the wall rests after one second.
        for frame, lit in ((0, 8), (4, 10), (8, 12), (12, 12)):
            self.assert_close(self.pixels(f"f_{frame:03}.exr")[:, :, 0], np.arange(16) < lit)
        self.assertEqual(len(self.files()), 5)

    def test_the_shutter_blurs_an_edge_over_its_way_and_leaves_ids_sharp(self) -> None:
        self.write(sliding(Gltf().camera().wall(x=(-9, 0), emission=(1, 1, 1))))
        self.batch("scene.gltf --frames 1 --fps 2 --shutter 2 --spp 256 --aov object-id -o out.exr")
        # The shutter is open for the whole second, in which the edge goes from 8 to 12.
        ramp = np.clip((12 - (np.arange(16) + 0.5)) / 4, 0, 1)
        self.assert_close(self.pixels("out.exr")[:, :, 0].mean(axis=0), ramp, 0.01)
        self.assert_close(self.channel("out.exr", "object-id.id") > 0, np.arange(16) < 10)

    def test_motion_vectors_reach_one_frame_whatever_the_step_and_the_shutter(self) -> None:
        self.write(sliding(Gltf().camera().wall(emission=(1, 1, 1))))
        self.batch("scene.gltf --frames 0:4:2 --fps 4 --shutter 0.5 --aov motion -o #.exr")
        # One pixel a frame, from frame 0 to frame 4.
        for frame, forward, backward in ((0, 1, 0), (2, 1, -1), (4, 0, -1)):
            for name, pixels in (("forward.u", forward), ("backward.u", backward), ("forward.v", 0), ("backward.v", 0)):
                self.assert_close(self.channel(f"{frame}.exr", name), pixels, 1e-3)

    def test_one_framing_holds_a_whole_animation(self) -> None:
        self.write(sliding(Gltf().wall(x=(0, 0.1), y=(0, 0.1), albedo=0.5)))
        self.batch("scene.gltf --frames 0:1 --fps 1 --size 64x32 --transparent -o #.exr")
        first, last = (np.flatnonzero(self.channel(f"{frame}.exr", "A").any(axis=0)) for frame in (0, 1))
        self.assertTrue(0 < first.min() < first.max() < 24, first)
        self.assertTrue(40 < last.min() < last.max() < 63, last)

    def test_a_named_animation_plays_to_its_end(self) -> None:
        self.write(busy_room())
        self.batch("scene.gltf --animation slide --fps 3 -o out/#.png")
        self.assertEqual({path.name for path in (self.folder / "out").iterdir()}, {f"{n}.png" for n in range(4)})
        self.assertIn("slide", self.batch("scene.gltf --animation run -o #.png", 2))

    def test_a_frame_of_a_batch_has_the_bits_of_that_frame_alone(self) -> None:
        self.write(busy_room())
        for job in ("--fps 4", "--turntable 5", "--fps 4 --noise-threshold 0.2 --spp 40", "--fps 4 --shutter 0.5"):
            frame = f"scene.gltf {job} --aov depth,object-id,motion"
            self.batch(f"{frame} --frames 0:4 --device 0,0 -o all#.exr")
            self.batch(f"{frame} --frames 3 --device 0 -o alone.exr")
            self.assertEqual(self.content("all3.exr"), self.content("alone.exr"))
            self.assertNotEqual(self.content("all3.exr"), self.content("all2.exr"))

    def test_noise_changes_with_the_frame_and_ids_do_not(self) -> None:
        self.write(busy_room())
        self.batch("scene.gltf --frames 24:25 --aov object-id -o #.exr")
        self.batch("scene.gltf --frames 0 --aov object-id -o #.exr")
        first, a, b = (self.pixels(f"{frame}.exr") for frame in (0, 24, 25))
        self.assertGreater((a[:, :, 0] != b[:, :, 0]).mean(), 0.9)
        self.assert_same_bits(a[:, :, 4], b[:, :, 4])
        self.assertEqual(set(np.unique(first[:, :, 4])), set(np.unique(a[:, :, 4])))

    def test_each_worker_takes_whole_frames_and_the_others_those_of_one_that_fails(self) -> None:
        self.write(busy_room())
        self.batch("scene.gltf --frames 0:9 --device 0,0 -o a#.exr --stats #.json")
        for frame in range(10):
            self.assertEqual(sorted(worker["samples"] for worker in self.json(f"{frame}.json")["workers"]), [0, 1024])
        self.plan_fault("1:start")
        self.batch("scene.gltf --frames 0:9 --device 0,0 -o b#.exr --stats all.json")
        self.assertEqual([worker["samples"] for worker in self.json("all.json")["workers"]], [10 * 1024, 0])
        for frame in range(10):
            self.assertEqual(self.content(f"a{frame}.exr"), self.content(f"b{frame}.exr"))

    def test_memory_is_flat_over_a_thousand_frames(self) -> None:
        self.write(busy_room())
        peaks = []
        # The first run may compile kernels.
        for frames in (1, 100, 1100):
            job = f"--frames 1:{frames} --fps 1100 --size 64x48 --spp 1 --max-bounces 0 --aov depth --quiet"
            process = self.start(f"render scene.gltf {job} -o out/####.exr")
            _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            peaks.append(usage.ru_maxrss)
        # Keeping one film a frame would take 96 MiB.
        self.assertLess(peaks[2] - peaks[1], 8 << 10)

    def test_frames_that_would_share_a_file_are_refused(self) -> None:
        self.write(busy_room())
        for options in (
            "--frames 0:1",
            "--turntable 2",
            "--frames 2:1",
            "--frames 0:4:0",
            "--shutter 0.5",
            "scene.gltf",
        ):
            self.batch(f"scene.gltf {options} -o out.png", 2)
        self.assertEqual(self.files(), {"scene.gltf"})


class Continuing(Batch):
    def test_a_killed_batch_goes_on_to_the_same_files(self) -> None:
        self.write(busy_room())
        job = "render scene.gltf --frames 0:39 --size 32x32 --spp 16 --quiet --skip-existing"
        self.angara(f"{job} -o whole##.exr")
        process = self.start(f"{job} -o parts##.exr")
        deadline = time.monotonic() + TIMEOUT
        while "parts02.exr" not in self.files() and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.002)
        process.send_signal(signal.SIGKILL)
        process.wait()
        kept = (self.folder / "parts02.exr").stat().st_ino
        self.angara(f"{job} -o parts##.exr")
        self.assertEqual((self.folder / "parts02.exr").stat().st_ino, kept)
        for frame in range(40):
            self.assertEqual(self.content(f"parts{frame:02}.exr"), self.content(f"whole{frame:02}.exr"))

    def test_a_file_that_is_cut_short_is_not_a_finished_frame(self) -> None:
        self.write(busy_room())
        formats = ("png", "jpg", "exr", "pfm")
        job = "scene.gltf --frames 0:4 --skip-existing " + " ".join(f"-o #.{extension}" for extension in formats)
        self.batch(job)
        names = [f"{frame}.{extension}" for frame, extension in enumerate(formats)]
        whole = [self.content(name) for name in names]
        for name, content in zip(names, whole, strict=True):
            (self.folder / name).write_bytes(content[:-3])
        self.assertIn("Rendered 4 frames", self.batch(job))
        self.assertEqual([self.content(name) for name in names], whole)
        self.assertIn("kept 5", self.batch(job))

    def test_a_tiff_is_kept_only_if_it_is_whole(self) -> None:
        self.write(busy_room())
        job = "scene.gltf --frames 0:1 --skip-existing -o #.tif"
        self.batch(job)
        whole = self.content("1.tif")
        (self.folder / "1.tif").write_bytes(whole[: len(whole) // 2])
        self.assertIn("kept 1", self.batch(job))
        self.assertEqual(self.content("1.tif"), whole)


class Catalogues(Batch):
    def write_objects(self, name: str, *objects: Any) -> None:
        (self.folder / name).write_text(json.dumps({"version": 1, "objects": objects}))

    def test_the_model_turns_under_fixed_lights(self) -> None:
        ball = {"shape": {"type": "sphere"}}
        self.write_objects("ball.json", ball, {"light": {"type": "point", "intensity": 20}, "position": [3, 1, 0]})
        self.batch("ball.json --env studio --turntable 4 --spp 256 -o #.exr")
        first = self.pixels("0.exr")[:, :, :3].reshape(4, 4, 4, 4, 3).mean(axis=(1, 3))
        for view in (1, 2, 3):
            self.assert_close(
                self.pixels(f"{view}.exr")[:, :, :3].reshape(4, 4, 4, 4, 3).mean(axis=(1, 3)), first, 0.03
            )

    def test_the_side_that_faces_the_camera_moves_to_the_right(self) -> None:
        self.write_objects("ball.json", {"shape": {"type": "sphere"}})
        self.batch("ball.json --turntable 360 --frames 90 --elevation 0 --aov motion,depth -o out.exr")
        # The point turns by a degree at a radius of 0.5, and the view is 30 degrees high.
        pixels = 0.5 * np.radians(1) / self.channel("out.exr", "Z")[8, 8] * 8 / np.tan(np.radians(15))
        self.assert_close(self.channel("out.exr", "forward.u")[8, 8] / pixels, 1, 0.02)

    def test_one_framing_holds_every_view_and_is_filled(self) -> None:
        self.write_objects("rod.json", {"shape": {"type": "box", "size": [4, 0.3, 0.3]}, "position": [7, 0, 2]})
        self.batch("rod.json --turntable 12 --elevation 5 --size 64x32 --transparent -o ##.exr")
        covered = np.array([self.pixels(f"{view:02}.exr")[:, :, 3] > 0 for view in range(12)])
        self.assertFalse(covered[:, :, [0, -1]].any() or covered[:, [0, -1]].any())
        widths = covered.any(axis=1).sum(axis=1)
        self.assertGreater(widths.max(), 50)
        self.assertLess(widths.min(), 16)

    def test_each_variant_has_its_base_colour_on_exactly_white(self) -> None:
        scene = Gltf().quad([(-1, 0, 1), (1, 0, 1), (1, 0, -1), (-1, 0, -1)])
        colors = {"Deep red": (0.6, 0.1, 0.1), "../blue": (0.1, 0.2, 0.5)}
        mappings = []
        # PBR Neutral takes off the 4% that a smooth surface reflects besides its colour.
        for variant, color in enumerate(colors.values()):
            surface = {"baseColorFactor": [*color, 1], "metallicFactor": 0, "roughnessFactor": 0.1}
            mappings.append({"material": scene.add("materials", pbrMetallicRoughness=surface), "variants": [variant]})
        scene.parts["meshes"][0]["primitives"][0]["extensions"] = {"KHR_materials_variants": {"mappings": mappings}}
        extensions = {"KHR_materials_variants": {"variants": [{"name": name} for name in colors]}}
        (self.folder / "scene.gltf").write_text(json.dumps(json.loads(scene.text()) | {"extensions": extensions}))
        job = "scene.gltf --variant all --turntable 2 --elevation 80 --env 1,1,1 --background white --spp 256"
        self.batch(f"{job} -o out/{{variant}}_#.png")
        for name, color in zip(("Deep red", "_._blue"), colors.values(), strict=True):
            picture = self.pixels(f"out/{name}_1.png")
            self.assert_close(picture[7:9, 7:9].mean(axis=(0, 1)), 1.055 * np.array(color) ** (1 / 2.4) - 0.055, 0.025)
            self.assert_close(picture[0, 0], 1, 0)
        self.assertIn("{variant}", self.batch(f"{job} -o #.png", 2))
        self.assertIn("Deep red", self.batch("scene.gltf --variant green -o out.png", 2))

    def test_a_files_own_variant_gives_way_to_the_option_and_stays_when_it_is_placed(self) -> None:
        scene = Gltf().camera().wall(emission=(0, 0, 1))
        mappings = [{"material": scene.add("materials", emissiveFactor=(1, 0, 0), doubleSided=True), "variants": [0]}]
        scene.parts["meshes"][0]["primitives"][0]["extensions"] = {"KHR_materials_variants": {"mappings": mappings}}
        extensions = {"KHR_materials_variants": {"variants": [{"name": "red"}, {"name": "unmapped"}]}}
        (self.folder / "scene.gltf").write_text(json.dumps(json.loads(scene.text()) | {"extensions": extensions}))
        (self.folder / "red.json").write_text('{"version": 1, "include": "scene.gltf", "render": {"variant": "red"}}')
        (self.folder / "placed.json").write_text('{"version": 1, "objects": [{"model": "red.json"}]}')
        self.angara("pack red.json -o red.angara")
        for file, other in ("red.json", (0, 0, 1)), ("red.angara", (0, 0, 1)), ("placed.json", (1, 0, 0)):
            for options, color in ("", (1, 0, 0)), ("--variant unmapped", other):
                self.batch(f"{file} {options} --env 0,0,0 -o out.exr")
                self.assert_close(self.pixels("out.exr")[..., :3], color)

    def test_a_shop_picture_has_a_smooth_shadow_and_a_border_of_exactly_white(self) -> None:
        self.write_objects("ball.json", {"shape": {"type": "sphere"}})
        job = "ball.json --size 128x128 --elevation 30 --ground shadow --background white --max-bounces 0"
        self.batch(f"{job} --spp 256 -o clean.exr")
        self.batch(f"{job} --spp 16 --denoise -o shop.png -o shop.exr")
        picture = self.pixels("shop.png")
        self.assert_close(np.concatenate([picture[[0, -1]], picture[:, [0, -1]].swapaxes(0, 1)]), 1, 0)
        truth, smooth = self.channel("clean.exr", "shadow.A"), self.channel("shop.exr", "shadow.A")
        self.assertLess((smooth - truth).std(), 0.5 * (self.channel("shop.exr", "noisy.shadow.A") - truth).std())
        self.assert_close(smooth.mean() / truth.mean(), 1, 0.05)
        contact = (truth > 0.3) & (self.channel("clean.exr", "A") == truth)
        self.assertLess(picture[contact].min(), 0.75)

    def test_a_bad_file_is_reported_and_the_rest_are_rendered(self) -> None:
        self.write_objects("ball.json", {"shape": {"type": "sphere"}})
        self.write_objects("box.json", {"shape": {"type": "box"}})
        (self.folder / "broken.gltf").write_text("{")
        log = self.batch("absent.obj ball.json broken.gltf box.json -o {name}.exr", 2)
        self.assertIn("2 of 4 scenes could not be rendered: absent.obj, broken.gltf", log)
        self.batch("box.json -o alone.exr")
        self.assertEqual(self.content("box.exr"), self.content("alone.exr"))
        self.assertIn("ball.exr", self.files())
