#!/usr/bin/env python3
"""Measures how much sooner adaptive sampling reaches a 95th-percentile error than uniform sampling. Needs numpy."""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np


class Result(NamedTuple):
    error: float
    seconds: float
    samples: float
    mean: float


def measure(command: list[str], folder: Path) -> Result:
    """The error is the relative variance between two seeds."""
    images, reports = [], []
    with tempfile.TemporaryDirectory() as scratch:
        image, report = Path(scratch) / "image.pfm", Path(scratch) / "stats.json"
        for seed in "12":
            subprocess.run([*command, "--seed", seed, "-o", image, "--stats", report], cwd=folder, check=True)
            images.append(np.frombuffer(image.read_bytes().split(b"\n", 3)[3], "<f4").reshape(-1, 3))
            reports.append(json.loads(report.read_text()))
    a, b = images
    errors = ((a - b) ** 2 / 2 / (((a + b) / 2) ** 2 + 0.01)).mean(axis=1)
    seconds = min(report["seconds"]["render"] for report in reports)
    return Result(float(np.quantile(errors, 0.95)), seconds, reports[0]["samples"] / len(a), float((a + b).mean() / 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("scenes", type=Path, help="a folder with the benchmark's scenes.json")
    parser.add_argument("--device", default="gpu")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--spp", type=int, default=512, help="of the uniform render; the adaptive may take 4 times it")
    args = parser.parse_args()
    for name, scene in json.loads((args.scenes / "scenes.json").read_text()).items():
        command = [str(args.program.resolve()), "render", scene["file"], "--env", scene["env"], "--quiet"]
        command += ["--device", args.device, "--size", args.size, "--max-bounces", "8", "--filter", "box"]
        uniform = measure([*command, "--spp", str(args.spp)], args.scenes)
        # About the threshold at which both take the same number of samples.
        threshold = f"{0.6 * uniform.error**0.5:.3g}"
        adaptive = measure([*command, "--spp", str(4 * args.spp), "--noise-threshold", threshold], args.scenes)
        # Stratified samples converge faster than 1 / N, so the uniform render's own rate says what it would need.
        longer = measure([*command, "--spp", str(2 * args.spp)], args.scenes)
        doublings = np.log(uniform.error / adaptive.error) / np.log(uniform.error / longer.error)
        samples = uniform.samples * 2**doublings
        seconds = uniform.seconds * (longer.seconds / uniform.seconds) ** doublings
        print(
            f"{name}: threshold {threshold}, {adaptive.samples:.0f} samples;"
            f" {samples / adaptive.samples:.2f} times fewer samples,"
            f" {seconds / adaptive.seconds:.2f} times sooner;"
            f" mean {adaptive.mean / uniform.mean - 1:+.3%}",
            flush=True,
        )


if __name__ == "__main__":
    main()
