"""How a texture lies on a surface that fills the picture."""

import numpy as np
from harness import Gltf, Pixels
from studio import WHITE_SKY, SceneTest, add_square, parallel_camera, pixel_centres, unlit, wall

TEXELS = np.array([[0.1, 0.2], [0.4, 0.8]])
MATTE = {"extensions": {"KHR_materials_specular": {"specularFactor": 0}}}


class Placement(SceneTest):
    def show(self, size: int = 2, image: str = "texels.exr", **texture: object) -> Pixels:
        color = {"texture": self.write_image(image, TEXELS), "filter": "nearest"} | texture
        return self.shoot([parallel_camera(), wall(unlit(color))], size=size, spp=64)[..., 0]

    def test_each_wrap_mode_continues_the_texture_in_both_directions(self) -> None:
        orders = {"repeat": [0, 1, 0, 1, 0, 1], "clamp": [0, 0, 0, 1, 1, 1], "mirror": [1, 0, 0, 1, 1, 0]}
        for wrap, order in orders.items():
            self.assert_close(self.show(6, wrap=wrap, uv_scale=3, uv_offset=-1), TEXELS[np.ix_(order, order)])

    def test_the_linear_filter_blends_between_the_centres_of_texels(self) -> None:
        weights = np.array([[1, 0], [0.75, 0.25], [0.25, 0.75], [0, 1]])
        self.assert_close(self.show(4, filter="linear", wrap="clamp"), weights @ TEXELS @ weights.T, 0.002)

    def test_a_rotation_turns_the_uvs_counter_clockwise_and_so_the_picture_clockwise(self) -> None:
        self.assert_close(self.show(uv_rotation=90), np.rot90(TEXELS, -1))

    def test_bytes_are_srgb_in_a_colour_unless_it_says_otherwise(self) -> None:
        stored = np.round(TEXELS * 255) / 255
        self.assert_close(self.show(image="texels.png"), ((stored + 0.055) / 1.055) ** 2.4)
        self.assert_close(self.show(image="texels.png", srgb=False), stored)


class Attributes(SceneTest):
    """Under a white sky, a matte square shows its base colour."""

    def show(self, gltf: Gltf, size: int) -> Pixels:
        self.write(gltf)
        return self.shoot([parallel_camera(), {"model": "scene.gltf"}], size=size, sky=WHITE_SKY)

    def test_a_texture_may_follow_the_second_uv_set(self) -> None:
        gltf, uvs = Gltf(), np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
        image = gltf.add("images", uri=self.write_image("texels.png", [[1, 0], [0, 0]]))
        texture = gltf.add("textures", source=image, sampler=gltf.add("samplers", magFilter=9728))
        surface = {"metallicFactor": 0, "baseColorTexture": {"index": texture, "texCoord": 1}}
        add_square(gltf, MATTE | {"pbrMetallicRoughness": surface}, TEXCOORD_0=uvs, TEXCOORD_1=1 - uvs)
        self.assert_close(self.show(gltf, 2)[..., 0], [[0, 0], [0, 1]], 0.002)

    def test_vertex_colours_are_interpolated_and_multiply_the_base_colour(self) -> None:
        gltf, surface = Gltf(), {"metallicFactor": 0, "baseColorFactor": [1, 1, 0.5, 1]}
        colors = [(0, 1, 1), (1, 1, 1), (0, 0, 1), (1, 0, 1)]
        add_square(gltf, MATTE | {"pbrMetallicRoughness": surface}, COLOR_0=colors)
        x, y = pixel_centres(4, 1)
        self.assert_close(self.show(gltf, 4), np.stack([0.5 + x, 0.5 + y, np.full_like(x, 0.5)], axis=-1), 0.002)
