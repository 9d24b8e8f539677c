"""Seeded changes of sky and lamps. What a view records must be what it shows."""

import numpy as np
from studio import WHITE, Item, ball, sun, wall
from views import DatasetTest

FRONT = "--azimuth 0 --elevation 0 --look-at 0,0,0 --distance 3 --fov 1 --size 1x1 --format exr --write color"


class Light(DatasetTest):
    scene = "scene.json"

    def color(self, frame: Item) -> list[float]:
        return list(self.pixels("set/" + frame["file_path"])[0, 0, :3])

    def test_the_sky_has_the_recorded_map_strength_and_tint(self) -> None:
        self.write_scene([ball({}, 0.1) | {"position": [0, 5, 0]}])
        (self.folder / "skies").mkdir()
        colors = {"red.exr": (1, 0.5, 0.25), "blue.exr": (0.25, 0.5, 1)}
        for name, color in colors.items():
            self.write_image(f"skies/{name}", np.full((2, 4, 3), color))
        options = "--vary-env skies --env-strength 2 --vary-env-strength 3:4 --vary-env-tint 0.1"
        frames = self.dataset(f"--views 12 {FRONT} {options}")["frames"]
        self.assertEqual({frame["light"]["env"] for frame in frames}, set(colors))
        factors = np.array([frame["light"]["env_factor"] for frame in frames])
        self.assertEqual(len(np.unique(factors)), 36)
        self.assertTrue(((factors >= 3 * 0.9) & (factors <= 4 * 1.1)).all())
        for frame, factor in zip(frames, factors, strict=True):
            self.assert_close(self.color(frame), 2 * factor * colors[frame["light"]["env"]], 1e-3)

    def test_the_sky_turns_by_the_recorded_angle(self) -> None:
        self.write_scene([ball({}, 0.1) | {"position": [0, 5, 0]}])
        self.write_image("ramp.exr", np.tile((np.arange(64) + 0.5) / 64, (4, 1)))
        frames = self.dataset(f"--views 4 {FRONT} --env ramp.exr --env-rotate 20 --vary-env-rotate 10:200")["frames"]
        for frame in frames:
            # The camera looks along -Z, where the unturned map has u = 0.25.
            self.assert_close(frame["light"]["env_rotate"], 105, 95)
            self.assert_close(self.color(frame), 0.25 + (20 + frame["light"]["env_rotate"]) / 360, 0.005)

    def test_each_lamp_has_its_own_recorded_factor(self) -> None:
        self.write_scene([wall(WHITE), sun((0, 0, 1), color=[1, 0, 0]), sun((0, 0, 1), color=[0, 1, 0])])
        for frame in self.dataset(f"--views 3 {FRONT} --spp 1024 --vary-lamp-strength 0.5:2")["frames"]:
            red, green = (factor[0] for factor in frame["light"]["lamp_factors"])
            self.assertNotEqual(red, green)
            self.assert_close(self.color(frame), (red, green, 0), 0.01)

    def test_varying_what_is_not_there_is_pointed_out(self) -> None:
        self.write_scene([wall(WHITE)], sky={"color": 1})
        self.dataset(f"--views 1 {FRONT} --vary-lamp-tint 0.2")
        self.assertIn("no lamps to vary", self.log)
