"""Scenes to files: stills, animations, turntables, videos and checkpoints."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from ._image import Image
from ._native import Task, call, run
from ._record import keywords_of, split_keywords
from ._records import BatchOptions, BatchResult, MergeOptions, RenderSettings
from ._settings import split_settings
from ._source import Source, as_source, one_or_many
from ._types import StrPath
from ._workers import JobProgress, Workers, require_workers

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import BatchKeywords, MergeOptionsKeywords


@keywords_of(BatchOptions, RenderSettings)
def render_batch(
    renderer: Workers,
    scenes: Source | Iterable[Source],
    outputs: StrPath | Sequence[StrPath] = (),
    settings: RenderSettings | None = None,
    *,
    progress: JobProgress = None,
    preview: Callable[[Image], object] | None = None,
    **options: Unpack[BatchKeywords],
) -> BatchResult:
    """Does what `angara render` does, for one scene or file or for many, and returns when the files are written.

    Arguments:
        progress: As for `Renderer.render`, but a function gets the share that is done, and False ends the batch.
        preview: Gets the running frame about once a second.
    """
    overrides, batch = split_settings({"outputs": outputs, **options}, BatchOptions)
    requests = [as_source(scene)._request(settings, overrides, "scene") for scene in one_or_many("scenes", scenes)]

    def show(task: Task) -> None:
        if preview and (image := task.call("preview")):
            preview(image)

    arguments = {"scenes": requests, "_options": batch, "preview": preview is not None}
    return require_workers(renderer)._run_job("render_batch", arguments, progress, show)


@keywords_of(MergeOptions)
def merge_checkpoints(parts: Iterable[StrPath], **options: Unpack[MergeOptionsKeywords]) -> Image | None:
    """Adds up checkpoints of one frame to the bits of a single render. None where only a checkpoint is asked for."""
    return run("merge_checkpoints", parts=parts, _options=split_keywords(options, MergeOptions)[0])


def check_distinct_files(inputs: Iterable[StrPath], outputs: Iterable[StrPath]) -> None:
    """Raises an error where an output would replace an input or another output, however they are spelled."""
    call("check_distinct_files", inputs=inputs, outputs=outputs)
