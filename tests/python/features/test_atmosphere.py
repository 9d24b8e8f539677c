"""Blender's physical sky, against what Cycles renders in Blender 5.0.1."""

import numpy as np
from studio import SceneTest

SINGLE = {"multiple_scattering": False}
HIGH_AND_HAZY = {
    "sun_elevation": 30,
    "altitude": 3000,
    "air_density": 2,
    "aerosol_density": 5,
    "ozone_density": 3,
    "sun_rotation": 70,
}
# Of a panorama of 128 x 64 pixels with +X in its centre. The last lies below the horizon.
BLOCKS = np.s_[:16, 32:64], np.s_[16:32, 32:64], np.s_[16:32, 64:96], np.s_[34:48, 96:]
# The parameters, the sun's irradiance, and the mean of each of those blocks without the disc.
OF_CYCLES = [
    (
        SINGLE | {"sun_elevation": 60},
        (150.1, 124.4, 99.26),
        [(3.617, 3.957, 5.21), (3.186, 4.104, 5.568), (1.992, 2.801, 3.97), (0.1411, 0.1415, 0.1182)],
    ),
    (
        SINGLE | {"sun_elevation": 5},
        (73.09, 38.45, 8.406),
        [(0.452, 0.6761, 0.9416), (3.912, 3.246, 2.308), (1.416, 1.803, 1.806), (0.0712, 0.0479, 0.01424)],
    ),
    (
        SINGLE | {"sun_elevation": 0},
        (3.602, 0.6577, 0),
        [(0.1658, 0.2139, 0.2737), (0.8963, 0.6763, 0.5257), (0.4741, 0.4679, 0.4151), (0.002361, 0.0004108, 0)],
    ),
    (
        SINGLE | HIGH_AND_HAZY,
        (139.1, 106.3, 68.19),
        [(1.259, 2.008, 3.453), (5.306, 6.279, 7.219), (2.912, 3.946, 5.003), (0.2827, 0.2417, 0.1458)],
    ),
    (
        {"sun_elevation": 60},
        (161.4, 138.8, 109.6),
        [(3.042, 4.755, 8.1), (4.92, 7.757, 11.96), (3.962, 6.393, 10.03), (0.09995, 0.1571, 0.2827)],
    ),
    (
        {"sun_elevation": 15},
        (126.7, 93.64, 53),
        [(0.8335, 1.633, 3.269), (6.055, 7.409, 8.968), (2.786, 4.41, 6.603), (0.04799, 0.07737, 0.1372)],
    ),
    (
        {"sun_elevation": 1},
        (17.91, 3.997, 0),
        [(0.266, 0.3628, 0.6148), (1.885, 1.347, 1.24), (0.9589, 0.9361, 1.086), (0.005663, 0.00546, 0.01427)],
    ),
    (
        {"sun_elevation": -3},
        (0, 0, 0),
        [
            (0.02668, 0.03631, 0.1044),
            (0.1409, 0.1307, 0.2376),
            (0.05206, 0.06749, 0.1776),
            (0.0002966, 0.001235, 0.004819),
        ],
    ),
    (
        HIGH_AND_HAZY,
        (126.5, 102.1, 73.96),
        [(1.186, 2.551, 5.413), (4.68, 7.384, 11.13), (3.644, 5.895, 9.18), (2.229, 3.375, 5.23)],
    ),
    (
        {"sun_elevation": 10, "sun_size": 10, "sun_intensity": 0.5, "aerosol_density": 0},
        (53.95, 35.65, 16.91),
        [(0.6099, 1.252, 2.526), (2.837, 4.366, 6.066), (2.631, 4.031, 5.623), (0.02365, 0.04087, 0.06845)],
    ),
]


class Atmospheres(SceneTest):
    def test_the_sky_is_that_of_cycles(self):
        camera = {"camera": {"projection": "equirectangular"}, "rotation": [0, -90, 0]}
        for atmosphere, _, expected in OF_CYCLES:
            picture = self.shoot([camera], (128, 64), 2, sky={"atmosphere": atmosphere | {"sun_disc": False}})
            found = [picture[block].mean(axis=(0, 1)) for block in BLOCKS]
            # docs/performance.md lists the differences.
            for block, wanted, tolerance in zip(found, expected, [0.04, 0.04, 0.04, 0.15], strict=True):
                np.testing.assert_allclose(block, wanted, atol=tolerance * max(wanted), err_msg=str(atmosphere))

    def test_the_sun_stands_where_it_does_in_cycles_and_gives_its_light(self):
        for atmosphere, irradiance, _ in OF_CYCLES[1:4] + OF_CYCLES[6:]:
            up, around = np.radians([atmosphere["sun_elevation"], atmosphere.get("sun_rotation", 0)])
            towards = [np.cos(up) * np.sin(around), np.sin(up), -np.cos(up) * np.cos(around)]
            camera = {"camera": {"fov": 0.1}, "look_at": towards}
            skies = [{"atmosphere": atmosphere | {"sun_disc": shown}} for shown in (True, False)]
            disc = np.subtract(*(self.shoot([camera], 1, 1, sky=sky)[0, 0] for sky in skies))
            solid_angle = np.pi * np.sin(np.radians(atmosphere.get("sun_size", 0.545)) / 2) ** 2
            self.assert_close(disc * solid_angle, irradiance, 0.005 * max(irradiance))

    def test_the_ends_of_the_ranges_give_a_finite_sky(self):
        camera = {"camera": {"projection": "equirectangular"}}
        thick = {"air_density": 1000, "aerosol_density": 1000, "ozone_density": 1000, "altitude": 0, "sun_size": 0}
        empty = {"air_density": 0, "aerosol_density": 0, "ozone_density": 0, "altitude": 1e5, "sun_size": 90}
        for model in {}, SINGLE:
            self.assertTrue(np.isfinite(self.shoot([camera], spp=4, sky={"atmosphere": model | thick})).all())
            self.assertNotIn("warning", self.log)
            self.assert_close(self.shoot([camera], spp=4, sky={"atmosphere": model | empty | {"sun_disc": False}}), 0)

    def test_it_is_not_combined_with_daylight(self):
        self.write_scene([], sky={"atmosphere": {}, "daylight": {}})
        self.assertIn("cannot be combined", self.angara("info scene.json", status=2).stderr)
