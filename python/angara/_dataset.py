"""Training data."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from ._arranger import Arranger
from ._errors import InputError, InputTypeError
from ._native import run
from ._record import check_keywords, keywords_of
from ._records import DatasetOptions, DatasetResult, RenderSettings
from ._settings import chosen_settings, split_settings
from ._source import SceneSource, Source, as_source, find_models, is_list_file, one_or_many
from ._types import StrPath
from ._workers import JobProgress, Workers, require_workers

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import DatasetKeywords, LoadKeywords

Label: TypeAlias = Literal["poses", "amodal", "bop", "yolo", "yolo-seg", "sheet", "all"]
ALL_LABELS = ["poses", "amodal", "bop", "yolo", "sheet"]


class _Plan:
    """The keywords of a data set, sorted out as `angara dataset` does its flags."""

    def __init__(self, folder: StrPath, labels: Any, keywords: Mapping[str, Any]) -> None:
        self.overrides, given = split_settings({"folder": folder, **keywords}, DatasetOptions)
        given.setdefault("has_size", "size" in self.overrides)
        if isinstance(categories := given.get("categories"), os.PathLike) or is_list_file(categories):
            given["categories"] = read_categories(given["categories"])
        self.options = DatasetOptions(**given)
        if self.options.folder is None:
            raise InputError("folder is None; it must be a path")

        labels = one_or_many("labels", labels)
        check_keywords(labels, get_args(Label), "value of labels named")
        added: list[Any] = [name for label in labels for name in (ALL_LABELS if label == "all" else [label])]
        self.options.products = [*added, *self.options.products]

        variation = self.options.variation
        variation.maps = [file for place in variation.maps for file in find_sky_maps(place)]
        # A white sky holds the strength and the rotation for those maps, and keeps the studio out.
        self._staging: dict[str, Any] = {"seen_from_all_sides": True, "sky": {"source": 1 if variation.maps else None}}

    def request(self, source: SceneSource, settings: RenderSettings | None, name: str | None) -> dict[str, object]:
        return source._request(settings, self.overrides, name, **self._staging)


@keywords_of(DatasetOptions, RenderSettings)
def render_dataset(
    renderer: Workers,
    scene: Source | Arranger,
    folder: StrPath,
    settings: RenderSettings | None = None,
    *,
    labels: Label | Collection[Label] = (),
    progress: JobProgress = None,
    **options: Unpack[DatasetKeywords],
) -> DatasetResult:
    """Does what `angara dataset` does: views of a scene or a file, or an arranger's first arrangements, with labels.

    Arguments:
        labels: What is written besides the `products`.
        categories: May also be a `Path` or the name of a .txt file, with a class on each line.
        progress: As for `render_batch`.
    """
    workers, plan = require_workers(renderer), _Plan(folder, labels, options)
    if isinstance(scene, list | tuple) or _names_models(scene):
        raise InputError("scene names many models; give them to render_datasets, or to an Arranger")
    if not isinstance(scene, Arranger):
        request = plan.request(as_source(scene), settings, None)
        return workers._run_job("render_dataset", {"_scene": request, "_options": plan.options}, progress)

    chosen = chosen_settings(RenderSettings(seed=scene.seed) if settings is None else settings, plan.overrides)
    if "size" in plan.overrides and chosen.size != scene.size:
        raise InputError(f"size is {chosen.size}, but the cameras are made for {scene.size}; give it to the Arranger")
    # It would change only the noise, and a test set would repeat the training set.
    if "seed" in plan.overrides and chosen.seed != scene.seed:
        raise InputError(f"seed is {chosen.seed}, but the arrangements follow {scene.seed}; give it to the Arranger")
    arguments = {"arranger": scene, "settings": chosen, "_options": plan.options.replace(has_size=False)}
    return workers._run_job("render_arrangements", arguments, progress)


@keywords_of(DatasetOptions, RenderSettings)
def render_datasets(
    renderer: Workers,
    models: Source | Iterable[Source],
    folder: StrPath,
    settings: RenderSettings | None = None,
    *,
    labels: Label | Collection[Label] = (),
    load: LoadKeywords | None = None,
    progress: JobProgress = None,
    **options: Unpack[DatasetKeywords],
) -> DatasetResult:
    """Gives each model a data set in a subfolder. A broken one is recorded in models.json and in the result.

    Arguments:
        models: Files, scenes and `SceneSource`s. A folder or a .txt file stands for what `find_models` finds.
        load: The keywords of `Scene.load`, for those files.
    """
    workers, plan = require_workers(renderer), _Plan(folder, labels, options)
    if isinstance(models, Arranger):
        raise InputTypeError("models is an Arranger; its arrangements make one data set, with render_dataset")
    sources = _model_sources(one_or_many("models", models), load or {})
    requests = [plan.request(source, settings, f"model{index}") for index, source in enumerate(sources)]
    return workers._run_job("render_datasets", {"models": requests, "_options": plan.options}, progress)


def _names_models(source: object) -> bool:
    return is_list_file(source) or (isinstance(source, str | os.PathLike) and Path(source).is_dir())


def _model_sources(models: Iterable[Any], load: LoadKeywords) -> Iterator[SceneSource]:
    for model in models:
        if isinstance(model, str | os.PathLike):
            files = find_models(model, load.get("confine")) if _names_models(model) else [Path(model)]
            yield from (SceneSource(file, **load) for file in files)
        else:
            yield as_source(model)


def find_sky_maps(path: StrPath, confine: StrPath | None = None) -> list[Path]:
    """The file itself, or a folder's .hdr and .exr files in the order of their names."""
    return run("find_sky_maps", path=path, _options={"confine": confine})


def read_categories(path: StrPath) -> list[str]:
    """The names in a text file, one on each line, for a data set's `categories`."""
    return run("read_categories", path=path)
