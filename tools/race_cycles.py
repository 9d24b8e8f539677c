"""What the scripts share that race a scene file against Cycles. `race.py`, in the benchmark's folder, defines the
figures of the comparison."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("program", type=Path)
    parser.add_argument("bench", type=Path, help="the benchmark's folder")
    parser.add_argument("--cycles", type=Path, help="a Python that can import bpy")
    parser.add_argument("--device", choices=("gpu", "cpu"), default="gpu")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--spp", type=int, default=256)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the scene and its pictures")
    return parser


@contextlib.contextmanager
def scratch_folder(args: argparse.Namespace) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(args.keep or temporary).resolve()
        scratch.mkdir(exist_ok=True)
        yield scratch


def render_command(args: argparse.Namespace, scratch: Path) -> list[str]:
    """For scene.json in that folder."""
    render = [str(args.program.resolve()), "render", str(scratch / "scene.json"), "--quiet", "--filter", "box"]
    return [*render, "--device", args.device, "--size", args.size]


def race_scene(args: argparse.Namespace, scratch: Path, render: list[str]) -> None:
    """Prints a line of figures for Angara's command, and with --cycles one for Cycles' render of scene.json."""
    sys.path.insert(0, str(args.bench.resolve()))
    race = importlib.import_module("race")
    renderers = {"angara": lambda spp, seed, out: [*render, "--spp", spp, "--seed", seed, "-o", out]}
    if args.cycles:
        python, blend = args.cycles.absolute(), scratch / "scene.blend"
        backend = "cuda" if args.device == "gpu" else "cpu"
        race.timed([python, Path(__file__).resolve().with_name("in_blender.py"), "scene.json", blend], scratch)
        cycles = [python, args.bench.resolve() / "cycles/render.py", blend, backend, args.size]
        renderers["cycles"] = lambda spp, seed, out: [*cycles, spp, seed, out]
    for name, renderer in renderers.items():
        (scratch / name).mkdir(exist_ok=True)
        figures = race.measure(renderer, args.spp, scratch, scratch / name)
        rounded = {key: float(f"{value:.4g}") for key, value in figures.items()}
        print(json.dumps({"renderer": name} | rounded), flush=True)
