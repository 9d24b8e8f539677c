"""Finished frames, one at a time or as a stream."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sized
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from ._errors import Cancelled, InputError, InputTypeError
from ._image import Image
from ._native import Task, call, run
from ._progress import ProgressBar
from ._record import keywords_of
from ._records import DeviceDescription, Progress, RendererOptions, RenderSettings
from ._scene import Scene, View, require_scene, settings_for
from ._settings import chosen_settings, split_settings
from ._source import Source, is_source
from ._stream import Frame, FrameStream, as_frame
from ._workers import Workers

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import DeviceKeywords, RenderSettingsKeywords
    from ._workers import Devices

_T = TypeVar("_T")


class Renderer(Workers):
    """Renders on the chosen devices. Keep it between frames: it builds and uploads only what has changed."""

    @keywords_of(RendererOptions)
    def __init__(self, devices: Devices = "auto", **options: Unpack[DeviceKeywords]) -> None:
        """Raises a `DeviceError` where there is no such device. `devices` may also be an index, or a list of them."""
        super().__init__("final_image", {"devices": devices, **options})
        self._run("wait_for_devices")

    @cached_property
    def devices(self) -> list[DeviceDescription]:
        """Those that it has chosen."""
        return run("chosen_devices", _options=self._options)

    @keywords_of(RenderSettings)
    def render(
        self,
        scene: Scene,
        settings: RenderSettings | None = None,
        *,
        camera: View | None = None,
        progress: bool | Callable[[Progress], object] | None = None,
        **overrides: Unpack[RenderSettingsKeywords],
    ) -> Image:
        """Renders one frame on all devices. Other threads run meanwhile, and Ctrl-C stops it.

        Arguments:
            settings: In place of the scene's own. The keywords win over both.
            camera: Another view, as for `Scene.seen_from`.
            progress: Whether to show a bar; by default, on a terminal and in a notebook. Or a function, which is called
                about twenty times a second on this thread. If it returns False, `Cancelled` is raised.
        """
        chosen = settings_for(scene, settings, overrides)
        shown = scene.copy() if camera is None else scene.seen_from(camera)
        with self._turn(), contextlib.closing(ProgressBar("Rendering", progress)) as bar:
            cancellations = self._cancellations
            has_started = False

            def report(task: Task) -> None:
                if self._cancellations != cancellations:
                    raise Cancelled("the frame was cancelled")
                now = self._call("progress") if has_started else Progress(0, 0, 0.0)
                bar.show(now.fraction)
                if callable(progress) and progress(now) is False:
                    raise Cancelled("the progress callback cancelled the frame")

            self._start("session_update", scene=shown, settings=chosen).result(report)
            session = self._open_session()
            try:
                self._call("start", moving=False)
                has_started = True
                task = self._start("session_wait")
                task.join(report)
            except BaseException:
                call("session_cancel", session=session)
                raise
            if (image := task.call("result")) is None:
                raise Cancelled("the frame was cancelled")
            return image

    @keywords_of(RenderSettings)
    def stream(
        self,
        frames: Iterable[Source | Frame],
        settings: RenderSettings | None = None,
        *,
        ahead: int | None = None,
        progress: bool | None = None,
        **overrides: Unpack[RenderSettingsKeywords],
    ) -> FrameStream:
        """An iterator over the images of many scenes, files or `Frame`s, in their order and with the bits of `render`.

        Each device takes whole frames, while Python prepares the next ones and files are read in the background.
        A scene is taken as it is when it is yielded, so a generator may edit one scene and yield it again.

        Arguments:
            ahead: How many frames are taken before their images are asked for; by default 8, and 8 for each device.
        """
        return self._stream("frames", frames, as_frame, settings, overrides, ahead, progress)

    def _stream(
        self,
        name: str,
        items: Iterable[_T],
        frame_of: Callable[[_T], Frame],
        settings: RenderSettings | None,
        overrides: Mapping[str, Any],
        ahead: int | None,
        progress: bool | None,
    ) -> FrameStream:
        if is_source(items) or not isinstance(items, Iterable):
            raise InputTypeError(f"{name} must be a list or an iterator, not one {type(items).__name__}")
        if ahead is None:
            ahead = 8 * (len(self.devices) + 1)
        if not isinstance(ahead, int) or ahead < 1:
            raise InputError(f"ahead is {ahead!r}; it must be a whole number above 0")
        # So that a bad one is refused here, and not once for each frame.
        chosen_settings(RenderSettings() if settings is None else settings, overrides)
        bar = ProgressBar("Rendering", progress, counts=True, total=len(items) if isinstance(items, Sized) else None)
        shared = split_settings(overrides)[0]
        handle = run("stream_new", session=self._open_session())
        return FrameStream(handle, iter(items), lambda item: frame_of(item)._arguments(settings, shared), ahead, bar)

    @keywords_of(RenderSettings)
    def stream_views(
        self,
        scene: Scene,
        cameras: Iterable[View],
        settings: RenderSettings | None = None,
        *,
        ahead: int | None = None,
        progress: bool | None = None,
        **overrides: Unpack[RenderSettingsKeywords],
    ) -> FrameStream:
        """The same for views of one scene. Each camera is as for `Scene.seen_from`; an array of (N, 4, 4) will do."""
        model = require_scene(scene).copy()
        return self._stream(
            "cameras", cameras, lambda camera: Frame(model.seen_from(camera)), settings, overrides, ahead, progress
        )
