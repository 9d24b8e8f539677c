"""Poses, intrinsics, depth and normals."""

from typing import Any

import numpy as np
from harness import Gltf
from studio import Array, Item, ball
from views import DatasetTest, add_box, crates

LOW, HIGH = (-2.0, -1.5, -2.5), (3.0, 2.0, 1.75)
INSIDE = "--sphere --look-at 0.2,0.1,-0.3 --distance 0.3:1.2"
ODD_LENS = "--size 48x32 --intrinsics 41.5,29.25,19.3,21.8"
FRONT = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]


def room() -> Gltf:
    gltf = Gltf()
    add_box(gltf, LOW, HIGH)
    return gltf


def points_by_nerfstudio(lens: Item, frame: Item, depth: Array) -> Array:
    v, u = np.indices(depth.shape) + 0.5
    rays = np.stack([(u - lens["cx"]) / lens["fl_x"], (lens["cy"] - v) / lens["fl_y"], -np.ones_like(u)], axis=-1)
    to_world = np.array(frame["transform_matrix"])
    return np.asarray((rays * depth[..., None]) @ to_world[:3, :3].T + to_world[:3, 3])


def project_by_opencv(frame: Item, points: Array) -> Array:
    """The column, the row and the depth."""
    to_camera = np.array(frame["opencv"]["world_to_camera"])
    seen = (points @ to_camera[:3, :3].T + to_camera[:3, 3]) @ np.array(frame["opencv"]["K"]).T
    return np.concatenate([seen[..., :2] / seen[..., 2:], seen[..., 2:]], axis=-1)


def onto_walls(points: Array) -> Array:
    """The nearest point on a wall of the room."""
    gaps = np.concatenate([LOW - points, HIGH - points], axis=-1)
    nearest = np.abs(gaps).argmin(axis=-1)[..., None]
    return np.asarray(points + np.take_along_axis(gaps, nearest, axis=-1) * (np.arange(3) == nearest % 3))


def positions(transforms: Any) -> Array:
    return np.array([frame["transform_matrix"] for frame in transforms["frames"]])[:, :3, 3]


class Reprojection(DatasetTest):
    def depth(self, frame: Item) -> Array:
        return self.pixels("set/" + frame["float_depth_file_path"])[..., 0].astype(np.float64)

    def test_depth_and_both_sets_of_matrices_reproject_a_known_room(self) -> None:
        self.write(room())
        for lens in ("--size 48x32 --fov 70", ODD_LENS):
            transforms = self.dataset(f"--views 4 {INSIDE} {lens}")
            for frame in transforms["frames"]:
                depth = self.depth(frame)
                points = points_by_nerfstudio(transforms, frame, depth)
                self.assert_close(points, onto_walls(points), 2e-5)
                seen = project_by_opencv(frame, onto_walls(points))
                self.assert_close(seen[..., 1::-1], np.indices(depth.shape).transpose(1, 2, 0), 0.01)
                self.assert_close(seen[..., 2], depth, 1e-4)
                self.assert_close(self.sixteen_bits("set/" + frame["depth_file_path"]), 1000 * depth, 0.5)
        self.assertEqual([transforms[key] for key in ("fl_x", "fl_y", "cx", "cy")], [41.5, 29.25, 19.3, 21.8])
        self.assertAlmostEqual(transforms["camera_angle_x"], 2 * np.arctan(24 / 41.5))

    def test_a_small_light_at_a_known_point_appears_where_the_matrices_put_it(self) -> None:
        self.scene, point = "scene.json", np.array([0.15, -0.2, 0.1])
        self.write_scene([ball({"emission": 1, "base_color": 0, "specular": 0}, 0.12) | {"position": point.tolist()}])
        options = f"--views 3 --sphere --look-at 0,0,0 --distance 3 {ODD_LENS} --format exr --spp 128 --write color"
        for frame in self.dataset(options)["frames"]:
            light = self.pixels("set/" + frame["file_path"])[..., 0]
            centroid = (np.indices(light.shape)[::-1] * light).sum(axis=(1, 2)) / light.sum()
            self.assert_close(centroid, project_by_opencv(frame, point)[:2], 0.1)
            header = self.spec("set/" + frame["file_path"])
            ndc = np.append(point, 1) @ np.reshape(header.getattribute("worldToNDC"), (4, 4))
            self.assert_close(centroid + 0.5, ndc[:2] / ndc[3] * (48, 32), 0.1)

    def test_normals_are_those_of_a_known_plane_in_either_space(self) -> None:
        self.write(Gltf().quad([(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)]))
        for space in ("world", "camera"):
            options = f"--views 1 --elevation 40:60 {ODD_LENS} --spp 16 --normal-space {space} --aov view-normal"
            (frame,) = self.dataset(options)["frames"]
            hit, encoded = self.depth(frame) > 0, self.sixteen_bits("set/" + frame["normal_file_path"])
            up_in_camera = frame["transform_matrix"][1][:3]
            self.assert_close(encoded[hit] / 65535 * 2 - 1, (0, 1, 0) if space == "world" else up_in_camera)
            self.assert_close(encoded[~hit], 0)
        names = self.spec("set/layers/000000.exr").channelnames
        middle = self.pixels("set/layers/000000.exr")[21, 19]
        self.assert_close([middle[names.index(f"view-normal.{axis}")] for axis in "XYZ"], up_in_camera)

    def test_millimetres_are_zero_beyond_their_range_and_where_nothing_is_hit(self) -> None:
        scene = Gltf()
        for left, z in ((-99, -65.5), (0, -65.6)):
            scene.quad([(left, 0, z), (left + 99, 0, z), (left + 99, 99, z), (left, 99, z)])
        self.write(scene)
        self.write_json("poses.json", {"camera_angle_x": 1, "frames": [{"transform_matrix": FRONT}]})
        (frame,) = self.dataset("--poses poses.json --size 2x2 --depth-miss -1")["frames"]
        self.assert_close(self.depth(frame), [[65.5, 65.6], [-1.0, -1.0]])
        self.assert_close(self.sixteen_bits("set/depth_mm/000000.png"), [[65500, 0], [0, 0]], 0)
        self.assertIn("beyond 65.535 m", self.log)


class RandomViews(DatasetTest):
    def test_cameras_are_level_and_cover_their_part_of_the_sphere_evenly(self) -> None:
        self.write(crates())
        options = "--views 120 --size 1x1 --write color --look-at 1,2,3 --distance 4:5"
        for part, lowest in (("--sphere", -1), ("--hemisphere", 0)):
            transforms = self.dataset(f"{options} {part}")
            poses = np.array([frame["transform_matrix"] for frame in transforms["frames"]])
            offsets = positions(transforms) - (1, 2, 3)
            distances = np.linalg.norm(offsets, axis=1)
            self.assert_close(poses[:, :3, 2], offsets / distances[:, None], 1e-12)
            self.assert_close(poses[:, 1, 0], 0, 0)
            self.assertTrue((poses[:, 1, 1] > 0).all())
            # Each is uniform from 0 to 1, the height by Archimedes' theorem. Kolmogorov's bound for 0.1% is 0.18.
            turns = np.arctan2(offsets[:, 0], offsets[:, 2]) / (2 * np.pi) % 1
            for shares in (distances - 4, turns, (poses[:, 1, 2] - lowest) / (1 - lowest)):
                self.assert_close(shares, 0.5, 0.5)
                self.assert_close(np.sort(shares), (np.arange(120) + 0.5) / 120, 0.18)

    def test_the_whole_model_is_in_every_view_and_not_small(self) -> None:
        self.scene = "scene.json"
        self.write_scene([ball({}, 7) | {"position": [100, 20, 0]}], sky={"color": 1})
        for frame in self.dataset("--views 3 --sphere --size 30x40 --transparent")["frames"]:
            mask = self.sixteen_bits("set/" + frame["instance_file_path"])
            self.assertEqual(mask[1:-1, 1:-1].sum(), mask.sum())
            self.assertGreaterEqual(mask.any(axis=0).sum(), 26)
            self.assertEqual(self.pixels("set/" + frame["file_path"])[0, 0, 3], 0)

    def test_a_scene_files_crop_does_not_cut_the_views(self) -> None:
        self.scene = "scene.json"
        self.write_scene([ball({}, 1)], sky={"color": 1}, render={"size": [12, 8], "crop": [1, 1, 2, 2]})
        (frame,) = self.dataset("--views 1")["frames"]
        for key in ("file_path", "float_depth_file_path", "instance_file_path"):
            self.assertEqual(self.pixels("set/" + frame[key]).shape[:2], (8, 12))

    def test_another_seed_gives_other_views(self) -> None:
        self.write(crates())
        first, second = (positions(self.dataset(f"--views 2 --size 1x1 --seed {seed}")) for seed in (0, 1))
        self.assertEqual(len(np.unique(np.concatenate([first, second]), axis=0)), 4)


class Poses(DatasetTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(room())

    def posed(self, poses: Item, options: str = "") -> Any:
        self.write_json("poses.json", poses)
        return self.dataset(f"--poses poses.json {options}")

    def test_our_own_file_read_back_gives_the_same_files(self) -> None:
        self.write(room().lamp((0, 0, 0), 3))
        self.dataset(f"--views 3 {INSIDE} {ODD_LENS} --seed 5 --vary-lamp-tint 0.5", "first")
        self.dataset("--poses first/transforms.json --seed 5 --vary-lamp-tint 0.5", "second")
        self.assert_same_files("first", "second")

    def test_each_frame_may_have_its_own_intrinsics(self) -> None:
        own: Item = {"fl_x": 9, "fl_y": 14, "cx": 3, "cy": 11.5, "w": 10, "h": 20}
        frames = [{"transform_matrix": FRONT}, {"transform_matrix": FRONT[:3]} | own]
        transforms = self.posed({"fl_x": 8, "w": 16, "h": 12, "k1": 0, "frames": frames})
        self.assertNotIn("fl_x", transforms)
        shared: Item = {"fl_x": 8, "fl_y": 8, "cx": 8, "cy": 6, "w": 16, "h": 12}
        for frame, lens in zip(transforms["frames"], (shared, own), strict=True):
            self.assertEqual({key: frame[key] for key in lens}, lens)
            depth = self.pixels("set/" + frame["float_depth_file_path"])[..., 0].astype(np.float64)
            self.assertEqual(depth.shape, (lens["h"], lens["w"]))
            points = points_by_nerfstudio(lens, frame, depth)
            self.assert_close(points, onto_walls(points), 2e-5)

    def test_a_size_scales_the_intrinsics_and_options_replace_them(self) -> None:
        poses = {
            "fl_x": 80,
            "fl_y": 60,
            "cx": 70,
            "cy": 50,
            "w": 160,
            "h": 120,
            "frames": [{"transform_matrix": FRONT}],
        }
        for options, expected in (
            ("", [8, 6, 7, 5]),
            ("--intrinsics 1,2,3,4", [1, 2, 3, 4]),
            ("--fov 90", [6, 6, 8, 6]),
        ):
            transforms = self.posed(poses, f"--size 16x12 {options}")
            self.assert_close([transforms[key] for key in ("fl_x", "fl_y", "cx", "cy")], expected)

    def test_blenders_poses_with_only_an_angle_are_turned_upright(self) -> None:
        # From -Y, where Blender has the front, 30 degrees to the right; with four decimals.
        matrix = [[0.866, 0, 0.5, 0.5], [0.5, 0, -0.866, -0.866], [0, 1, 0, 0.25], [0, 0, 0, 1]]
        poses = {"camera_angle_x": np.pi / 2, "frames": [{"file_path": "./train/r_0", "transform_matrix": matrix}]}
        self.posed(poses, "--size 8x4")
        self.assertIn("--poses-up z", self.log)
        transforms = self.posed(poses, "--size 8x4 --poses-up z")
        self.assert_close([transforms[key] for key in ("fl_x", "fl_y", "cx", "cy")], [4, 4, 4, 2])
        pose = np.array(transforms["frames"][0]["transform_matrix"])
        self.assert_close(pose[:3], [[0.866, 0, 0.5, 0.5], [0, 1, 0, 0.25], [-0.5, 0, 0.866, 0.866]])
        self.assert_close(pose[:3, :3] @ pose[:3, :3].T, np.eye(3), 1e-12)
        self.assertEqual(self.posed(poses | {"up_axis": "+Z"}, "--size 8x4"), transforms)
        self.write_json("poses.json", poses | {"up_axis": "-X"})
        self.assertIn("up_axis", self.refusal("--poses poses.json"))

    def test_what_is_not_a_rigid_pinhole_is_refused_by_its_place(self) -> None:
        faults: list[tuple[Item, str]] = [
            ({"k1": 0.1}, "frames[1].k1: lens distortion"),
            ({"distortion_params": [0, 0.1]}, "frames[1].distortion_params[1]: lens distortion"),
            ({"camera_model": "OPENCV_FISHEYE"}, "not a pinhole"),
            ({"transform_matrix": np.diag([2, 2, 2, 1]).tolist()}, "frames[1].transform_matrix: is not rigid"),
            ({"transform_matrix": np.diag([-1, 1, 1, 1]).tolist()}, "is not rigid"),
            ({"transform_matrix": [*FRONT[:3], [1, 2, 3, 1]]}, "is not rigid"),
            ({"transform_matrix": [1, 2]}, "rows of four numbers"),
            ({"fl_x": 0}, "frames[1].fl_x"),
            ({"camera_angle_x": 40}, "radians"),
            ({"w": 8}, "h: is missing"),
        ]
        for fault, message in faults:
            frames = [{"transform_matrix": FRONT}, {"transform_matrix": FRONT} | fault]
            self.write_json("poses.json", {"camera_angle_x": 1, "frames": frames})
            error = self.refusal("--poses poses.json")
            self.assertIn("poses.json: ", error)
            self.assertIn(message, error)
        self.assertNotIn("set", self.files())
