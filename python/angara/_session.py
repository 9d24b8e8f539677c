"""Rendering in the background, for viewports and editors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from ._image import Image
from ._native import Wrapper, call, run
from ._record import keywords_of, split_keywords
from ._records import (
    ChannelValue,
    DeviceWork,
    DisplayOptions,
    Layer,
    Progress,
    RendererOptions,
    RenderSettings,
    SaveOptions,
    Snapshot,
)
from ._scene import Scene, settings_for
from ._types import Bytes, StrPath
from ._workers import Devices, Workers

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import DeviceKeywords, DisplayOptionsKeywords, RenderSettingsKeywords, SaveOptionsKeywords


class DisplayImage(Wrapper):
    """A frame at one moment, drawn for a screen."""

    def __init__(self) -> None:
        raise TypeError("a DisplayImage comes from Session.display")

    def _call(self, method: str, **arguments: object) -> Any:
        return call(f"display_{method}", image=self, **arguments)

    @property
    def frame(self) -> int:
        """What `Session.start` returned for it."""
        return self._call("frame")

    @property
    def reduction(self) -> int:
        """How many times smaller it is than was asked for."""
        return self._call("reduction")

    @property
    def is_finished(self) -> bool:
        return self._call("is_finished")

    @property
    def width(self) -> int:
        return self._call("width")

    @property
    def height(self) -> int:
        return self._call("height")

    @property
    def pixels(self) -> Bytes:
        """A view of uint8 sRGB with straight alpha, (height, width, 4)."""
        return self._call("pixels").reshape(self.height, self.width, 4)

    @property
    def samples_per_pixel(self) -> int:
        return self._call("samples_per_pixel")

    @property
    def seconds(self) -> float:
        return self._call("seconds")

    @property
    def devices(self) -> list[DeviceWork]:
        return self._call("devices")

    @property
    def layers(self) -> list[Layer]:
        """Every layer that its scene can give, whether or not the settings ask for it."""
        return self._call("layers")

    @property
    def image(self) -> Image | None:
        """The linear channels behind it. A frame's first picture may have none."""
        return self._call("image")

    def values_at(self, layer: Layer, x: int, y: int) -> list[ChannelValue]:
        """The linear values of a layer, or of R, G, B and A where the frame lacks it."""
        return self._call("values_at", layer=layer, x=x, y=y)

    def save(self, path: StrPath, view: str = "", **options: Unpack[SaveOptionsKeywords]) -> None:
        """As `Image.save`, but only this view goes to a file beside it."""
        run("display_save", image=self, path=path, _options=split_keywords(options, SaveOptions)[0], view=view)

    def __eq__(self, other: object) -> bool:
        """Whether they are the same picture."""
        return isinstance(other, DisplayImage) and self._call("equals", other=other)


class Session(Workers):
    """The chosen devices, and a thread that renders on them. Any thread may call it."""

    @keywords_of(RendererOptions)
    def __init__(
        self,
        devices: Devices = "auto",
        mode: Literal["final_image", "progressive", "interactive", "display"] = "progressive",
        **options: Unpack[DeviceKeywords],
    ) -> None:
        """Returns at once; the devices are found in the background.

        The mode says which pictures it makes on the way: none; one every 0.1 to 2 seconds; small first ones for a
        viewport; or those, and each drawn for a screen too.
        """
        super().__init__(mode, {"devices": devices, **options})

    @keywords_of(RenderSettings)
    def update(
        self, scene: Scene, settings: RenderSettings | None = None, **overrides: Unpack[RenderSettingsKeywords]
    ) -> None:
        """Builds what has changed, for the next `start`. A running frame goes on."""
        chosen = settings_for(scene, settings, overrides)
        with self._turn():
            self._start("session_update", scene=scene, settings=chosen).result()

    def start(self, moving: bool = False) -> int:
        """Renders the last update in place of any running frame, and returns the frame's number.

        In an interactive session, a frame that is `moving` stays small, and is never finished.
        """
        return self._call("start", moving=moving)

    @keywords_of(RenderSettings)
    def restart(
        self,
        scene: Scene,
        settings: RenderSettings | None = None,
        moving: bool = False,
        **overrides: Unpack[RenderSettingsKeywords],
    ) -> int:
        """For a user interface: starts a frame of this scene, and does not wait until it is built."""
        return self._call("restart", scene=scene, settings=settings_for(scene, settings, overrides), moving=moving)

    def set_paused(self, paused: bool = True) -> None:
        """A paused frame keeps its samples, and uses no device."""
        self._call("set_paused", paused=paused)

    def _waiting(self, method: str, **arguments: object) -> Any:
        try:
            return self._run(method, **arguments)
        except KeyboardInterrupt:
            self.cancel()
            raise

    def wait(self) -> Image | None:
        """The last frame's image once it has ended, or None if it was cancelled. Ctrl-C cancels it."""
        return self._waiting("wait")

    def wait_for(self, timeout: float) -> bool:
        """Waits at most so many seconds, and returns whether the frame has ended."""
        return self._waiting("wait_for", timeout=timeout)

    def wait_for_devices(self) -> None:
        """Raises a `DeviceError` where there is none."""
        self._run("wait_for_devices")

    def snapshot(self) -> Snapshot | None:
        """The latest picture, which may be of an earlier frame."""
        return self._call("snapshot")

    @property
    def progress(self) -> Progress:
        """Of the last frame that was started."""
        return self._call("progress")

    @property
    def error(self) -> str | None:
        """Why that frame cannot be rendered."""
        return self._call("error") or None

    @property
    def is_preparing(self) -> bool:
        """Whether it has neither a picture nor an error yet, as while its kernels compile."""
        return self._call("is_preparing")

    @keywords_of(DisplayOptions)
    def set_display(self, **options: Unpack[DisplayOptionsKeywords]) -> None:
        """In the mode "display": draws the latest picture again, and keeps the samples."""
        self._call("set_display", _options=split_keywords(options, DisplayOptions)[0])

    def display(self) -> DisplayImage | None:
        """Like `snapshot`, but drawn for a screen. None in any other mode."""
        return self._call("display")
