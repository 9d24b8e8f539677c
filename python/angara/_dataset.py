"""Training data."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ._native import call
from ._record import keywords_of
from ._records import DatasetOptions, DatasetResult, RenderSettings
from ._settings import split_settings
from ._source import Source, as_source
from ._types import StrPath
from ._workers import JobProgress, Workers, require_workers

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import DatasetKeywords


@keywords_of(DatasetOptions, RenderSettings)
def render_dataset(
    renderer: Workers,
    scene: Source,
    folder: StrPath,
    settings: RenderSettings | None = None,
    *,
    progress: JobProgress = None,
    **options: Unpack[DatasetKeywords],
) -> DatasetResult:
    """Does what `angara dataset` does: views of a scene or a file, with their cameras, depth, masks and annotations."""
    overrides, dataset = split_settings({"folder": folder, **options}, DatasetOptions)
    dataset.setdefault("has_size", "size" in overrides)
    request = as_source(scene)._request(settings, overrides, seen_from_all_sides=True)
    return require_workers(renderer)._run_job("render_dataset", {"_scene": request, "_options": dataset}, progress)


def find_sky_maps(path: StrPath, confine: StrPath | None = None) -> list[Path]:
    """The file itself, or a folder's .hdr and .exr files in the order of their names."""
    return call("find_sky_maps", path=path, _options={"confine": confine})
