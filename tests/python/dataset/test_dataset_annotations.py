"""Masks, and COCO's annotations."""

import base64
import contextlib
import importlib.util
import io
import unittest

import numpy as np
from harness import Gltf
from views import DatasetTest, crates

VIEWS = "--views 5 --size 64x40 --fov 30 --distance 3:6"


class Annotations(DatasetTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(crates())

    @unittest.skipUnless(importlib.util.find_spec("pycocotools"), "pycocotools is absent; ./dev test installs it")
    def test_pycocotools_reads_the_same_masks_boxes_and_areas(self) -> None:
        from pycocotools import mask as rle
        from pycocotools.coco import COCO

        # From within a crate, masks touch every edge of the image.
        for options in (VIEWS, "--views 5 --size 64x40 --look-at -0.8,0.4,0 --distance 0.2"):
            frames = self.dataset(options)["frames"]
            with contextlib.redirect_stdout(io.StringIO()):
                coco = COCO(str(self.folder / "set/annotations.json"))
            self.assertEqual(len(coco.anns), len(coco.dataset["annotations"]))
            self.assertEqual([coco.imgs[f["view"]]["file_name"] for f in frames], [f["file_path"] for f in frames])
            for frame in frames:
                mask = self.sixteen_bits("set/" + frame["instance_file_path"])
                annotations = coco.loadAnns(coco.getAnnIds(imgIds=[frame["view"]]))
                self.assertEqual([a["instance_id"] for a in annotations], np.unique(mask[mask > 0]).tolist())
                self.assertGreater(len(annotations), 0)
                for annotation in annotations:
                    own = mask == annotation["instance_id"]
                    np.testing.assert_array_equal(coco.annToMask(annotation), own)
                    encoded = rle.encode(np.asfortranarray(own, dtype=np.uint8))
                    self.assertEqual(annotation["segmentation"]["counts"], encoded["counts"].decode())
                    self.assertEqual(annotation["bbox"], rle.toBbox(encoded).tolist())
                    self.assertEqual(annotation["area"], own.sum())

    def test_a_number_stands_for_the_same_named_object_in_every_view(self) -> None:
        frames = self.dataset(f"{VIEWS} --instances group --aov position --spp 16")["frames"]
        instances = self.json("set/instances.json")["instances"]
        self.assertEqual([instance["instance_id"] for instance in instances], [1, 2, 3])
        middles = {"left": -0.8, "caisse à droite": 0.7, "/[0]": 0}
        names = self.spec("set/layers/000000.exr").channelnames
        for frame in frames:
            mask = self.sixteen_bits("set/" + frame["instance_file_path"])
            layers = self.pixels("set/" + frame["layers_file_path"])
            np.testing.assert_array_equal(mask > 0, layers[..., names.index("Z")] > 0)
            for number in np.unique(mask[mask > 0]):
                x = np.median(layers[..., names.index("position.X")][mask == number])
                self.assert_close(x, middles[instances[number - 1]["name"]], 0.41)

    def test_classes_come_from_the_extras_of_ancestors(self) -> None:
        for level, crate_count, other_count in (("object", 12, 6), ("class", 2, 6), ("group", 2, 1)):
            self.dataset(f"{VIEWS} --instances {level}")
            instances, coco = self.json("set/instances.json")["instances"], self.json("set/annotations.json")
            classes = sorted(instance["class"] for instance in instances)
            self.assertEqual(classes, ["crate"] * crate_count + ["object"] * other_count)
            categories = {category["id"]: category["name"] for category in coco["categories"]}
            self.assertEqual(categories, {1: "crate", 2: "object"})
            for annotation in coco["annotations"]:
                instance = instances[annotation["instance_id"] - 1]
                self.assertEqual(annotation["name"], instance["name"])
                is_crate = instance["path"].startswith(("/left", "/caisse"))
                self.assertEqual(categories[annotation["category_id"]], "crate" if is_crate else "object")

    def test_the_ground_that_catches_shadows_is_no_instance(self) -> None:
        self.dataset("--views 1 --size 16x16 --elevation 60 --ground shadow --instances group")
        self.assertEqual(len(self.json("set/instances.json")["instances"]), 3)
        self.assertEqual(self.sixteen_bits("set/masks/000000.png")[-1, 0], 0)

    def test_more_instances_than_a_mask_can_number_are_refused(self) -> None:
        gltf, places = Gltf().wall(), np.zeros((65536, 3), dtype="<f4")
        uri = "data:application/octet-stream;base64," + base64.b64encode(places.tobytes()).decode()
        buffer = gltf.add("buffers", uri=uri, byteLength=places.nbytes)
        view = gltf.add("bufferViews", buffer=buffer, byteLength=places.nbytes)
        accessor = gltf.add("accessors", bufferView=view, componentType=5126, count=len(places), type="VEC3")
        gltf.parts["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": accessor}}}
        self.write(gltf)
        self.assertIn("65536 instances, and a 16-bit mask tells 65535 apart", self.refusal("--views 1"))

    def test_only_what_is_asked_for_is_written(self) -> None:
        self.dataset("--views 1 --size 8x8 --write depth,coco --format jpg --background white")
        lists = ["annotations.json", "instances.json", "transforms.json"]
        self.assertCountEqual(
            self.contents("set"), ["images/000000.jpg", "depth/000000.exr", "views/000000.json", *lists]
        )
