"""Scenes that a job loads only when it gets to them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ._errors import InputTypeError
from ._native import Wrapper, in_order, run
from ._record import Record, keywords_of, split_keywords
from ._records import LoadOptions, RenderSettings, Staging
from ._scene import Scene
from ._types import StrPath

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import LoadKeywords


class SceneSource:
    """A file with the way to load it, or a scene in memory with a name, for a stream, a batch or a data set."""

    @keywords_of(LoadOptions, Staging)
    def __init__(self, scene: Scene | StrPath, name: str | None = None, **options: Unpack[LoadKeywords]) -> None:
        """A scene is taken as it is now. `name` stands for it in messages, patterns and the names of folders."""
        self._loading, self._staging = split_keywords(options, LoadOptions, Staging)
        self._scene: Scene | None = None
        self._name: StrPath | None = name
        if isinstance(scene, Scene):
            self._scene = scene.copy()
            if options:
                raise InputTypeError(f"{', '.join(options)} can only be given with a file")
        elif isinstance(scene, str | bytes | os.PathLike):
            self._name = scene
            if name is not None:
                raise InputTypeError("name can only be given with a Scene; a file has its own")
        else:
            raise InputTypeError(f"scene must be a Scene, a path or a SceneSource, not {type(scene).__name__}")

    def _request(
        self, settings: RenderSettings | None, overrides: Mapping[str, Any], name: str | None = None, **staging: object
    ) -> dict[str, object]:
        """As the native module takes it. `name` and `staging` count where the source has none of its own."""
        return {
            "path": name if self._name is None else self._name,
            "scene": self._scene,
            "_options": self._loading,
            "_staging": staging | self._staging,
            "settings": settings,
            "_overrides": overrides,
        }

    def __repr__(self) -> str:
        return f"SceneSource({self._name or self._scene!r})"


Source: TypeAlias = Scene | SceneSource | StrPath


def as_source(scene: Source) -> SceneSource:
    return scene if isinstance(scene, SceneSource) else SceneSource(scene)


def is_source(value: object) -> bool:
    return isinstance(value, Scene | SceneSource | str | bytes | os.PathLike)


def one_or_many(name: str, items: Any) -> list[Any]:
    """One scene, path or name stands for a list of one."""
    if is_source(items) or isinstance(items, Record | Mapping):
        return [items]
    # An arranger can be iterated, but has no end.
    if isinstance(items, Wrapper) or not isinstance(items, Iterable):
        raise InputTypeError(f"{name} must be a list or one of its items, not {type(items).__name__}")
    return in_order(items)


def is_list_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".txt"


def find_models(path: StrPath, confine: StrPath | None = None) -> list[Path]:
    """The file itself, the models in a folder at any depth, or those that a .txt file names, one on each line."""
    return run("find_models", path=path, _options={"confine": confine})
