"""Shading normals: smooth meshes, normal maps and bump maps."""

import numpy as np
from studio import WHITE, WHITE_SKY, SceneTest, ball, glass, parallel_camera, pixel_centres, probe, sun, wall

FINISHES = {
    "matte": WHITE,
    "plastic": {"base_color": 1, "roughness": 0.3},
    "mirror": {"base_color": 1, "metallic": 1, "roughness": 0},
    "rough metal": {"base_color": 1, "metallic": 1, "roughness": 0.5},
}


def cosine(normal: list[float], light: list[float]) -> float:
    return float(np.dot(normal, light) / np.linalg.norm(normal) / np.linalg.norm(light))


class Furnace(SceneTest):
    def test_a_steep_normal_map_leaves_no_dark_patch_even_from_a_low_view(self) -> None:
        angles = np.linspace(0, 2 * np.pi, 16, endpoint=False).reshape(4, 4)
        normals = np.stack([0.8 * np.cos(angles), 0.8 * np.sin(angles), np.full((4, 4), 0.6)], axis=-1)
        normal = {"texture": self.write_image("normals.exr", normals / 2 + 0.5), "filter": "nearest", "uv_scale": 5}
        camera = parallel_camera(0.8) | {"position": [0, -5, 1.5], "look_at": [0, 0, 0]}
        for name, finish in FINISHES.items():
            with self.subTest(name):
                picture = self.shoot([camera, wall(finish | {"normal": normal}, 10)], size=8, sky=WHITE_SKY)
                self.assert_mean(picture, 1)
                self.assert_close(picture, 1, 0.08)

    def test_a_smooth_ball_of_few_faces_disappears(self) -> None:
        for name, finish in (FINISHES | {"glass": glass(1.5)}).items():
            with self.subTest(name):
                picture = self.shoot([parallel_camera(), ball(finish, segments=8)], size=8, sky=WHITE_SKY)
                self.assert_mean(picture, 1)
                self.assert_close(picture, 1, 0.08)


class Terminator(SceneTest):
    def test_a_ball_of_few_faces_darkens_as_a_round_one_does(self) -> None:
        light = np.array([0.9, 0.35, 0.26]) / np.linalg.norm([0.9, 0.35, 0.26])
        objects = [parallel_camera(), ball(WHITE, segments=12), sun(light.tolist())]
        picture = self.shoot(objects, size=48, spp=8, bounces=0)[..., 0]
        x, y = pixel_centres(48)
        inner = np.hypot(x, y) < 0.8
        expected = np.maximum(x * light[0] + y * light[1] + np.sqrt(np.abs(1 - x * x - y * y)) * light[2], 0)
        # A face that shadowed itself would be black where up to 0.25 is expected.
        self.assert_close(picture[inner], expected[inner], 0.06)


class Direction(SceneTest):
    def assert_normal(self, material: dict[str, object], normal: list[float]) -> None:
        """A sun of each colour measures the normal along its direction."""
        lights = [[1.0, 0, 1], [0, 1.0, 1], [-0.5, -0.5, 1]]
        suns = [sun(light, color=color) for light, color in zip(lights, np.eye(3).tolist(), strict=True)]
        picture = self.shoot([probe(), wall(WHITE | material), *suns], spp=1024, bounces=0)
        self.assert_mean(picture, [cosine(normal, light) for light in lights])

    def test_red_in_a_normal_map_points_right_and_green_up(self) -> None:
        texture = self.write_image("normal.exr", [[(0.65, 0.4, 0.95)]])
        self.assert_normal({"normal": {"texture": texture}}, [0.3, -0.2, 0.9])

    def test_a_bump_map_leans_the_normal_away_from_its_rise(self) -> None:
        # Over the texture's width it rises by 0.6 to the right and 0.3 to the top; white is half that width high.
        x, y = pixel_centres(16, 1)
        texture = self.write_image("heights.exr", 0.5 + 0.6 * x + 0.3 * y)
        self.assert_normal({"normal": {"texture": texture, "part": "bump", "factor": 50}}, [-0.3, -0.15, 1])

    def test_a_bump_node_rises_by_its_scale_in_metres(self) -> None:
        x, y = pixel_centres(16, 1)
        height = {"node": "texture", "texture": self.write_image("heights.exr", 0.5 + 0.6 * x + 0.3 * y)}
        self.assert_normal({"normal": {"node": "bump", "height": height, "scale": 1}}, [-0.3, -0.15, 1])


class BumpShadows(SceneTest):
    def test_a_slope_keeps_its_own_cosine_and_loses_what_goes_beneath_the_surface(self) -> None:
        steep = {"normal": [np.sin(np.pi / 3), 0, 0.5]}
        scene = [probe(), wall(WHITE | steep | {"shadows_bumps": True})]
        self.assert_mean(self.shoot([*scene, sun((0, 0, 1))]), 0.5)
        # Smith's term for alpha^2 = tan^2 / 8, at 60 degrees.
        self.assert_mean(self.shoot([*scene, sun(steep["normal"])]), 2 / (1 + np.sqrt(1 + 3 * 3 / 8)))
        self.assertLess(self.shoot(scene, sky=WHITE_SKY).mean(), 0.75)
        self.assert_mean(self.shoot([probe(), wall(WHITE | steep)], sky=WHITE_SKY), 1)
