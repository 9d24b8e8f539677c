"""Each kind of light over a white floor, whose radiance is the irradiance over pi."""

import numpy as np
import numpy.typing as npt
from harness import Pixels
from studio import WHITE, Item, SceneTest, lamp, probe, sun, wall

MIRROR = {"base_color": 1, "metallic": 1, "roughness": 0}


def form_factor(x: tuple[float, float], y: tuple[float, float], height: float = 1) -> float:
    """From the origin to a parallel rectangle above it."""

    def corner(a: float, b: float) -> float:
        p, q = np.hypot(a, height), np.hypot(b, height)
        return float(a / p * np.arctan(b / p) + b / q * np.arctan(a / q)) / (2 * np.pi)

    return corner(x[1], y[1]) - corner(x[0], y[1]) - corner(x[1], y[0]) + corner(x[0], y[0])


class FloorTest(SceneTest):
    def floor(self, *lights: Item, material: Item = WHITE) -> Pixels:
        return self.shoot([probe(0.1), wall(material, 0.01), *lights], bounces=0)


class Lamps(FloorTest):
    def test_a_point_has_the_same_intensity_whatever_its_radius(self) -> None:
        for radius in (0, 0.8):
            picture = self.floor(lamp("point", [1, 0, 1], radius=radius, color=[1, 2, 3]))
            self.assert_mean(picture, np.array([1, 2, 3]) / np.sqrt(8) / np.pi)

    def test_a_spot_falls_off_between_its_angles_as_in_gltf(self) -> None:
        inner, outer, angle = np.cos(np.radians([20, 60, 45]))
        for radius in (0, 0.05):
            spot = {"type": "spot", "inner_angle": 20, "outer_angle": 60, "radius": radius}
            picture = self.floor({"light": spot, "position": [1, 0, 1]})
            self.assert_mean(picture, ((angle - outer) / (inner - outer)) ** 2 / np.sqrt(8) / np.pi)

    def test_a_sun_has_the_same_irradiance_whatever_its_angle(self) -> None:
        for angle in (0, 0.5, 40):
            self.assert_mean(self.floor(sun([1, 0, 1], angle=angle)), np.sqrt(0.5))

    def test_a_rectangle_follows_its_scale_and_shines_from_its_front_alone(self) -> None:
        panel = {"light": {"type": "rectangle", "size": [1, 0.5]}, "position": [0.5, 0, 1], "scale": [2, 1, 1]}
        self.assert_mean(self.floor(panel), form_factor((-0.5, 1.5), (-0.25, 0.25)))
        self.assert_mean(self.floor(panel | {"rotation": [180, 0, 0]}), 0)

    def test_a_disc_gives_its_form_factor(self) -> None:
        self.assert_mean(self.floor(lamp("disc", [0, 0, 1], radius=2)), 4 / 5)

    def test_a_sphere_gives_its_form_factor(self) -> None:
        self.assert_mean(self.floor(lamp("sphere", [1, 0, 1], radius=0.5)), 0.25 / np.sqrt(8))

    def test_a_mirror_shows_a_lamp_that_the_camera_sees_only_if_it_is_visible(self) -> None:
        self.assert_mean(self.floor(lamp("disc", [0, 0, 1], intensity=3), material=MIRROR), 3)
        for visible in (False, True):
            picture = self.shoot([probe(), lamp("sphere", [0, 0, 1], intensity=3, visible=visible)], spp=4)
            self.assert_mean(picture, 3 * visible)

    def test_ten_thousand_points_add_up(self) -> None:
        places = np.random.default_rng(1).uniform([-20, -20, 0.5], [20, 20, 3], size=(10_000, 3))
        picture = self.floor(*({"light": {"type": "point"}, "position": place} for place in places.tolist()))
        self.assert_mean(picture, np.sum(places[:, 2] / np.linalg.norm(places, axis=1) ** 3) / np.pi, 0.02)


class Emitters(FloorTest):
    """A ceiling at z = 1 that spans x = -0.5 to 1.5, so that its left and right halves count differently."""

    left, right = form_factor((-0.5, 0.5), (-1, 1)), form_factor((0.5, 1.5), (-1, 1))

    def ceiling(self, **material: object) -> Item:
        return wall({"base_color": 0, "specular": 0} | material, at=(0.5, 0, 1)) | {"rotation": [-90, 0, 0]}

    def halves(self, left: npt.ArrayLike, right: npt.ArrayLike) -> Item:
        return {"texture": self.write_image("halves.exr", np.array([[left, right]])), "filter": "nearest"}

    def test_a_texture_colours_the_light(self) -> None:
        picture = self.floor(self.ceiling(emission=self.halves((1, 0, 1), (0, 1, 1))))
        self.assert_mean(picture, [self.left, self.right, self.left + self.right], 0.02)

    def test_what_is_cut_out_gives_no_light(self) -> None:
        picture = self.floor(self.ceiling(emission=1, opacity=self.halves(0.2, 0.6), alpha_mode="mask"))
        self.assert_mean(picture, self.right, 0.02)

    def test_what_is_partly_transparent_gives_its_share(self) -> None:
        picture = self.floor(self.ceiling(emission=1, opacity=self.halves(0.2, 0.6)))
        self.assert_mean(picture, 0.2 * self.left + 0.6 * self.right, 0.02)

    def test_a_mirrored_emitter_keeps_its_front_and_mirrors_its_texture_alone_or_as_an_instance(self) -> None:
        ceiling = self.ceiling(emission=self.halves((1, 0, 1), (0, 1, 1)))
        for copies in (0, 3):
            below_the_floor = [ceiling | {"position": [3 * i, 0, -5]} for i in range(copies)]
            picture = self.floor(ceiling | {"scale": [-1, 1, 1]}, *below_the_floor)
            self.assert_mean(picture, [self.right, self.left, self.left + self.right], 0.02)

    def test_a_graph_on_emission_lights_the_floor(self) -> None:
        stripes = {"node": "checker", "scale": [2, 0.5, 1], "a": [1, 0, 1], "b": [0, 1, 1]}
        picture = self.floor(self.ceiling(emission=stripes))
        self.assert_mean(picture, [self.left, self.right, self.left + self.right], 0.02)
