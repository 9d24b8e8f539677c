"""Poses, whole masks, BOP's layout, YOLO, polygons, categories and the contact sheet."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from labels import SCENE, LabelsTest, box_of, needs_pycocotools, traced
from studio import WHITE_SKY, Item

VIEWS = "--views 4 --size 80x60 --intrinsics 90,100,44,27 --look-at 0,0.3,0 --distance 2:3 --elevation 10:40"
BALL = {"type": "sphere", "radius": 0.3, "segments": 12}
RING = {"type": "torus", "radius": 0.45, "tube_radius": 0.15, "segments": 12}
CRATE = {"type": "box", "size": [0.5, 0.4, 0.3]}
THINGS: list[Item] = [
    {"name": "ball", "class": "ball", "shape": BALL, "position": [0.1, 0.3, 0.5], "scale": [1, 1.3, -1]},
    {"name": "crate", "class": "crate", "shape": CRATE, "position": [-0.8, 0.3, 0], "rotation": [10, 30, 20]},
    {"name": "ring", "class": "ring", "shape": RING, "position": [0.5, 0.6, -0.2], "rotation": [70, 20, 0]},
]
FLOOR: Item = {"name": "floor", "shape": {"type": "plane", "size": 20}}
CLASSES = "--categories ring,duck,crate,ball"


class ThingsTest(LabelsTest):
    scene = "scene.json"

    def setUp(self) -> None:
        super().setUp()
        self.write_scene([*THINGS, FLOOR], sky=WHITE_SKY)


class Poses(ThingsTest):
    def test_each_model_falls_on_its_mask_at_its_pose(self) -> None:
        self.dataset(f"{VIEWS} {CLASSES} --labels bop")
        objects = self.assert_poses_fit_masks()
        self.assertEqual({item.pose["obj_id"] for item in objects}, {1, 3, 4})
        for view in range(4):
            numbers = self.sixteen_bits(f"set/masks/{view:06}.png")
            seen = [item.visible for item in objects if item.view == view and item.visible.any()]
            np.testing.assert_array_equal(seen, [numbers == number for number in np.unique(numbers[numbers > 0])])

    def test_a_model_keeps_its_own_axes_and_size(self) -> None:
        self.dataset(f"{VIEWS} {CLASSES} --labels bop")
        info = self.json("set/bop/models/models_info.json")["3"]
        self.assert_close([info[f"size_{axis}"] for axis in "xyz"], [500, 400, 300], 1e-3)
        self.assert_close([info[f"min_{axis}"] for axis in "xyz"], [-250, -200, -150], 1e-3)
        self.assert_close(info["diameter"], np.linalg.norm([500, 400, 300]), 1e-3)
        self.assertEqual(self.json("set/bop/dataset_info.json")["models"][1]["name"], "crate")
        camera = self.json(f"set/{SCENE}/scene_camera.json")["0"]
        crate = next(pose for pose in self.json(f"set/{SCENE}/scene_gt.json")["0"] if pose["obj_id"] == 3)
        in_world = np.subtract(crate["cam_t_m2c"], camera["cam_t_w2c"]) @ np.reshape(camera["cam_R_w2c"], (3, 3))
        self.assert_close(in_world, [-800, 300, 0], 1e-3)

    def test_the_visible_share_counts_what_is_hidden_and_what_is_cut_off(self) -> None:
        self.dataset(f"{VIEWS} {CLASSES} --labels bop")
        hidden = cut_off = 0
        for item in self.bop_objects():
            vertices, triangles = self.ply(item.pose["obj_id"])
            points = vertices @ np.reshape(item.pose["cam_R_m2c"], (3, 3)).T + item.pose["cam_t_m2c"]
            beyond = traced(points[triangles], item.camera, item.whole.shape, margin=1)
            self.assert_close(item.info["px_count_all"], beyond.sum(), 1)
            self.assertEqual(item.info["bbox_obj"], np.subtract(box_of(beyond), [80, 60, 0, 0]).tolist())
            self.assertEqual(item.info["bbox_visib"], box_of(item.visible))
            self.assertEqual(item.info["px_count_valid"], item.whole.sum())
            self.assertEqual(item.info["visib_fract"], item.visible.sum() / item.info["px_count_all"])
            hidden += (item.whole & ~item.visible).sum()
            cut_off += beyond.sum() - item.whole.sum()
        self.assertGreater(min(hidden, cut_off), 20)

    def test_a_whole_mask_is_the_mask_of_the_object_alone(self) -> None:
        # The floor passes behind the camera, and the fence is cut out by a texture.
        holes = {"texture": self.write_image("holes.png", np.random.default_rng(1).random((5, 7)))}
        fence = {"name": "fence", "shape": {"type": "plane", "size": 2}, "position": [0, 1, -1], "rotation": [90, 0, 0]}
        for mode in ({"alpha_mode": "mask", "alpha_cutoff": 0.3}, {"alpha_mode": "blend"}):
            objects = [THINGS[0] | {"scale": 2}, fence | {"material": {"opacity": holes} | mode}, FLOOR]
            self.write_scene(objects, sky=WHITE_SKY)
            self.dataset(f"{VIEWS} --write bop")
            wholes = list(self.bop_objects())
            for model in self.json("set/bop/dataset_info.json")["models"][1:]:
                self.write_scene([item for item in objects if item["name"] == model["name"]], sky=WHITE_SKY)
                self.dataset(f"{VIEWS} --write masks", "alone")
                own = [item for item in wholes if item.pose["obj_id"] == model["id"]]
                self.assertGreater(sum((item.whole != item.visible).sum() for item in own), 100)
                for item in own:
                    alone = self.sixteen_bits(f"alone/masks/{item.view:06}.png") > 0
                    self.assertLessEqual((item.whole != alone).sum(), 1)

    def test_an_object_that_is_wholly_hidden_has_a_pose_and_no_annotation(self) -> None:
        self.write_scene([THINGS[0], THINGS[0] | {"name": "seed", "class": "seed", "scale": 0.5}], sky=WHITE_SKY)
        self.dataset("--views 1 --size 32x32 --labels bop,amodal")
        seed = next(item for item in self.bop_objects() if item.pose["obj_id"] == 2)
        self.assertEqual((seed.whole.any(), seed.visible.any()), (True, False))
        self.assertEqual((seed.info["visib_fract"], seed.info["bbox_visib"]), (0, [-1] * 4))
        (ball,) = self.json("set/annotations.json")["annotations"]
        self.assertEqual((ball["name"], ball["visible_share"], ball["truncated_share"]), ("ball", 1, 0))

    def test_annotations_have_the_same_poses_in_metres_and_boxes_around_the_models(self) -> None:
        self.dataset(f"{VIEWS} {CLASSES} --labels poses,bop")
        objects = {(item.view, item.pose["obj_id"]): item for item in self.bop_objects()}
        for annotation in self.json("set/annotations.json")["annotations"]:
            item, box = objects[annotation["image_id"], annotation["model_id"]], annotation["box_3d"]
            pose = np.array(annotation["model_to_camera"])
            self.assert_close(pose[:3, :3].ravel(), item.pose["cam_R_m2c"], 1e-9)
            self.assert_close(1000 * pose[:3, 3], item.pose["cam_t_m2c"], 1e-6)
            vertices, corners = self.ply(annotation["model_id"])[0] / 1000, np.array(box["corners"])
            in_model = (corners - pose[:3, 3]) @ pose[:3, :3]
            self.assert_close(in_model[[0, 7]], [vertices.min(axis=0), vertices.max(axis=0)], 1e-6)
            self.assert_close(in_model[[1, 2, 4]] - in_model[0], np.diag(box["size"]), 1e-6)
            self.assert_close(corners.mean(axis=0), box["center"], 1e-9)
            self.assert_close(box["pixels"], (corners @ item.camera.T)[:, :2] / corners[:, 2:] + 0.5, 1e-6)

    def test_bop_has_its_own_colour_and_depth(self) -> None:
        self.dataset(f"{VIEWS} --labels bop")
        self.dataset(f"{VIEWS} --write bop --format exr", "other")
        for folder in ("set", "other"):
            for ours, theirs in (("images", "rgb"), ("depth_mm", "depth")):
                expected = self.pixels(f"set/{ours}/000003.png")
                self.assert_same_bits(self.pixels(f"{folder}/{SCENE}/{theirs}/000003.png"), expected)


class Formats(ThingsTest):
    @needs_pycocotools
    def test_pycocotools_reads_both_kinds_of_mask_as_runs_and_as_polygons(self) -> None:
        from pycocotools import mask as rle

        for options in ("", "--polygons --skip-existing --device 99"):
            # The floor has holes where the objects are, and the ring has its own.
            self.dataset(f"{VIEWS} --labels amodal,bop {options}")
            coco, objects = self.coco(), [item for item in self.bop_objects() if item.visible.any()]
            self.assertEqual(len(objects), len(coco.anns))
            for annotation, item in zip(coco.dataset["annotations"], objects, strict=True):
                whole = annotation | {"segmentation": annotation["amodal_segmentation"]}
                np.testing.assert_array_equal(coco.annToMask(annotation), item.visible)
                np.testing.assert_array_equal(coco.annToMask(whole), item.whole)
                self.assertEqual([whole["amodal_bbox"], whole["amodal_area"]], [box_of(item.whole), item.whole.sum()])
                self.assertEqual(annotation["visible_share"], item.info["visib_fract"])
                if options:
                    parts = rle.frPyObjects(annotation["segmentation"], 60, 80)
                    self.assertEqual(rle.area(parts).sum(), annotation["area"])

    def rows(self, view: int) -> list[list[float]]:
        text = (self.folder / f"set/labels/{view:06}.txt").read_text()
        return [[float(word) for word in line.split()] for line in text.splitlines()]

    def annotations(self, view: int) -> list[Any]:
        return [item for item in self.json("set/annotations.json")["annotations"] if item["image_id"] == view]

    def test_yolo_has_the_same_boxes_and_counts_classes_from_0(self) -> None:
        self.dataset(f'{VIEWS} --categories ring,"é:🦆,crate,ball --labels yolo')
        for view in range(4):
            for row, annotation in zip(self.rows(view), self.annotations(view), strict=True):
                x, y, width, height = annotation["bbox"]
                box = [(x + width / 2) / 80, (y + height / 2) / 60, width / 80, height / 60]
                self.assert_close(row, [annotation["category_id"] - 1, *box], 1e-6)
        names = 'names:\n  0: "ring"\n  1: "\\U00000022\\U000000e9:\\U0001f986"\n  2: "crate"\n  3: "ball"\n'
        self.assertTrue((self.folder / "set/data.yaml").read_text().endswith(names))
        self.assertEqual(
            (self.folder / "set/train.txt").read_text().split(), [f"./images/00000{n}.png" for n in "0123"]
        )

    @needs_pycocotools
    def test_a_yolo_outline_holds_its_mask(self) -> None:
        self.dataset(f"{VIEWS} --labels yolo-seg")
        coco = self.coco()
        for view in range(4):
            for row, annotation in zip(self.rows(view), self.annotations(view), strict=True):
                outline = np.rint(np.reshape(row[1:], (-1, 2)) * [80, 60]).ravel().tolist()
                mask = coco.annToMask(annotation | {"segmentation": [outline]})
                np.testing.assert_array_equal(mask, coco.annToMask(annotation))

    def test_the_contact_sheet_marks_each_instance_and_nothing_else(self) -> None:
        self.write_scene(THINGS[:1], sky=WHITE_SKY)
        views = "--views 3 --size 480x360 --fov 60 --distance 4"
        self.dataset(views)
        self.dataset(f"{views} --labels sheet,poses --skip-existing --device 99")
        sheet = self.pixels("set/contact_sheet.png")
        self.assertEqual(sheet.shape, (724, 964, 3))
        drawn = (sheet[364:, :480] != self.pixels("set/images/000002.png")).any(axis=2)
        x, y, width, height = self.annotations(2)[0]["bbox"]
        self.assertTrue(drawn[self.sixteen_bits("set/masks/000002.png") > 0].all())
        self.assertTrue(drawn[y : y + height, [x, x + width - 1]].all())
        # The last rows hold the view's number, and those above the box its class.
        self.assert_close(box_of(drawn[:340]), [x, y - 11, width, height + 11], 10)
        for axis in np.eye(3):
            self.assertTrue((np.abs(sheet - np.maximum(axis, 0.15)).max(axis=2) < 0.01).any())

    def test_the_contact_sheet_tells_apart_classes_that_its_font_cannot_write(self) -> None:
        sheets = []
        for name in "утка", "паук":
            self.write_scene([THINGS[0] | {"class": name}], sky=WHITE_SKY)
            self.dataset("--views 1 --size 8x8 --labels sheet --categories утка,паук")
            sheets.append(self.pixels("set/contact_sheet.png"))
        self.assertTrue((sheets[0] != sheets[1]).any())


class Categories(ThingsTest):
    def ids(self) -> dict[str, int]:
        return {item["name"]: item["category_id"] for item in self.json("set/instances.json")["instances"]}

    def test_a_list_fixes_the_ids_and_leaves_objects_without_a_class_unlabelled(self) -> None:
        text = '\ufeff# Our classes\r\nring\r\nrubber duck \r\n\r\n"crate"\rball'
        (self.folder / "classes.txt").write_bytes(text.encode())
        self.dataset("--views 1 --size 8x8 --categories-file classes.txt")
        self.assertEqual(self.ids(), {"ring": 1, "crate": 3, "ball": 4})
        names = [category["name"] for category in self.json("set/annotations.json")["categories"]]
        self.assertEqual(names, ["ring", "rubber duck", "crate", "ball"])
        self.write_scene(THINGS[:1], sky=WHITE_SKY)
        self.dataset("--views 1 --size 8x8 --categories-file classes.txt")
        self.assertEqual(self.ids(), {"ball": 4})

    def test_a_list_that_does_not_fit_is_refused(self) -> None:
        (self.folder / "empty.txt").write_text("\n")
        for options, message in (
            ("--categories ring,crate,bal", 'the class "ball" of ball is not in the list of categories; did you mean'),
            ("--categories ring,crate,ring", '"ring" is listed twice'),
            ("--categories ring,,crate", "category 2 has no name"),
            ("--categories-file empty.txt", "empty.txt: the list is empty"),
            ("--categories-file none.txt", "cannot read none.txt"),
            ("--labels pose", "expected one of"),
        ):
            self.assertIn(message, self.refusal(f"--views 1 {options}"))
        self.write_scene([FLOOR], sky=WHITE_SKY)
        self.assertIn("no object of the scene has a class", self.refusal("--views 1 --categories duck"))
        self.assertNotIn("set", self.files())


class Continuing(ThingsTest):
    ALL = "--views 3 --size 24x18 --look-at 0,0.3,0 --distance 3 --labels all"

    def test_shards_equal_the_whole_and_a_damaged_mask_is_made_again(self) -> None:
        self.dataset(self.ALL, "whole")
        for shard in range(2):
            self.dataset(f"{self.ALL} --shard {shard}/2")
        self.assert_same_files("set", "whole")
        mask = self.folder / f"set/{SCENE}/mask_visib/000001_000002.png"
        mask.write_bytes(mask.read_bytes()[::-1])
        self.dataset(f"{self.ALL} --skip-existing")
        self.assertIn("kept 2 that existed", self.log)
        self.assert_same_files("set", "whole")
        self.assertIn("other files, options", self.refusal(f"{self.ALL} --skip-existing {CLASSES}"))

    def test_a_set_with_fewer_objects_leaves_no_masks_of_the_one_before(self) -> None:
        self.dataset(self.ALL)
        self.write_scene(THINGS[:1], sky=WHITE_SKY)
        self.dataset(self.ALL)
        self.assertEqual(len(list(self.folder.glob(f"set/{SCENE}/mask*/*"))), 2 * 3)

    def test_a_stored_set_with_whole_masks_goes_on(self) -> None:
        stored = Path(__file__).parents[2] / "data/stored"
        self.scene = "pane.json"
        shutil.copy(stored / self.scene, self.folder)
        shutil.copytree(stored / "version-3-set", self.folder / "set")
        poses = self.json(f"set/{SCENE}/scene_gt_info.json")["0"]
        self.dataset("--views 2 --size 8x6 --write amodal,bop --skip-existing")
        self.assertIn("kept 1 that existed", self.log)
        self.assertEqual(self.json(f"set/{SCENE}/scene_gt_info.json")["0"], poses)
