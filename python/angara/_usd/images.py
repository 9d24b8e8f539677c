"""The images that a stage names, each read once."""

from __future__ import annotations

from typing import Any

from .._bitmap import Bitmap
from .._errors import InputError
from .context import Context
from .files import TILE_MARK
from .report import without_scratch


class Images:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._known: dict[object, Bitmap | None] = {}

    def named_by(self, attribute: Any) -> Bitmap | None:
        """None without a name, and with a warning where it cannot be read."""
        name, layer = self._context.asset(attribute)
        if name and (name, layer.identifier) not in self._known:
            self._known[name, layer.identifier] = self._find(name, layer)
        return self._known[name, layer.identifier] if name else None

    def _find(self, name: str, layer: Any) -> Bitmap | None:
        files, report = self._context.files, self._context.report
        try:
            if TILE_MARK in name and (tiles := files.locate_tiles(name, layer)):
                return Bitmap.from_tiles({number: self._load(asset) for number, asset in tiles.items()})
            if asset := files.locate(name, layer):
                return self._load(asset)
            report.warn(None, f"the texture {files.why_missing(name)}")
        except InputError as error:
            report.warn(None, f'the texture "{name}" cannot be read: {without_scratch(str(error))}')
        return None

    def _load(self, asset: str) -> Bitmap:
        bitmap = self._known.get(asset) or Bitmap.load(self._context.files.on_disk(asset))
        self._known[asset] = bitmap
        return bitmap
