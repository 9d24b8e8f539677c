"""Rendered pictures."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from ._arrays import Array
from ._errors import ChannelError
from ._native import Wrapper, call, run
from ._record import keywords_of, split_keywords
from ._records import SaveOptions
from ._types import Floats, StrPath, Window

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import SaveOptionsKeywords

# An EXR file sorts its channels by name, which would turn RGB round.
COMPONENTS = "RGBAXYZUV"


class Image(Wrapper):
    """A rendered frame: linear Rec. 709 with premultiplied alpha, in rows from the top.

    `image["Z"]` is a channel: a float32 view of (height, width) on the image's own memory, which it keeps alive.
    `image["normal"]` is a whole AOV, with a last axis where it has several channels. Like `rgba`, such an array is
    interleaved once, at its first use. `torch.from_dlpack` takes them all without a copy.
    """

    def __init__(self) -> None:
        raise TypeError("an Image comes from Renderer.render or Image.load")

    @staticmethod
    def load(path: StrPath) -> Image:
        """Reads an EXR or a PFM file, and converts its colours to Rec. 709."""
        return run("image_load", path=path)

    @cached_property
    def window(self) -> Window:
        """The part of the frame that the channels hold: all of it, or the crop."""
        return Window(*call("image_window", image=self))

    @property
    def width(self) -> int:
        return self.window.width

    @property
    def height(self) -> int:
        return self.window.height

    @property
    def samples_per_pixel(self) -> int:
        """Fewer than were asked for where the time limit came first."""
        return call("image_samples_per_pixel", image=self)

    @property
    def channel_names(self) -> list[str]:
        """As in an EXR file: "R", "G", "B", "A", and those of the AOVs, such as "Z" and "normal.X"."""
        return call("image_channel_names", image=self)

    @property
    def metadata(self) -> dict[str, str]:
        """The texts of an EXR file's header, such as the manifests of IDs and of Cryptomatte."""
        return call("image_metadata", image=self)

    def channel(self, name: str) -> Floats:
        """One channel by its own name."""
        return call("image_channel", image=self, name=name).view(np.float32).reshape(self.height, self.width)

    @cached_property
    def rgba(self) -> Floats:
        """float32, (height, width, 4). Writing to it does not change what `save` writes."""
        alpha = self["A"] if "A" in self else np.ones((self.height, self.width), np.float32)
        return np.stack([self["R"], self["G"], self["B"], alpha], axis=-1)

    @property
    def rgb(self) -> Floats:
        """A view on `rgba`."""
        return self.rgba[..., :3]

    @cached_property
    def _arrays(self) -> dict[str, Floats]:
        return {}

    def _channels_of(self, name: object) -> list[str]:
        names = self.channel_names
        if name in names:
            return [str(name)]
        if name == "depth" and "Z" in names:
            return ["Z"]
        layer = [each for each in names if each.rpartition(".")[0] == name != ""]
        return sorted(layer, key=lambda each: COMPONENTS.find(each[-1].upper()))

    def __getitem__(self, name: str) -> Floats:
        if not isinstance(name, str):
            raise ChannelError(f"a channel's name must be a str, not {type(name).__name__}; index image.rgba instead")
        if name not in self._arrays:
            planes = [self.channel(each) for each in self._channels_of(name)]
            if not planes:
                raise ChannelError(
                    f'the image has no channel "{name}"; it has {", ".join(self)}, and `aovs` asks for more'
                )
            self._arrays[name] = planes[0] if len(planes) == 1 else np.stack(planes, axis=-1)
        return self._arrays[name]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self._channels_of(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self.channel_names)

    def keys(self) -> list[str]:
        """The channels' names, so that `dict(image)` holds them all."""
        return self.channel_names

    def __array__(self, dtype: npt.DTypeLike = None, copy: bool | None = None) -> Array:
        return np.array(self.rgba, dtype) if copy else np.asarray(self.rgba, dtype)

    def __dlpack__(self, **options: Any) -> Any:
        return self.rgba.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.rgba.__dlpack_device__()

    @keywords_of(SaveOptions)
    def develop(self, **options: Unpack[SaveOptionsKeywords]) -> Array:
        """The pixels that a PNG file would have: uint8 sRGB with straight alpha, (height, width, 4).

        With `bit_depth=16` they are uint16.
        """
        pixels = run("image_develop", image=self, _options=split_keywords(options, SaveOptions)[0])
        if pixels.size > 4 * self.height * self.width:
            pixels = pixels.view(np.uint16)
        return pixels.reshape(self.height, self.width, 4)

    def thumbnail(self, longest_side: int) -> Image:
        """R, G, B and A alone, with no side longer than this."""
        return run("image_thumbnail", image=self, longest_side=longest_side)

    @keywords_of(SaveOptions)
    def save(self, path: StrPath, **options: Unpack[SaveOptionsKeywords]) -> None:
        """Writes the format that the extension names. With any but EXR, each AOV goes to a file beside it."""
        run("image_save", image=self, path=path, _options=split_keywords(options, SaveOptions)[0])

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows."""
        return run("image_png", image=self).tobytes() if all(name in self for name in "RGB") else None

    def __repr__(self) -> str:
        return f"<angara.Image of {self.width} x {self.height} with {', '.join(self)}>"


def check_image_path(path: StrPath, **options: Unpack[SaveOptionsKeywords]) -> None:
    """Raises now what `Image.save` would raise after the render."""
    run("check_image_path", path=path, _options=split_keywords(options, SaveOptions)[0])
