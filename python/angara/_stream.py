"""Many frames in order, with the devices kept busy."""

from __future__ import annotations

import contextlib
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ._errors import Cancelled, DeviceError, Error
from ._image import Image
from ._native import Task, call, refuse_pickling
from ._progress import ProgressBar
from ._record import keywords_of
from ._records import RenderSettings, SaveOptions
from ._scene import View, require_scene
from ._settings import split_settings
from ._source import Source, as_source
from ._types import StrPath

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import FrameKeywords


class Frame:
    """An item of a stream with a view, settings or a file of its own."""

    @keywords_of(RenderSettings, SaveOptions)
    def __init__(
        self,
        scene: Source,
        settings: RenderSettings | None = None,
        *,
        camera: View | None = None,
        output: StrPath | None = None,
        **options: Unpack[FrameKeywords],
    ) -> None:
        """Its keywords win over the stream's. With an `output` the image is also saved, beside the next frames."""
        self._source = as_source(scene if camera is None else require_scene(scene).seen_from(camera))
        self._settings, self._output = settings, output
        self._overrides, self._look = split_settings(options, SaveOptions)

    def _arguments(self, settings: RenderSettings | None, overrides: Mapping[str, Any]) -> dict[str, object]:
        request = self._source._request(
            settings if self._settings is None else self._settings, {**overrides, **self._overrides}
        )
        return {"_scene": request, "output": self._output, "_look": self._look}


def as_frame(item: Source | Frame) -> Frame:
    return item if isinstance(item, Frame) else Frame(item)


class FrameStream(Iterator[Image]):
    """The images of `Renderer.stream`.

    A frame that fails raises its error in its turn, and `next` may be called again for the following one. Closing the
    stream, dropping it or Ctrl-C cancels the frames that are under way.
    """

    def __init__(
        self,
        handle: object,
        items: Iterator[Any],
        arguments_of: Callable[[Any], Mapping[str, object]],
        ahead: int,
        bar: ProgressBar,
    ) -> None:
        self._handle, self._items, self._arguments_of = handle, items, arguments_of
        self._ahead, self._bar = ahead, bar
        # For each frame that was taken: why it could not be pushed, or None.
        self._pending: deque[Exception | None] = deque()
        self._fetched = 0
        self._lock = threading.RLock()

    def __next__(self) -> Image:
        call("refuse_after_fork")
        with self._lock:
            handle = self._handle
            if handle is None:
                raise StopIteration
            try:
                self._fill(handle)
                outcome = self._fetch(handle) if self._pending else StopIteration()
            except BaseException:
                self.close()
                raise
            if isinstance(outcome, StopIteration | Cancelled):
                self.close()
            if isinstance(outcome, Exception):
                raise outcome
            return outcome

    def _fill(self, handle: object) -> None:
        while len(self._pending) < self._ahead:
            try:
                item = next(self._items)
            except Exception as error:
                # The frames before it come first.
                self._items = iter(())
                if not isinstance(error, StopIteration):
                    self._pending.append(error)
                return
            try:
                call("stream_push", stream=handle, **self._arguments_of(item))
                self._pending.append(None)
            except Error as error:
                self._pending.append(error)

    def _fetch(self, handle: object) -> Image | Exception:
        self._fetched += 1
        if (refusal := self._pending.popleft()) is not None:
            return refusal
        task = Task("stream_next", stream=handle)
        task.join(lambda task: self._bar.show(self._fetched - 1))
        try:
            image = task.call("result")
        except Error as error:
            return error
        return Cancelled("the stream was cancelled") if image is None else image

    def close(self) -> None:
        """Cancels the frames that are under way, and ends the iteration."""
        handle, self._handle = self._handle, None
        self._bar.close()
        if handle is not None:
            # In a fork there is nothing to cancel.
            with contextlib.suppress(DeviceError):
                call("stream_cancel", stream=handle)

    def __enter__(self) -> FrameStream:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        refuse_pickling(self)
