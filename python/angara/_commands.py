"""What the commands `info`, `pack`, `denoise`, `compare`, `average` and `bench` do."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from ._image import Image
from ._native import run
from ._record import keywords_of, split_keywords
from ._records import (
    Benchmark,
    CompareOptions,
    ComparisonReport,
    LatencyBenchmark,
    LoadOptions,
    RenderSettings,
    SceneSummary,
)
from ._scene import Scene, settings_for
from ._settings import split_settings
from ._source import Source, as_source
from ._types import StrPath
from ._workers import Devices, Workers, renderer_options, require_workers

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import CompareOptionsKeywords, DeviceKeywords, LoadOptionsKeywords, RenderSettingsKeywords


def inspect(
    scene: Scene, settings: RenderSettings | None = None, **overrides: Unpack[RenderSettingsKeywords]
) -> SceneSummary:
    """Builds the scene as a render would, without any device."""
    return run("inspect", scene=scene, settings=settings_for(scene, settings, overrides))


@keywords_of(LoadOptions)
def pack(source: StrPath, target: StrPath, **options: Unpack[LoadOptionsKeywords]) -> None:
    """Puts a model or a scene file, with all the files that it needs, into an archive that ends in ".angara"."""
    run("pack", source=source, target=target, _options=split_keywords(options, LoadOptions)[0])


def denoised(
    image: Image,
    denoiser: Literal["regression", "oidn"] = "regression",
    debug: bool = False,
    devices: Devices = "auto",
    **options: Unpack[DeviceKeywords],
) -> Image:
    """The image must have been rendered with the AOV "denoise"."""
    renderer = renderer_options({"devices": devices, **options})
    return run("denoised", image=image, denoiser=denoiser, debug=debug, _options=renderer)


@keywords_of(CompareOptions)
def compare_image_files(
    image: StrPath,
    reference: StrPath,
    difference: StrPath | None = None,
    page: StrPath | None = None,
    **options: Unpack[CompareOptionsKeywords],
) -> ComparisonReport:
    """Whether two images agree. It can also write their difference, and an HTML page that shows them."""
    limits = split_keywords(options, CompareOptions)[0]
    return run(
        "compare_image_files", image=image, reference=reference, _options=limits, difference=difference, page=page
    )


def average_renders(renders: Iterable[StrPath], output: StrPath) -> None:
    """Writes a reference as EXR: the mean of renders that differ only in their seeds, with the noise of one."""
    run("average_renders", renders=renders, output=output)


def run_benchmark(
    renderer: Workers,
    scene: Source,
    settings: RenderSettings | None = None,
    **overrides: Unpack[RenderSettingsKeywords],
) -> Benchmark:
    """Renders the scene four times. The renderer needs `profile=True`."""
    request = as_source(scene)._request(settings, split_settings(overrides)[0], "scene")
    return require_workers(renderer)._run_job("run_benchmark", {"_scene": request}, progress=False)


def measure_latency(
    scene: Scene, settings: RenderSettings | None = None, devices: Devices = "auto", **options: Unpack[DeviceKeywords]
) -> LatencyBenchmark:
    """Moves the camera and edits a material of an interactive render, and times the first pictures."""
    renderer = renderer_options({"devices": devices, **options})
    return run("measure_latency", _options=renderer, scene=scene, settings=settings_for(scene, settings, {}))
