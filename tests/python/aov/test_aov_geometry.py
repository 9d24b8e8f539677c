"""The AOVs that describe the surface that the camera sees."""

import numpy as np
from layers import LayerTest
from studio import WHITE, Item, glass, node, parallel_camera, pixel_centres, probe, slab, smoke, wall

EYE: Item = {"camera": {"fov": 90}, "position": [0, 0, 4]}


class Depth(LayerTest):
    def test_depth_is_along_the_axis_and_distance_from_the_eye_through_the_centre_of_the_lens(self) -> None:
        lens = EYE | {"camera": {"fov": 90, "aperture_radius": 0.5, "focus_distance": 1}}
        layers = self.layers("depth,distance", [lens, wall(WHITE, 20)])
        x, y = pixel_centres(8, 8)
        self.assert_close(layers["Z"], 4)
        self.assert_close(layers["distance.Y"], np.sqrt(x**2 + y**2 + 16))

    def test_depth_is_never_blended_at_an_edge_and_a_miss_has_the_chosen_value(self) -> None:
        x, y = pixel_centres(8)
        for option, miss in (("", 0), ("--depth-miss -1", -1), ("--depth-miss inf", np.inf)):
            layers = self.layers("depth", [parallel_camera(), wall(WHITE, 0.8)], f"--filter gaussian {option}")
            self.assert_close(layers["Z"], np.where(np.maximum(abs(x), abs(y)) < 0.4, 5, miss))

    def test_depth_passes_cut_outs_and_smoke_and_stops_at_glass(self) -> None:
        for front, depth in (
            (wall({"opacity": 0.49}, at=(0, 0, 2)), 5),
            (wall({"opacity": 0.51}, at=(0, 0, 2)), 3),
            (wall({"opacity": 0.7, "alpha_mode": "mask", "alpha_cutoff": 0.8}, at=(0, 0, 2)), 5),
            (slab(smoke(scattering=1), 1, 2), 5),
            (slab(glass(1.5), 1, 2), 3),
        ):
            self.assert_close(self.layers("depth", [parallel_camera(1), wall(WHITE), front])["Z"], depth)

    def test_the_matrices_in_the_header_take_each_position_to_its_pixel_and_depth(self) -> None:
        lenses: list[Item] = [{"fov": 40}, {"projection": "orthographic", "height": 3}]
        for lens in lenses:
            camera = {"camera": lens | {"shift": [0.1, -0.2]}, "position": [1, 2, 5], "look_at": [0, 0, 0]}
            layers = self.layers("position,depth", [camera, wall(WHITE, 50)], size=(48, 32))
            points = np.dstack([self.layer("position", "XYZ"), np.ones((32, 48))])
            spec = self.spec("out.exr")
            to_camera, to_ndc = (
                np.reshape(spec.getattribute(name), (4, 4)) for name in ("worldtocamera", "worldtoNDC")
            )
            self.assert_close((points @ to_camera)[..., 2], layers["Z"], 0.01)
            ndc = points @ to_ndc
            self.assert_close(ndc[..., :2] / ndc[..., 3:] * (48, 32), np.indices((48, 32)).T + 0.5, 0.05)


class Surface(LayerTest):
    def test_the_frame_of_a_turned_wall_under_a_normal_map(self) -> None:
        turned = {"rotation": [0, 30, 0], "children": [wall({"normal": [0, 0.6, 0.8]}, 9)]}
        camera = {"camera": {"fov": 10}, "position": [5, 0, 0], "look_at": [0, 0, 0]}
        self.layers("normal,view-normal,geometric-normal,tangent,bitangent", [camera, turned])
        sin, cos = 0.5, np.sqrt(0.75)
        self.assert_close(self.layer("geometric-normal", "XYZ"), (sin, 0, cos))
        self.assert_close(self.layer("tangent", "XYZ"), (cos, 0, -sin))
        self.assert_close(self.layer("bitangent", "XYZ"), (0, 1, 0))
        self.assert_close(self.layer("normal", "XYZ"), (0.8 * sin, 0.6, 0.8 * cos))
        self.assert_close(self.layer("view-normal", "XYZ"), (-0.8 * cos, 0.6, 0.8 * sin))

    def test_normals_face_the_camera_and_pass_smoke(self) -> None:
        behind = {"camera": {"fov": 10}, "position": [0, 0, -5], "look_at": [0, 0, 0]}
        self.layers("normal,position", [behind, wall(WHITE), slab(smoke(scattering=1), -2, -1)])
        self.assert_close(self.layer("normal", "XYZ"), (0, 0, -1))
        self.assert_close(self.channels["position.Z"], 0)

    def test_position_and_uv_are_those_of_the_pixel_and_a_graph_feeds_albedo_and_roughness(self) -> None:
        material = {"base_color": node("uv"), "roughness": node("uv")}
        self.layers("position,uv,albedo,roughness", [parallel_camera(), wall(material)], "--crop 1,2,6,5")
        x, y = (values[2:7, 1:7] for values in pixel_centres(8))
        uv = np.dstack([x + 1, 1 - y]) / 2
        self.assert_close(self.layer("position", "XYZ"), np.dstack([x, y, 0 * x]), 0.01)
        self.assert_close(self.layer("uv", "UV"), uv, 0.005)
        self.assert_close(self.layer("albedo", "RG"), uv, 0.005)
        self.assert_close(self.channels["roughness.Y"], uv[..., 0], 0.005)

    def test_opacity_is_the_coverage_that_the_picture_has(self) -> None:
        layers = self.layers("opacity", [parallel_camera(), wall({"opacity": 0.3}, 1.5)], "--transparent", size=63)
        self.assert_close(layers["opacity.Y"], layers["A"], 0)
        self.assert_close(layers["opacity.Y"].mean(), 0.3 * 0.75**2, 0.005)

    def test_a_wire_is_one_pixel_wide(self) -> None:
        for camera in (parallel_camera(8), EYE):
            wires = self.layers("wireframe", [camera, wall(WHITE, 20)], size=64)["wireframe.Y"]
            self.assert_close(wires[8:-8].sum(axis=1).mean(), np.sqrt(2), 0.05)

    def test_a_ceiling_at_half_the_reach_occludes_three_quarters(self) -> None:
        # The rays that reach it have a cosine above 1/2, and those make up 1 - (1/2)^2.
        room = [probe(0.5), wall(WHITE, 99), wall(WHITE, 99, (0, 0, 1))]
        self.assert_close(self.layers("ao", room, "--ao-distance 2", spp=64)["ao.Y"].mean(), 0.25, 0.01)
        self.assert_close(self.layers("ao", room, "--ao-distance 0.9")["ao.Y"], 1, 0)

    def test_the_sample_count_is_the_number_of_samples(self) -> None:
        self.assert_close(self.layers("sample-count", [probe()], spp=37)["sample-count.Y"], 37, 0)
