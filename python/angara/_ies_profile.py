"""Measured luminaires."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from ._errors import InputTypeError
from ._native import Wrapper, call, call_plain, run
from ._types import StrPath, Vector

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import LoadOptionsKeywords


class IesProfile(Wrapper):
    """A luminaire's intensity in each direction, from an IES LM-63 file. It never changes."""

    def __init__(self, text: str | bytes) -> None:
        """From what such a file holds."""
        if not isinstance(text, str | bytes):
            raise InputTypeError(f"text: expected str or bytes, not {type(text).__name__}")
        data = text.encode(errors="replace") if isinstance(text, str) else text
        self._handle = call_plain("ies_parse", text=memoryview(data))

    @staticmethod
    def load(path: StrPath, **options: Unpack[LoadOptionsKeywords]) -> IesProfile:
        """Of the `LoadOptions`, `confine` applies."""
        return run("ies_load", path=path, _options=options)

    @property
    def name(self) -> str:
        """The file that it was read from, or "in memory"."""
        return call("ies_name", profile=self)

    @property
    def text(self) -> bytes:
        """What it was made from."""
        return bytes(call("ies_text", profile=self))

    def candela(self, direction: Vector) -> float:
        """In a direction of the lamp's own space, where -Z is down."""
        return call("ies_candela", profile=self, direction=direction)

    @property
    def peak_candela(self) -> float:
        return call("ies_peak_candela", profile=self)

    @property
    def lumens(self) -> float:
        """The integral of the candela over all directions."""
        return call("ies_lumens", profile=self)

    def __eq__(self, other: object) -> bool:
        """Whether they were made from the same bytes."""
        return isinstance(other, IesProfile) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return IesProfile, (self.text,)

    def __repr__(self) -> str:
        return f"<angara.IesProfile {self.name!r}, {self.lumens:.4g} lm>"


def as_profile(value: object) -> object:
    """A path becomes a profile."""
    return IesProfile.load(value) if isinstance(value, str | os.PathLike) else value
