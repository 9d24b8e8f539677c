"""What a renderer and a session have in common."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any, TypeAlias, TypeVar

from ._errors import DeviceError, InputError, InputTypeError
from ._native import Task, call, forward_log, refuse_pickling, run
from ._progress import ProgressBar
from ._record import split_keywords
from ._records import RendererOptions
from ._scene import Scene

Devices: TypeAlias = str | int | Sequence[int]
JobProgress: TypeAlias = bool | Callable[[float], object] | None

# Seconds for which an interrupted job is awaited, so that its checkpoint or its lists are usually there when the
# caller goes on. Otherwise the renderer's next call or the process's exit waits for them.
GRACE = 0.5

_W = TypeVar("_W", bound="Workers")


def renderer_options(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Checks the names, and writes a list of devices as the engine does."""
    options = split_keywords(keywords, RendererOptions)[0]
    devices = options.get("devices")
    indices = [devices] if isinstance(devices, Integral) else devices
    if isinstance(indices, list | tuple | range) and all(isinstance(index, Integral) for index in indices):
        options["devices"] = ",".join(map(str, indices))
    return options


class Workers:
    """The chosen devices and their kernels."""

    def __init__(self, mode: str, options: Mapping[str, Any]) -> None:
        self._options = renderer_options(options)
        self._session: object = run("session_new", _options=self._options, mode=mode)
        self._lock = threading.RLock()
        self._is_busy = False
        self._cancellations = 0
        self._last_task: Task | None = None

    def _open_session(self) -> object:
        if (session := self._session) is None:
            raise InputError(f"the {type(self).__name__} is closed")
        return session

    def _call(self, method: str, **arguments: object) -> Any:
        forward_log()
        return call(f"session_{method}", session=self._open_session(), **arguments)

    def _run(self, method: str, **arguments: object) -> Any:
        return run(f"session_{method}", session=self._open_session(), **arguments)

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        """Threads take turns, and each first waits for whatever Ctrl-C has left running."""
        call("refuse_after_fork")
        with self._lock:
            if self._is_busy:
                raise InputError(f"the {type(self).__name__} is busy with the frame whose callback this is")
            try:
                self._is_busy = True
                if self._last_task:
                    self._last_task.join()
                yield
            finally:
                self._is_busy = False
                if self._last_task and self._last_task.wait(0):
                    self._last_task = None

    def _start(self, function: str, **arguments: object) -> Task:
        """Only within a turn."""
        self._last_task = Task(function, session=self._open_session(), **arguments)
        return self._last_task

    def _run_job(
        self,
        function: str,
        arguments: Mapping[str, object],
        progress: JobProgress,
        watch: Callable[[Task], None] = lambda task: None,
    ) -> Any:
        with self._turn(), contextlib.closing(ProgressBar("Rendering", progress)) as bar:
            task = self._start(function, **arguments)
            cancellations = self._cancellations

            def report(task: Task) -> None:
                fraction = task.call("fraction")
                bar.show(fraction)
                watch(task)
                # A job that had not yet begun would miss a single cancellation.
                if (callable(progress) and progress(fraction) is False) or self._cancellations != cancellations:
                    self.cancel()

            try:
                task.join(report)
            except BaseException:
                self.cancel()
                task.wait(GRACE)
                raise
            return task.call("result")

    def cancel(self) -> None:
        """From any thread: ends the running frame, stream, batch or data set."""
        self._cancellations += 1
        if (session := self._session) is not None:
            call("session_cancel", session=session)

    def warm_cache(self, scene: Scene | None = None) -> None:
        """Compiles every fixed kernel, and those of the scene, so that the cache has them."""
        self._run("warm_cache", scene=scene)

    def finish_compiling(self, timeout: float = float("inf")) -> bool:
        """A frame does not wait for a slow device's compiler. This does, and is False if the seconds ran out."""
        return self._run("finish_compiling", timeout=timeout)

    def close(self) -> None:
        """Cancels, and frees the devices in the background. Dropping the last reference frees them too."""
        # In a fork there is nothing to cancel.
        with contextlib.suppress(DeviceError):
            self.cancel()
        self._session = None

    def __enter__(self: _W) -> _W:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        refuse_pickling(self)


def require_workers(renderer: object) -> Workers:
    if not isinstance(renderer, Workers):
        raise InputTypeError(f"renderer must be a Renderer or a Session, not {type(renderer).__name__}")
    return renderer
