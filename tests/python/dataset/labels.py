"""Reads a data set's labels as other programs do, and checks them against each other."""

import contextlib
import importlib.util
import io
import unittest
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
from studio import Array
from views import DatasetTest

Mask = npt.NDArray[np.bool_]
needs_pycocotools = unittest.skipUnless(
    importlib.util.find_spec("pycocotools"), "pycocotools is absent; ./dev test installs it"
)
SCENE = "bop/train_pbr/000000"


class BopObject(NamedTuple):
    view: int
    pose: Any
    info: Any
    camera: Array
    whole: Mask
    visible: Mask


def traced(corners: Array, camera: Array, shape: tuple[int, ...], margin: int = 0) -> Mask:
    """The pixels whose centre's ray meets one of the triangles, which are in the camera's space."""
    y, x = np.mgrid[-margin * shape[0] : (1 + margin) * shape[0], -margin * shape[1] : (1 + margin) * shape[1]]
    rays = np.stack([x, y, np.ones_like(x)], axis=-1) @ np.linalg.inv(camera).T
    hit = np.zeros(x.shape, dtype=bool)
    for a, b, c in corners:
        across, q = np.cross(rays, c - a), np.cross(-a, b - a)
        with np.errstate(divide="ignore", invalid="ignore"):
            u, v, t = np.array([across @ -a, rays @ q, np.full(x.shape, (c - a) @ q)]) / (across @ (b - a))
            hit |= (u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0)
    return hit


def box_of(mask: Mask) -> list[int]:
    y, x = np.nonzero(mask)
    return [x.min(), y.min(), x.max() - x.min() + 1, y.max() - y.min() + 1]


class LabelsTest(DatasetTest):
    def coco(self, folder: str = "set") -> Any:
        from pycocotools.coco import COCO

        with contextlib.redirect_stdout(io.StringIO()):
            return COCO(str(self.folder / folder / "annotations.json"))

    def ply(self, number: int, folder: str = "set") -> tuple[Array, npt.NDArray[np.int32]]:
        """One of BOP's models: its vertices, and its triangles."""
        header, body = (self.folder / folder / f"bop/models/obj_{number:06}.ply").read_bytes().split(b"end_header\n", 1)
        counts = [int(line.split()[2]) for line in header.splitlines() if line.startswith(b"element")]
        vertices = np.frombuffer(body, [("at", "<f4", 3), ("normal", "<f4", 3), ("color", "u1", 3)], counts[0])
        faces = np.frombuffer(body[vertices.nbytes :], [("count", "u1"), ("corners", "<i4", 3)])
        self.assertEqual(len(faces), counts[1])
        return vertices["at"].astype(np.float64), faces["corners"]

    def bop_objects(self, folder: str = "set") -> Iterator[BopObject]:
        cameras, poses, infos = (self.json(f"{folder}/{SCENE}/scene_{n}.json") for n in ("camera", "gt", "gt_info"))
        for key, objects in poses.items():
            self.assertEqual(len(objects), len(infos[key]))
            for index, pose in enumerate(objects):
                whole, visible = (
                    self.pixels(f"{folder}/{SCENE}/{kind}/{int(key):06}_{index:06}.png")[..., 0] == 1
                    for kind in ("mask", "mask_visib")
                )
                camera = np.reshape(cameras[key]["cam_K"], (3, 3))
                yield BopObject(int(key), pose, infos[key][index], camera, whole, visible)

    def assert_poses_fit_masks(self, folder: str = "set") -> list[BopObject]:
        """Each model's vertices lie on its mask within a pixel, and its triangles cover just that mask."""
        objects = list(self.bop_objects(folder))
        near = []
        for item in objects:
            rotation = np.reshape(item.pose["cam_R_m2c"], (3, 3))
            self.assert_close(rotation @ rotation.T, np.eye(3), 1e-9)
            self.assert_close(np.linalg.det(rotation), 1, 1e-9)
            vertices, triangles = self.ply(item.pose["obj_id"], folder)
            points = vertices @ rotation.T + item.pose["cam_t_m2c"]
            # A pixel's centre may lie on an edge, to the precision of the file.
            self.assertLessEqual((traced(points[triangles], item.camera, item.whole.shape) != item.whole).sum(), 1)
            self.assertFalse((item.visible & ~item.whole).any())

            pixels = (points @ item.camera.T)[:, :2] / points[:, 2:]
            is_well_inside = (points[:, 2] > 0) & ((pixels > 1) & (pixels < np.flip(item.whole.shape) - 2)).all(axis=1)
            # From the nearest point of a pixel's square.
            offsets = np.abs(pixels[is_well_inside, None] - np.argwhere(item.whole)[:, ::-1]) - 0.5
            near += (offsets.max(axis=2).min(axis=1) <= 1).tolist()
        self.assertGreater(len(near), 100)
        self.assertTrue(all(near), f"{near.count(False)} of {len(near)} vertices miss their masks")
        return objects
