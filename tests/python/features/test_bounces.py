"""Limits on each kind of bounce."""

from studio import WHITE, WHITE_SKY, SceneTest, glass, probe, slab, smoke

GLOWING = {"base_color": 0.5, "emission": 1, "double_sided": True}


class Limits(SceneTest):
    def test_a_glowing_room_s_series_ends_at_the_limit_of_its_own_kind(self) -> None:
        mirror = {"base_color": 0, "ior": 0, "specular": 0.5, "roughness": 0}
        for kind, other, walls in ("diffuse", "glossy", WHITE | GLOWING), ("glossy", "diffuse", GLOWING | mirror):
            room = [probe(0), slab(walls, -1, 1, 2)]
            self.assert_mean(self.shoot(room, options=f"--max-{kind}-bounces 0"), 1.5)
            self.assert_mean(self.shoot(room, options=f"--max-{kind}-bounces 2"), 1.875)
            self.assert_mean(self.shoot(room, options=f"--max-{other}-bounces 0"), 2)

    def test_each_face_of_glass_is_a_transmission(self) -> None:
        panes = [probe(), slab(glass(1.01), 0, 1), slab(glass(1.01), 2, 3)]
        self.assert_close(self.shoot(panes, options="--max-transmission-bounces 2", sky=WHITE_SKY), 0, 0.01)
        self.assert_mean(self.shoot(panes, options="--max-transmission-bounces 3", sky=WHITE_SKY), 1)

    def test_smoke_scatters_as_often_as_its_limit_allows(self) -> None:
        cloud = [probe(), slab(smoke(scattering=2), 0, 1)]
        once = self.shoot(cloud, spp=2048, bounces=0, sky=WHITE_SKY).mean()
        self.assertLess(once, 0.6)
        self.assert_mean(self.shoot(cloud, spp=2048, options="--max-volume-bounces 0", sky=WHITE_SKY), once, 0.02)
        self.assert_mean(self.shoot(cloud, spp=2048, options="--max-diffuse-bounces 0", sky=WHITE_SKY), 1, 0.02)
