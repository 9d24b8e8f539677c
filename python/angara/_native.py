"""Calls into the native module, which knows only plain data and never runs Python code.

A struct crosses as a dict that names its class under the key None. Arguments are given by keyword, in the native
function's order. The keywords name them in errors, unless they start with "_".
"""

import logging
import os
import select
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import numpy as np

from . import _core
from ._arrays import as_array
from ._errors import InputTypeError, error_of
from ._types import MaterialId, ObjectId

LOG = logging.getLogger("angara")
# By the engine's levels, from its warnings to its note of every launch.
LOG_LEVELS = {-1: logging.WARNING, 0: logging.INFO, 1: logging.DEBUG, 2: 9, 3: 8, 4: 7}
# Seconds between two looks at the log and the progress.
TICK = 0.05

# What makes each class from its dict, and the class around each type of handle.
MAKERS: dict[str, Callable[..., object]] = {
    "Path": lambda value: Path(value),
    "ObjectId": lambda value: ObjectId(value),
    "MaterialId": lambda value: MaterialId(value),
}
WRAPPERS: dict[type, type["Wrapper"]] = {}

_W = TypeVar("_W", bound="Wrapper")


class Convertible:
    """One of the package's classes."""

    def _plain(self) -> object:
        raise NotImplementedError


class Wrapper(Convertible):
    """A class around the native handle of the same name."""

    _handle: object

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("angara."):
            WRAPPERS[getattr(_core, cls.__name__)] = cls

    @classmethod
    def _around(cls: type[_W], handle: object) -> _W:
        wrapper = object.__new__(cls)
        wrapper._handle = handle
        return wrapper

    def _plain(self) -> object:
        return self._handle

    def __copy__(self: _W) -> _W:
        return self._around(self._handle)

    def __deepcopy__(self: _W, memo: object) -> _W:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        refuse_pickling(self)


def refuse_pickling(value: object) -> NoReturn:
    raise InputTypeError(
        f"angara.{type(value).__name__} cannot be pickled; make it in the process that uses it, such as at a "
        "DataLoader worker's first item, and pass arrays or files between processes"
    )


def plain(value: Any, name: str) -> object:
    """What it does not know stays as it is, for the native module to refuse."""
    if value is None or isinstance(value, str | int | float | memoryview):
        return value
    if isinstance(value, Convertible):
        return value._plain()
    if isinstance(value, list | tuple):
        return [plain(item, name) for item in value]
    if isinstance(value, Mapping):
        return {key: plain(item, name) for key, item in value.items()}
    if isinstance(value, os.PathLike | bytes):
        return os.fsdecode(value)
    if hasattr(value, "__array__") or hasattr(value, "__dlpack__"):
        array = as_array(name, value)
        if array.dtype.kind == "O":
            return plain(array.tolist(), name)
        return (array.astype(np.float64) if array.dtype.kind == "f" else array).tolist()
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Iterable):
        return [plain(item, name) for item in in_order(value)]
    return value


def in_order(items: Iterable[Any]) -> list[Any]:
    """A set is sorted. Its own order differs from process to process, and so would category IDs and arrangements."""
    return sorted(items, key=str) if isinstance(items, set | frozenset) else list(items)


def rich(value: Any) -> Any:
    """The reverse of `plain`. A tuple holds only plain values."""
    if type(value) is list:
        return [rich(item) for item in value]
    if type(value) is dict:
        entries = {key: rich(item) for key, item in value.items()}
        return MAKERS[entries.pop(None)](**entries) if None in entries else entries
    wrapper = WRAPPERS.get(type(value))
    return wrapper._around(value) if wrapper else value


def call_plain(function: str, /, **arguments: object) -> Any:
    given = {name: plain(value, name) for name, value in arguments.items()}
    try:
        return getattr(_core, function)(given)
    except _core.Failure as failure:
        raise error_of(*failure.args) from None


def call(function: str, /, **arguments: object) -> Any:
    """For a function that returns at once."""
    return rich(call_plain(function, **arguments))


def run(function: str, /, **arguments: object) -> Any:
    """For one that takes a while."""
    return Task(function, **arguments).result()


def forward_log() -> None:
    for level, message in _core.take_log({}):
        LOG.log(LOG_LEVELS[level], "%s", message)


class Task:
    """A native function on a thread of its own. Waiting for it frees the GIL, and Ctrl-C ends the wait."""

    def __init__(self, function: str, /, **arguments: object) -> None:
        wanted = [level for level, its_own in LOG_LEVELS.items() if level <= 0 or LOG.isEnabledFor(its_own)]
        call("set_log_level", level=max(wanted))
        self._handle = call_plain(function, **arguments)

    def call(self, method: str) -> Any:
        return call(f"task_{method}", task=self._handle)

    def wait(self, seconds: float) -> bool:
        """Returns whether it has ended."""
        events = select.poll()
        events.register(self.call("descriptor"), select.POLLIN)
        has_ended = bool(events.poll(1000 * seconds))
        forward_log()
        return has_ended

    def join(self, watch: Callable[["Task"], None] = lambda task: None) -> None:
        """Calls `watch` at every tick, and once the task has ended."""
        has_ended = False
        while not has_ended:
            has_ended = self.wait(TICK)
            watch(self)

    def result(self, watch: Callable[["Task"], None] = lambda task: None) -> Any:
        try:
            self.join(watch)
        except BaseException:
            self.call("cancel")
            raise
        return self.call("result")
