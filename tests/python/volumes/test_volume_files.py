"""Reading .vdb and .nvdb files."""

import json
import random
import shutil
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pyopenvdb as vdb
from grids import VolumeTest, box, cloud, grid, lumps, puff
from harness import TIMEOUT

# NanoVDB's own library wrote these. Each grid holds (x + 2 y + 4 z) / 64 for the indices -3 to 4, 0 to 7 and 8 to 15,
# in voxels of 0.5 from (1, 2, 3) on. "color" has that in red, and the index x in green.
NANO = Path(__file__).parents[2] / "data/grids"


class FileTest(VolumeTest):
    def voxels(self, file: str) -> dict[str, dict[tuple[int, ...], Any]]:
        """The values of each grid that are not 0, by their indices. Keeps the grids' other facts in `facts`."""
        self.log = self.angara(f"pack {file} -o packed.angara").stderr
        with zipfile.ZipFile(self.folder / "packed.angara") as archive:
            (geometry,), arrays = json.loads(archive.read("scene.json"))["geometries"], archive.read("arrays.bin")
        self.facts = geometry["volume"]["grids"]
        found: dict[str, dict[tuple[int, ...], Any]] = {name: {} for name in self.facts}
        for name, facts in self.facts.items():
            bricks = np.frombuffer(arrays, "<i4", 4 * facts["bricks"]["count"], facts["bricks"]["offset"]).reshape(
                -1, 4
            )
            values = np.frombuffer(arrays, "<f4", facts["values"]["count"], facts["values"]["offset"])
            for brick, own in zip(bricks, np.split(values, np.cumsum(bricks[:-1, 3]) * facts["channels"]), strict=True):
                cube = np.broadcast_to(own.reshape(-1, facts["channels"]), (512, facts["channels"])).reshape(
                    8, 8, 8, -1
                )
                for at in np.argwhere(cube.any(axis=-1)):
                    found[name][tuple(8 * brick[:3] + at)] = cube[tuple(at)]
        return found

    def refusal(self, file: str) -> str:
        message = self.angara(f"info {file}", status=2).stderr
        self.assertIn(file, message)
        return message


class Sound(FileTest):
    def test_openvdb_gives_its_active_voxels_tiles_vectors_and_transform(self) -> None:
        density, color = vdb.FloatGrid(), vdb.Vec3SGrid()
        density.name, color.name = "density", "color"
        density.fill((-16, 0, 0), (-9, 7, 7), 0.5)
        density.getAccessor().setValueOn((5, -3, 200), 2)
        density.getAccessor().setValueOff((5, -3, 201), 7)
        density.saveFloatAsHalf = True
        rows = [[0, 2, 0, 0], [-1, 0, 0, 0], [0, 0.5, 3, 0], [7, 8, 9, 1]]
        density.transform = vdb.createLinearTransform(rows)
        color.getAccessor().setValueOn((1, 2, 3), (0.25, 0.5, 1))
        found = self.voxels(self.write_grids(density, color, vdb.BoolGrid()))
        self.assertEqual(len(found["density"]), 513)
        self.assert_close([found["density"][-16, 7, 0], found["density"][5, -3, 200]], [[0.5], [2]], 0)
        self.assert_close(found["color"][1, 2, 3], [0.25, 0.5, 1], 0)
        self.assert_close(self.facts["density"]["matrix"], np.transpose(rows)[:3], 0)
        self.assertIn("of type bool", self.log)

    def test_a_level_set_is_filled(self) -> None:
        sphere = vdb.createLevelSetSphere(1.0, voxelSize=0.1)
        (inside,) = self.voxels(self.write_grids(sphere)).values()
        self.assertAlmostEqual(sum(inside.values())[0] * 0.1**3, 4 / 3 * np.pi, delta=0.02)

    def test_nanovdb_gives_the_same_in_each_codec_and_precision(self) -> None:
        for file in ("zip.nvdb", "blosc.nvdb"):
            shutil.copy(NANO / file, self.folder)
            found = self.voxels(file)
            self.assertEqual(set(found), {"density", "half", "adaptive", "color"})
            for name, voxels in found.items():
                x, y, z = np.transpose(list(voxels))
                self.assertEqual((len(x), x.min(), y.min(), z.min()), (512, -3, 0, 8))
                self.assert_close([value[0] for value in voxels.values()], (x + 2 * y + 4 * z) / 64, 1e-3)
                self.assert_close(self.facts[name]["matrix"], [[0.5, 0, 0, 1], [0, 0.5, 0, 2], [0, 0, 0.5, 3]], 0)
            self.assertEqual(found["color"][-2, 1, 9][1], -2)

    def test_values_that_are_not_finite_count_as_the_background(self) -> None:
        density = grid("density", np.ones((2, 2, 2)))
        for z, value in enumerate((np.nan, np.inf)):
            density.getAccessor().setValueOn((0, 0, z), value)
        self.assertEqual(len(self.voxels(self.write_grids(density))["density"]), 6)
        self.assertIn("2 values are not finite", self.log)

    def test_info_gives_the_voxels_and_their_bounds(self) -> None:
        info = json.loads(self.angara(f"info {self.density(lumps(16) + 1, (2, 4, 6))} --up z --json").stdout)
        self.assertEqual([info["counts"][key] for key in ("volumes", "voxels", "triangles")], [1, 16**3, 0])
        self.assert_close([info["bounds"]["min"], info["bounds"]["max"]], [[-1, -3, -2], [1, 3, 2]])

    def test_a_file_by_itself_is_framed_lit_and_dense_enough_to_see(self) -> None:
        self.write_grids(grid("voxel_fog_density", 1e-3 * puff(), 50), name="Wölkchen.VDB")
        self.angara("render Wölkchen.VDB -o out.exr --size 24x24 --spp 16 --transparent")
        picture = self.pixels("out.exr")
        self.assertGreater(picture[12, 12, 3], 0.99)
        self.assertTrue(0.3 < picture[..., 3].mean() < 0.8)
        self.assertLess(max(picture[[0, -1], :, 3].max(), picture[:, [0, -1], 3].max()), 0.2)
        self.assertGreater(picture[10:14, 10:14, :3].mean(), 0.2)

    def test_velocities_do_not_widen_the_bounds_and_a_notice_names_them(self) -> None:
        wind = grid("vel", np.ones((4, 4, 4, 3)), 10)
        result = self.angara(f"info {self.write_grids(grid('density', np.ones((4, 4, 4))), wind)} --json")
        self.assert_close(json.loads(result.stdout)["bounds"]["max"], [1, 1, 1])
        self.assertIn('Showing "density" of the grids, and not "vel"', result.stderr)
        self.assertIn("nothing shows", self.angara(f"info {self.write_grids(wind)}").stderr)

    def test_a_file_by_itself_shows_every_grid_of_one_name(self) -> None:
        left, right = grid("density", np.ones((4, 4, 4))), grid("density", np.ones((4, 4, 4)))
        right.transform.translate((4, 0, 0))
        self.write_grids(left, right)
        view = "--look-from 2,0,200 --look-at 2,0,0 --fov 0.3"
        self.angara(f"render cloud.vdb -o out.exr --size 40x8 --spp 4 --transparent {view}")
        self.assert_close(self.pixels("out.exr")[4, [2, 20, 37], 3], [1, 0, 1], 0)

    def test_only_what_is_hot_enough_to_glow_is_shown_as_fire(self) -> None:
        for peak, burns in ((1, True), (320, False), (1500, True)):
            self.write_grids(grid("density", puff()), grid("temperature", peak * puff()))
            self.angara("render cloud.vdb -o out.exr --size 8x8 --spp 1 --max-bounces 0 --env 0,0,0")
            self.assertEqual(self.pixels("out.exr")[..., 0].max() > 0, burns, peak)


class Refused(FileTest):
    def test_a_nanovdb_file_whose_compressed_voxels_fail_their_checksum(self) -> None:
        # The file ends in zlib's checksum.
        data = bytearray((NANO / "zip.nvdb").read_bytes())
        data[-1] ^= 1
        (self.folder / "changed.nvdb").write_bytes(data)
        self.assertIn("compressed voxels are damaged", self.refusal("changed.nvdb"))

    def test_a_file_that_is_cut_short_or_of_another_kind(self) -> None:
        whole = {"vdb": (self.folder / self.density(lumps())).read_bytes(), "nvdb": (NANO / "zip.nvdb").read_bytes()}
        for suffix, data in whole.items():
            for length in (12, 100, len(data) // 2, len(data) - 1):
                (self.folder / f"cut.{suffix}").write_bytes(data[:length])
                self.assertIn("cut short", self.refusal(f"cut.{suffix}"))
        (self.folder / "text.vdb").write_text("a cloud")
        self.assertIn("neither an OpenVDB nor a NanoVDB file", self.refusal("text.vdb"))
        self.assertIn("no grid of numbers", self.refusal(self.write_grids(vdb.BoolGrid())))

    def test_a_grid_past_the_limits(self) -> None:
        wide, full = grid("wide", np.ones((1, 1, 1))), vdb.FloatGrid()
        wide.getAccessor().setValueOn((9000, 0, 0), 1)
        self.assertRegex(self.refusal(self.write_grids(wide)), 'grid "wide": 9008 x 8 x 8 .* limit of 8192 a side')
        full.fill((0, 0, 0), (4095, 4095, 4095), 1)
        self.assertIn("4096 x 4096 x 4096 voxels are past the limit", self.refusal(self.write_grids(full)))

    def test_any_changed_bytes_give_an_input_error_or_a_scene(self) -> None:
        whole = {"vdb": (self.folder / self.density(lumps(4))).read_bytes(), "nvdb": (NANO / "blosc.nvdb").read_bytes()}
        for seed in range(12):
            chance = random.Random(seed)
            suffix = ("vdb", "nvdb")[seed % 2]
            data = bytearray(whole[suffix])
            for _ in range(4):
                data[chance.randrange(8, min(len(data), 1500))] = chance.randrange(256)
            (self.folder / f"changed.{suffix}").write_bytes(data)
            process = self.start(f"info changed.{suffix}", errors="replace")
            message = process.communicate(timeout=TIMEOUT)[1]
            self.assertIn(process.returncode, (0, 2), f"seed {seed}: {message}")

    def test_mistakes_in_a_scene_file(self) -> None:
        cases = {
            'did you mean "density"': box(densty=1),
            "density: must not be negative": box(density=-1),
            "from 1e-9 to 1e9": box([1, 0, 1]),
            "missing.vdb": cloud("missing.vdb"),
            "cannot be subdivided": box() | {"subdivision": 1},
            "no vertices": box() | {"keys": [{"time": 0, "positions": [[0, 0, 0]] * 8}]},
        }
        for message, item in cases.items():
            self.write_scene([item])
            self.assertIn(message, self.refusal("scene.json"))
