"""Random scenes for training data."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ._native import Task, Wrapper, call, run
from ._progress import ProgressBar
from ._record import keywords_of, split_keywords
from ._records import Arrangement, ArrangementOptions, ArrangerModel, ModelSource, RenderSettings
from ._scene import Scene
from ._settings import chosen_settings
from ._source import find_models, is_list_file, one_or_many
from ._types import StrPath

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import ArrangementKeywords

Model: TypeAlias = StrPath | Scene | ModelSource
Models: TypeAlias = Model | Iterable[Model]


class Arranger(Wrapper):
    """Makes random arrangements of models, with their light and a camera. `arranger[n]` is the nth; there is no last.

    It never changes, and any thread may use it. In a pickle it is its options, so the other process reads the files.
    """

    _options: dict[str, Any]

    @keywords_of(ArrangementOptions)
    def __init__(
        self,
        models: Models,
        distractors: Models = (),
        *,
        size: tuple[int, int] | None = None,
        backdrop: StrPath | Scene | None = None,
        progress: bool | None = None,
        **options: Unpack[ArrangementKeywords],
    ) -> None:
        """Reads every file once. A broken one gets a warning, and is skipped.

        Arguments:
            models, distractors: Files, folders, .txt lists of files, scenes or `ModelSource`s; one, or a list.
            size: The picture's width and height.
        """
        given = split_keywords(options, ArrangementOptions)[0]
        confine = ArrangementOptions(load=given.get("load", {})).load.confine
        for name, sources in ("models", models), ("distractors", distractors):
            given[name] = list(_sources(one_or_many(name, sources), confine))
        if backdrop is not None:
            given["backdrop_scene" if isinstance(backdrop, Scene) else "backdrop"] = backdrop
        if size is not None:
            given["width"], given["height"] = chosen_settings(RenderSettings(), {"size": size}).size
        self._read(given, progress)

    def _read(self, options: dict[str, Any], progress: bool | None = False) -> None:
        # Checking makes them plain values, where they may have been iterators.
        self._options = call("arrangement_options", _options=options).__getstate__()
        with contextlib.closing(ProgressBar("Reading", progress)) as bar:
            task = Task("arranger_new", _options=self._options)
            self._handle = task.result(lambda task: bar.show(task.call("fraction")))._handle

    @property
    def seed(self) -> int:
        return self._options["seed"]

    @property
    def size(self) -> tuple[int, int]:
        """The picture's width and height."""
        return self._options["width"], self._options["height"]

    @property
    def models(self) -> list[ArrangerModel]:
        """In the order that they were given in, with a folder's files sorted by path. Distractors come last."""
        return call("arranger_models", arranger=self)

    def model_scene(self, index: int) -> Scene:
        """A model in its own space and size, as it is placed."""
        return run("arranger_model_scene", arranger=self, index=index)

    def at(self, number: int) -> Arrangement:
        """It follows from the options and the number alone."""
        return run("arranger_at", arranger=self, number=number)

    __getitem__ = at

    def __iter__(self) -> Iterator[Arrangement]:
        return map(self.at, itertools.count())

    @property
    def digest(self) -> str:
        """Of the options that change arrangements, and of the inputs' contents."""
        return call("arranger_digest", arranger=self)

    @property
    def files(self) -> list[Path]:
        """Every file that it reads."""
        return call("arranger_files", arranger=self)

    def __copy__(self) -> Arranger:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return object.__new__, (Arranger,), self._options

    __setstate__ = _read


def _sources(models: Iterable[Any], confine: StrPath | None) -> Iterator[object]:
    for model in models:
        if is_list_file(model):
            yield from ({"path": file} for file in find_models(model, confine))
        elif isinstance(model, ModelSource | Mapping):
            yield model
        else:
            yield {"scene" if isinstance(model, Scene) else "path": model}
