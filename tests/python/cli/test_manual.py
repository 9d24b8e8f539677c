"""The manual's links lead somewhere, its page of options is current, and its guides' commands work."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import MPIRUN, PROGRAM, ProgramTest
from manual import SOURCE, commands, run_command

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").rglob("*.md"))]


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    """Each file of the project that the page links to, and the anchor there."""
    targets = [target.partition("#") for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))]
    return [((page.parent / name).resolve() if name else page, anchor) for name, _, anchor in targets]


def test_every_link_leads_to_a_file_and_its_heading() -> None:
    broken = [
        f"{page.relative_to(SOURCE)}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page() -> None:
    assert set(PAGES[1:]) - {target for target, _ in links(PAGES[0])} == set()


def test_the_page_of_options_is_that_of_the_program() -> None:
    subprocess.run([sys.executable, "-B", SOURCE / "scripts/options_page.py", "--check", PROGRAM], check=True)


class Guides(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        for name in "scenes", "examples":
            (self.folder / name).symlink_to(SOURCE / name)

    def names(self, folder: str) -> set[str]:
        return {str(path.relative_to(self.folder / folder)) for path in (self.folder / folder).rglob("[!.]*.*")}

    def test_the_catalogue_has_every_view_variant_and_model_on_white(self) -> None:
        # The folder that the guide asks its reader for.
        (self.folder / "models").mkdir()
        for name in "one", "two":
            shutil.copy(SOURCE / "scenes/toy_plane.gltf", self.folder / f"models/{name}.gltf")
        smaller = {r"--size \w+": "--size 32x24", r"--spp \d+": "--spp 4", r"--turntable \d+": "--turntable 2"}
        for words in commands("guide/catalogue.md", smaller):
            run_command(words, self.folder)
        views = {f"{colour}{view}" for colour in ("red", "blue", "yellow") for view in ("_00.png", "_01.png", ".mp4")}
        self.assertEqual(self.names("plane"), views)
        self.assertEqual(self.names("catalogue"), {"one/0.jpg", "one/1.jpg", "two/0.jpg", "two/1.jpg"})
        picture = self.pixels("plane.png")
        self.assert_close(picture[0, :, :3], 1)
        self.assertLess(picture[..., 2].min(), 0.3)

    @pytest.mark.skipif(not shutil.which(f"{PROGRAM}-mpi"), reason="angara-mpi is not built")
    def test_every_way_of_the_farm_gives_the_same_bits(self) -> None:
        smaller = {r"--size \w+": "--size 32x24", "8192": "8", "0:4095": "0:3", "4096:8191": "4:7", ":23:": ":3:"}
        smaller["mpirun -n 2 --bind-to none"] = f"{MPIRUN} -n 2"
        for words in commands("guide/farm.md", smaller):
            if words[0] != "sbatch":
                run_command(words, self.folder)
            elif words[1].startswith("--array"):
                # One task of the array, as Slurm starts it.
                script = words.index("examples/slurm/frames.sh")
                run_command(["bash", *words[script:]], self.folder, SLURM_ARRAY_TASK_ID="3")
        for name in "merged.exr", "shared.exr":
            self.assert_same_bits(self.pixels(name), self.pixels("whole.exr"))
        self.assertEqual(self.names("roll"), {f"000{frame}.exr" for frame in range(4)})
        self.assert_same_bits(self.pixels("array/0003.exr"), self.pixels("roll/0003.exr"))
