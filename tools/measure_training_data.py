#!/usr/bin/env python3
"""Measures arrangements against their sampling time, and views of many models from Python. Needs the angara package."""

from __future__ import annotations

import argparse
import json
import resource
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import angara

VIEWS_OF_A_MODEL = 12


def stream_views(renderer: angara.Renderer, models: list[Path], folder: Path, size: int, samples: int) -> None:
    def frames() -> Iterator[angara.Frame]:
        for model in models:
            scene = angara.Scene.load(model)
            for view in range(VIEWS_OF_A_MODEL):
                camera = angara.Framing(azimuth=360 * view / VIEWS_OF_A_MODEL)
                yield angara.Frame(scene, camera=camera, output=folder / f"{model.stem}_{view:02}.png")

    for _ in renderer.stream(frames(), size=(size, size), samples=samples, transparent=True):
        pass


def data_set_views(renderer: angara.Renderer, models: list[Path], folder: Path, size: int, samples: int) -> None:
    result = angara.render_datasets(
        renderer,
        models,
        folder,
        views=VIEWS_OF_A_MODEL,
        size=(size, size),
        samples=samples,
        transparent=True,
        products=["color"],
    )
    if result.failed:
        raise SystemExit(result.failed)


def measure_views(models: list[Path], folder: Path, size: int, samples: int) -> None:
    for render in (stream_views, data_set_views):
        # The first run may compile kernels. Each opens the devices anew.
        for _ in range(2):
            start = time.perf_counter()
            render(angara.Renderer(), models, Path(tempfile.mkdtemp(dir=folder)), size, samples)
            rate = len(models) * VIEWS_OF_A_MODEL / (time.perf_counter() - start)
        print(f"{render.__name__}: {rate:.1f} views a second", flush=True)


def measure_arrangements(models: list[Path], folder: Path, views: int, width: int, samples: int) -> None:
    """A tenth of them go first, to compile the kernels and to show whether memory grows."""
    renderer, report = angara.Renderer(), folder / "stats.json"
    for count in (max(views // 10, 1), views):
        start = time.perf_counter()
        arranger = angara.Arranger(models, object_count=(20, 20), size=(width, width * 3 // 4))
        angara.render_dataset(
            renderer,
            arranger,
            folder / str(count),
            views=count,
            samples=samples,
            labels=["poses", "amodal", "bop", "yolo", "sheet"],
            stats=report,
        )
        seconds, sampling = time.perf_counter() - start, json.loads(report.read_text())["seconds"]["render"]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(f"{count} arrangements: {seconds:.1f} s, {seconds / sampling:.2f} times the sampling, {peak} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--arrangements", type=int, default=1000)
    parser.add_argument("--shrink", type=int, default=1, help="divides sizes and samples, for a trial on a CPU")
    parser.add_argument("--only", choices=("views", "arrangements"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.only != "arrangements":
            measure_views(args.models, Path(scratch), 512 // args.shrink, 32 // args.shrink)
        if args.only != "views":
            measure_arrangements(args.models, Path(scratch), args.arrangements, 640 // args.shrink, 64 // args.shrink)


if __name__ == "__main__":
    main()
