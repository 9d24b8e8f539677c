"""Data sets of random arrangements."""

import json

import numpy as np
from labels import LabelsTest, needs_pycocotools

MODELS = {
    "ball": {"shape": {"type": "sphere", "radius": 0.1, "segments": 12}, "position": [0.3, 0.1, 0]},
    "brick": {"shape": {"type": "box", "size": [0.2, 0.1, 0.15]}, "rotation": [0, 30, 0]},
    "ring": {"shape": {"type": "torus", "radius": 0.1, "tube_radius": 0.04, "segments": 12}},
    "can": {"shape": {"type": "cylinder", "radius": 0.06, "height": 0.2, "segments": 12}},
}
SET = "--arrange --objects 3:5 --lamps 0 --surroundings floor"


class Arrangements(LabelsTest):
    scene = "ball.json brick.json ring.json"

    def setUp(self) -> None:
        super().setUp()
        for name, model in MODELS.items():
            (self.folder / f"{name}.json").write_text(json.dumps({"version": 1, "objects": [model]}))

    def test_each_model_falls_on_its_mask_at_its_pose(self) -> None:
        for options in ("--keep-sizes", "--model-size 0.5 --floating --intrinsics 120,140,50,33"):
            self.dataset(f"{SET} --views 4 --size 96x72 --distractors can.json --labels bop {options}")
            self.assertGreater(len(self.assert_poses_fit_masks()), 8)
        self.assert_close(np.ptp(self.ply(1)[0], axis=0).max(), 500, 0.01)

    @needs_pycocotools
    def test_only_placed_models_are_annotated_and_each_is_one_instance(self) -> None:
        options = "--distractors can.json --distractor-count 3 --shapes 2 --categories duck,ring,brick,ball"
        frames = self.dataset(f"{SET} --views 4 --size 64x48 {options} --labels all --polygons")["frames"]
        coco, objects = self.coco(), list(self.bop_objects())
        for frame in frames:
            numbers = self.sixteen_bits("set/" + frame["instance_file_path"])
            depth = self.sixteen_bits("set/" + frame["depth_file_path"])
            self.assertGreater(((numbers == 0) & (depth > 0)).mean(), 0.3)
            self.assertIn(len(frame["instances"]), range(3, 6))
            annotations = coco.loadAnns(coco.getAnnIds(imgIds=[frame["view"]]))
            seen = [item for item in objects if item.view == frame["view"] and item.visible.any()]
            self.assertEqual([a["instance_id"] for a in annotations], np.unique(numbers[numbers > 0]).tolist())
            for annotation, item in zip(annotations, seen, strict=True):
                np.testing.assert_array_equal(coco.annToMask(annotation), item.visible)
                self.assertEqual(annotation["category_id"], item.pose["obj_id"])
                self.assertEqual(annotation["name"], frame["instances"][annotation["instance_id"] - 1]["name"])
                self.assertIn(coco.cats[annotation["category_id"]]["name"], annotation["name"])

    def test_a_pose_has_the_scale_of_its_object(self) -> None:
        options = f"{SET} --views 2 --size 96x72 --keep-sizes --object-scale 0.5:2 --shapes 0"
        self.scene = "brick.json"
        self.dataset(f"{options} --labels poses,amodal")
        annotations = self.json("set/annotations.json")["annotations"]
        self.assertEqual(len({item["scale"] for item in annotations}), len(annotations))
        turn = np.radians(30)
        corners = np.array([[x, y, z] for x in (-0.1, 0.1) for y in (-0.05, 0.05) for z in (-0.075, 0.075)])
        corners = corners @ np.array([[np.cos(turn), 0, -np.sin(turn)], [0, 1, 0], [np.sin(turn), 0, np.cos(turn)]])
        camera = np.array(self.json("set/transforms.json")["frames"][0]["opencv"]["K"])
        whole = [item for item in annotations if item["truncated_share"] == 0]
        self.assertGreater(len(whole), 2)
        for item in whole:
            pose, (x, y, width, height) = np.array(item["model_to_camera"]), item["amodal_bbox"]
            points = (item["scale"] * corners @ pose[:3, :3].T + pose[:3, 3]) @ camera.T
            pixels = points[:, :2] / points[:, 2:] + 0.5
            self.assert_close([pixels.min(axis=0), pixels.max(axis=0)], [[x, y], [x + width, y + height]], 1.5)
        self.assertIn("BOP's poses are rigid", self.refusal(f"{options} --labels bop"))

    def test_shards_and_continued_runs_equal_the_whole(self) -> None:
        options = f"{SET} --size 24x18 --labels all"
        # Only the whole is long enough to keep its models on the device.
        self.dataset(f"{options} --views 6", "whole")
        self.dataset(f"{options} --views 2")
        for shard in range(2):
            self.dataset(f"{options} --views 6 --shard {shard}/2 --skip-existing")
        self.assert_same_files("set", "whole")
        (self.folder / "set/annotations.json").unlink()
        self.dataset(f"{options} --views 6 --skip-existing --device 99")
        self.assert_same_files("set", "whole")
        for change in ("--seed 1", "--shapes 1", "--spp 2", "--fov 50"):
            self.assertIn("other files, options", self.refusal(f"{options} --views 7 --skip-existing {change}"))

    def test_options_for_one_scene_are_refused(self) -> None:
        for options, message in (
            ("--normalize", "excludes"),
            ("--look-at 0,0,0", "excludes"),
            ("--instances group", "each placed model is one"),
            ("--vary-lamp-tint 0.1", "choose the light"),
            ("--env studio", "only a sky map's file"),
            ("--ground shadow", "lays its own floor"),
            ("--categories ball,brick", 'the class "ring" of ring.json is not in the list'),
            ("--stats ball.json", "no output may overwrite an input"),
        ):
            self.assertIn(message, self.refusal(f"{SET} --views 1 {options}"))
        self.assertNotIn("set", self.files())
