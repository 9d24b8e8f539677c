#!/usr/bin/python3
"""Prints the table of docs/performance.md: each denoiser's error against a converged render.

A figure leaves out the worst 0.1% of the pixels, and the one in parentheses includes them.

BENCH is a folder of scenes with a scenes.json that gives each name a "file" and an "env". Renders that FOLDER already
holds are not made again, so they may come from another machine.
"""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np
import numpy.typing as npt
import OpenImageIO as oiio

Pixels = npt.NDArray[np.float32]
DENOISERS = ("regression", "oidn")


def read(path: Path) -> Pixels:
    pixels: Pixels = oiio.ImageBuf(str(path)).get_pixels(oiio.FLOAT)[..., :3]
    return pixels


def error(image: Pixels, reference: Pixels, with_worst: bool) -> float:
    """The mean relative squared error, with or without the worst 0.1% of the pixels."""
    errors = np.sort(((image - reference) ** 2 / (reference**2 + 0.01)).mean(axis=-1), axis=None)
    return float(errors[: errors.size - (0 if with_worst else errors.size // 1000)].mean())


def run(options: argparse.Namespace, output: Path, *arguments: object) -> Path:
    command = [options.program, *arguments, "--device", options.device, "--quiet", "-o", output]
    subprocess.run([str(word) for word in command], cwd=options.bench, check=True)
    return output


def render(options: argparse.Namespace, name: str, scene: dict[str, str], settings: str) -> Path:
    output: Path = options.folder / f"{name}.exr"
    fixed = "--size 480x270 --max-bounces 8 --filter box"
    if not output.exists():
        run(options, output, "render", scene["file"], "--env", scene["env"], *fixed.split(), *settings.split())
    return output


def main() -> None:
    def absolute(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=absolute, help="the angara executable")
    parser.add_argument("bench", type=absolute)
    parser.add_argument("folder", type=absolute, help="for the images")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--spp", type=int, nargs="+", default=[16, 64, 1024])
    parser.add_argument("--reference-spp", type=int, default=32768)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    print("| Scene | Samples | Noisy | Regression | OIDN | Regression / OIDN | Change of the mean |")
    print("|---" * 7 + "|")
    for name, scene in json.loads((options.bench / "scenes.json").read_text()).items():
        reference = read(render(options, name, scene, f"--spp {options.reference_spp} --seed 7"))
        for spp in options.spp:
            noisy = render(options, f"{name}-{spp}", scene, f"--spp {spp} --aov denoise")
            clean = [run(options, noisy.with_suffix(f".{d}.pfm"), "denoise", noisy, "--denoiser", d) for d in DENOISERS]
            images = [read(path) for path in (noisy, *clean)]
            ordinary = [error(image, reference, with_worst=False) for image in images]
            overall = [error(image, reference, with_worst=True) for image in images]
            change = images[1].mean(dtype=np.float64) / images[0].mean(dtype=np.float64) - 1
            figures = " | ".join(f"{part:.5f} ({whole:.5f})" for part, whole in zip(ordinary, overall, strict=True))
            ratios = f"{ordinary[1] / ordinary[2]:.2f} ({overall[1] / overall[2]:.2f})"
            print(f"| {name} | {spp} | {figures} | {ratios} | {change:+.2%} |", flush=True)


if __name__ == "__main__":
    main()
