"""What earlier releases stored always opens, and goes on unless a correction has changed its picture.

The stored files stand for what users keep. They are never made anew; a new version of a format adds its own.
"""

import json
import shutil
from pathlib import Path
from typing import Any

from farm import FarmTest, rewrite, take_apart

STORED = Path(__file__).parents[2] / "data/stored"
PANE = "render pane.json --spp 32"
LATER_HALF = "--spp 32 --sample-range 16:31 --checkpoint new.film"


class StoredTest(FarmTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(STORED, self.folder, dirs_exist_ok=True)

    def everything(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def assert_refused(self, command: str, reason: str) -> None:
        earlier = self.everything()
        self.assertRegex(self.angara(command, 2).stderr, f"error: .*{reason}")
        self.assertEqual(self.everything(), earlier)

    def revision_of(self, name: str) -> Any:
        return take_apart(self.folder / name)[0]["picture_revision"]


class ChangedPictures(StoredTest):
    def test_a_sun_behind_glass_is_not_resumed(self) -> None:
        film = "version-1-sunlit-pane.film"
        self.assert_refused(
            f"render sunlit-pane.json --spp 32 --checkpoint {film} --resume -o out.exr", f"{film}.*through clear glass"
        )

    def test_a_model_that_now_gets_the_studio_is_not_resumed(self) -> None:
        job = "render glowing-speck.json --size 8x6 --spp 8 --checkpoint version-1-glowing-speck.film --resume"
        self.assert_refused(job, "another sky")

    def test_new_parts_are_not_added_in_either_order(self) -> None:
        self.angara(f"render sunlit-pane.json {LATER_HALF}")
        for parts in ("new.film version-1-sunlit-pane.film", "version-1-sunlit-pane.film new.film"):
            self.assert_refused(f"merge {parts} -o out.exr", "version-1-sunlit-pane.film has picture revision 0.*glass")

    def test_old_parts_merge_with_each_other_and_stay_old(self) -> None:
        shutil.copy(self.folder / "version-1-sunlit-pane.film", self.folder / "other.film")
        rewrite(self.folder / "other.film", runs=[{"first": 16, "count": 16, "uneven": False}])
        self.angara("merge version-1-sunlit-pane.film other.film --checkpoint sum.film -o sum.exr")
        self.angara("merge other.film -o one.exr")
        self.assert_same_bits(self.pixels("sum.exr"), self.pixels("one.exr"))
        self.assert_refused("render sunlit-pane.json --spp 64 --checkpoint sum.film --resume", "through clear glass")

    def test_a_later_release_names_its_own_corrections(self) -> None:
        self.angara("render pane.json --checkpoint a.film")
        self.angara(f"render pane.json {LATER_HALF}")
        rewrite(self.folder / "new.film", picture_revision={"number": 99, "corrections": []})
        self.angara("merge a.film new.film --checkpoint sum.film")
        self.assertEqual(self.revision_of("sum.film")["number"], 99)
        correction = {"revision": 50, "reason": "panes are now bluer"}
        rewrite(self.folder / "new.film", picture_revision={"number": 99, "corrections": [correction]})
        self.assert_refused("merge a.film new.film -o out.exr", "panes are now bluer")


class UnchangedPictures(StoredTest):
    def test_glass_under_a_sky_goes_on_to_the_same_picture(self) -> None:
        log = self.angara(f"{PANE} --checkpoint version-1-pane.film --resume -o out.exr").stderr
        self.assertIn("which has 16 of 32", log)
        self.angara(f"{PANE} -o whole.exr")
        means = [self.pixels(name).mean(axis=(0, 1)) for name in ("out.exr", "whole.exr")]
        self.assert_close(means[0] / means[1], 1, 0.02)
        self.assertGreater(self.revision_of("version-1-pane.film")["number"], 0)

    def test_old_samples_go_with_either_sampler(self) -> None:
        log = self.angara(f"{PANE} --checkpoint version-1-pane.film --resume --sampler plain -o out.exr").stderr
        self.assertIn("Resuming", log)

    def test_adding_a_part_gives_the_bits_of_resuming(self) -> None:
        self.angara(f"render pane.json {LATER_HALF}")
        self.angara("merge version-1-pane.film new.film -o one.exr")
        self.angara("merge new.film version-1-pane.film -o other.exr")
        self.angara(f"{PANE} --checkpoint version-1-pane.film --resume -o resumed.exr")
        for name in ("one.exr", "other.exr"):
            self.assert_same_bits(self.pixels(name), self.pixels("resumed.exr"))

    def test_an_old_film_lies_on_a_background_as_it_did(self) -> None:
        self.assertNotIn("warning", self.angara("merge version-1-pane.film --background white -o out.png").stderr)
        self.assert_same_bits(self.pixels("out.png"), self.pixels("version-1-pane-on-white.png"))
        self.assertIn("stays opaque", self.angara("merge version-1-pane.film --transparent-glass -o out.png").stderr)

    def test_old_samples_cannot_show_the_background_through_glass(self) -> None:
        resume = f"{PANE} --checkpoint version-1-pane.film --resume"
        self.angara(f"render pane.json {LATER_HALF}")
        for options in ("--background white -o out.png", "--transparent-glass -o out.exr"):
            self.assert_refused(f"{resume} {options}", "background through glass")
            self.assert_refused(f"merge new.film version-1-pane.film {options}", "background through glass")

        # Nor can they once newer ones have joined them.
        self.angara(f"{resume} -o out.png")
        self.assert_refused(f"{resume} --background white -o white.png", "background through glass")
        self.assertIn("stays opaque", self.angara("merge version-1-pane.film --background white -o out.png").stderr)


class Version2(StoredTest):
    def test_it_gives_its_image_with_its_look(self) -> None:
        self.angara("merge version-2.film -o out.exr")
        self.assert_close(self.pixels("out.exr"), self.pixels("version-2.exr"), 1e-6)
        self.angara("merge version-2.film --transparent -o opaque.exr")
        self.assertGreater((self.pixels("opaque.exr") - self.pixels("out.exr"))[..., 3].max(), 0.3)

    def test_it_resumes_with_its_settings(self) -> None:
        resume = "render sunlit-pane.json --spp 32 --checkpoint version-2.film --resume --clamp-indirect 10"
        self.assert_refused(resume, "--filter-glossy is 1, not none")
        self.assertIn("16 of 32", self.angara(f"{resume} --filter-glossy 1 --background white -o out.png").stderr)


class Datasets(StoredTest):
    CHANGED = (
        ("pane.json -o version-1-set-on-white --write color --background white", "glass now shows the background"),
        ("glowing-speck.json -o version-1-set-of-speck --write color", "another sky"),
    )

    @staticmethod
    def job(options: str) -> str:
        return f"dataset {options} --size 8x6 --spp 4"

    def listed(self, folder: str) -> int:
        return len(self.json(f"{folder}/transforms.json")["frames"])

    def test_an_unchanged_set_goes_on(self) -> None:
        for folder in ("version-1-set", "version-2-set"):
            with self.subTest(folder):
                first = self.content(f"{folder}/views/000000.json")
                log = self.angara(self.job(f"pane.json -o {folder} --views 2 --skip-existing")).stderr
                self.assertRegex(log, "Wrote 1 view .* kept 1")
                self.assertEqual(self.listed(folder), 2)
                self.assertEqual(self.content(f"{folder}/views/000000.json"), first)
                self.assertGreater(self.json(f"{folder}/views/000001.json")["picture_revision"], 0)

    def test_a_changed_set_is_not_extended_by_any_shard(self) -> None:
        for options, reason in self.CHANGED:
            for shard in ("", "--shard 1/2"):
                with self.subTest(options, shard=shard):
                    self.assert_refused(self.job(f"{options} --views 2 --skip-existing {shard}"), reason)

    def test_a_changed_set_that_is_whole_is_still_listed(self) -> None:
        for options, reason in self.CHANGED:
            with self.subTest(options):
                lists = self.folder / options.split()[2] / "transforms.json"
                frames = json.loads(lists.read_text())["frames"]
                lists.unlink()
                log = self.angara(self.job(f"{options} --views 1 --skip-existing")).stderr
                self.assertRegex(log, f"warning: .*{reason}")
                self.assertEqual(json.loads(lists.read_text())["frames"], frames)

    def test_changed_views_are_never_listed_with_new_ones(self) -> None:
        options, reason = self.CHANGED[0]
        self.angara(self.job(f"{options} --views 2 --shard 1/2"))
        self.assertEqual(self.listed("version-1-set-on-white"), 1)
        self.assert_refused(self.job(f"{options} --views 2 --skip-existing"), reason)

    def test_a_view_of_a_later_revision_is_not_trusted(self) -> None:
        mark = self.folder / "version-2-set/views/000000.json"
        mark.write_text(json.dumps(json.loads(mark.read_text()) | {"picture_revision": 99}))
        self.assert_refused(self.job("pane.json -o version-2-set --views 2 --skip-existing"), "another version")
