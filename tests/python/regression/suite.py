#!/usr/bin/env python3
"""Renders scenes/regression and compares each with its image in reference_images, or makes those anew.

Needs only Python's standard library and the angara program.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SCENES = ROOT / "scenes" / "regression"
REFERENCES = ROOT / "reference_images"

# What a scene file cannot say.
OPTIONS = {"motion": ("--frames", "2", "--fps", "2", "--shutter", "1")}
# Apart from the seeds that checks use, since the test takes a render to be independent of its reference.
REFERENCE_SEEDS = range(1_000_000, 1_000_016)
IMAGES_DIFFER = 5
# Only against hangs: a first run compiles the kernels.
TIMEOUT = 1800
# One small render neither fills a device nor hides its own start-up.
PARALLEL_RENDERS = 2


class ProgramError(Exception):
    """The program failed for another reason than a difference."""


@dataclass(frozen=True)
class Angara:
    program: Path
    device: str = "auto"

    def run(self, *arguments: str | Path, statuses: Sequence[int] = (0,)) -> "subprocess.CompletedProcess[str]":
        command = [str(self.program), *map(str, arguments)]
        try:
            result = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, check=False)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise ProgramError(str(error)) from error
        if result.returncode not in statuses:
            raise ProgramError(f"{' '.join(command)} ended with status {result.returncode}\n{result.stderr}")
        return result

    def render(self, scene: Path, seed: int, output: Path) -> Path:
        options = OPTIONS.get(scene.stem, ())
        self.run("render", scene, "-o", output, "--seed", str(seed), "--device", self.device, "--strict", *options)
        return output


def scene_names() -> list[str]:
    return sorted(path.stem for path in SCENES.glob("*.json"))


def check(angara: Angara, scene: Path, seed: int, failures: Path) -> str | None:
    """What differs from the reference of the scene's name, if anything. Then `failures` gets the render and a page."""
    kept = failures / f"{scene.stem}-{seed}.exr"
    page = kept.with_suffix(".html")
    kept.unlink(missing_ok=True)
    page.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        image = angara.render(scene, seed, Path(folder) / kept.name)
        reference = REFERENCES / f"{scene.stem}.exr"
        if angara.run("compare", image, reference, statuses=(0, IMAGES_DIFFER)).returncode == 0:
            return None
        failures.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(image, kept)
    report = angara.run("compare", kept, reference, "--page", page, statuses=(IMAGES_DIFFER,)).stdout
    return f"{report}See {page.resolve()}"


def check_all(angara: Angara, names: Sequence[str], seeds: Sequence[int], failures: Path) -> bool:
    def attempt(case: tuple[str, int]) -> str | None:
        try:
            return check(angara, SCENES / f"{case[0]}.json", case[1], failures)
        except ProgramError as error:
            return str(error)

    cases = [(name, seed) for name in names for seed in seeds]
    failed = 0
    with ThreadPoolExecutor(PARALLEL_RENDERS) as pool:
        for (name, seed), fault in zip(cases, pool.map(attempt, cases), strict=True):
            print(f"FAILED  {name}, seed {seed}\n{fault}\n" if fault else f"ok      {name}, seed {seed}", flush=True)
            failed += fault is not None
    print(f"{len(cases) - failed} of {len(cases)} renders agree with their references")
    return failed == 0


def update(angara: Angara, name: str, pages: Path) -> None:
    """Leaves a page that sets the new reference beside the old, or beside itself where it is the first."""
    reference, page = REFERENCES / f"{name}.exr", pages / f"{name}-updated.html"
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(PARALLEL_RENDERS) as pool:

        def render(seed: int) -> Path:
            return angara.render(SCENES / f"{name}.json", seed, Path(folder) / f"{seed}.exr")

        new = Path(folder) / f"new-{name}.exr"
        angara.run("average", *pool.map(render, REFERENCE_SEEDS), "-o", new)
        pages.mkdir(parents=True, exist_ok=True)
        old = reference if reference.exists() else new
        angara.run("compare", new, old, "--page", page, statuses=(0, IMAGES_DIFFER))
        shutil.copyfile(new, reference)
    print(f"updated {name}; look at {page.resolve()}", flush=True)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"all, or some of {', '.join(scene_names())}")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "angara", help="(build/angara)")
    parser.add_argument("--device", default="auto", help="as for angara render (auto)")
    parser.add_argument("--seeds", type=int, default=1, metavar="N", help="check with the seeds 0 to N - 1 (1)")
    parser.add_argument("--output", type=Path, default=ROOT / "build" / "regression", help="(build/regression)")
    parser.add_argument("--update", action="store_true", help="make the named references anew")
    options = parser.parse_args(arguments)

    if unknown := set(options.names) - {"all", *scene_names()}:
        parser.error(f"there is no scene {', '.join(sorted(unknown))}; use all, or some of {', '.join(scene_names())}")
    if options.update and not options.names:
        parser.error("name the references to update, or say all")
    if not 1 <= options.seeds <= REFERENCE_SEEDS.start:
        parser.error(f"--seeds must lie between 1 and {REFERENCE_SEEDS.start}")
    names = scene_names() if not options.names or "all" in options.names else options.names
    if not names:
        parser.error(f"{SCENES} holds no scenes")
    angara = Angara(Path(shutil.which(options.program) or options.program).resolve(), options.device)

    if not options.update:
        return 0 if check_all(angara, names, range(options.seeds), options.output) else 1
    try:
        for name in names:
            update(angara, name, options.output)
    except ProgramError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
