# SPDX-License-Identifier: GPL-3.0-or-later
"""Blender's images as bitmaps, which are kept between frames and edits."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import angara
import bpy
import numpy as np

from ..axes import Array
from ..report import Note
from ..shading.tree import trees_within
from .arrays import digest

# The colour spaces that the engine reads by itself, each with whether it is sRGB.
KNOWN_SPACES = {"sRGB": True, "Linear Rec.709": False, "Linear": False}


@dataclass(frozen=True)
class Picture:
    bitmap: angara.Bitmap
    is_srgb: bool
    # What must be added to its colours, since a bitmap holds nothing negative.
    offset: float = 0


@dataclass(frozen=True)
class Source:
    """A file or its packed bytes. Two are equal as long as they hold the same."""

    path: Path
    version: object
    packed: bytes | None = None

    @contextlib.contextmanager
    def as_file(self) -> Iterator[str]:
        if self.packed is None:
            yield str(self.path)
            return
        with tempfile.NamedTemporaryFile(suffix=f" {self.path.name[-50:]}") as file:
            file.write(self.packed)
            file.flush()
            yield file.name

    def load(self) -> angara.Bitmap:
        with self.as_file() as name:
            return angara.Bitmap.load(name)


def working_space() -> str:
    return str(bpy.data.colorspace.working_space) if hasattr(bpy.data, "colorspace") else "Linear Rec.709"


def _absolute(path: str, image: Any) -> Path:
    return Path(os.path.normpath(bpy.path.abspath(path, library=image.original.library)))


def _sequence_frame(user: Any, frame: int) -> int:
    length, place = user.frame_duration, frame - user.frame_start + 1
    place = (place - 1) % length + 1 if user.use_cyclic and length else min(max(place, 0), length)
    return int(place + user.frame_offset)


def _source(path: Path, packed: Any) -> Source:
    if packed:
        return Source(path, None, packed.data)
    try:
        return Source(path, (path.stat().st_mtime_ns, path.stat().st_size))
    except OSError:
        return Source(path, None)


def _sources(image: Any, user: Any, frame: int) -> dict[int, Source]:
    """By their tiles; an image without tiles has 0. Empty where only Blender has the pixels."""
    image = image.original
    if image.is_dirty or image.source not in ("FILE", "TILED", "SEQUENCE") or image.type == "MULTILAYER":
        return {}
    if image.source == "FILE":
        return {0: _source(_absolute(image.filepath_raw, image), image.packed_file)}
    if image.source == "SEQUENCE":
        path = _absolute(image.filepath_raw, image)
        head = path.stem.rstrip("0123456789")
        return {0: _source(path.with_stem(f"{head}{_sequence_frame(user, frame):0{len(path.stem) - len(head)}}"), None)}
    packed = {each.tile_number: each.packed_file for each in image.packed_files}
    sources = {}
    for number in (tile.number for tile in image.tiles):
        row, column = divmod(number - 1001, 10)
        name = image.filepath_raw.replace("<UDIM>", str(number)).replace("<UVTILE>", f"u{column + 1}_v{row + 1}")
        sources[number] = _source(_absolute(name, image), packed.get(number))
    return sources


def _pixels(image: Any) -> Array | None:
    """As Blender holds them, from the top: bytes as they are stored, and floats linear with premultiplied alpha."""
    width, height = image.size
    if width * height == 0:
        return None
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return np.nan_to_num(pixels[::-1]) if image.is_float else (pixels[::-1] * 255 + 0.5).astype(np.uint8)


def _decoded_by_blender(source: Source) -> Array | None:
    """For formats that the engine lacks, through the OpenImageIO that comes with Blender."""
    bpy.utils.expose_bundled_modules()
    import OpenImageIO

    with source.as_file() as name:
        hints = OpenImageIO.ImageSpec()
        hints["oiio:UnassociatedAlpha"] = 1
        file = OpenImageIO.ImageInput.open(name, hints)
        if file is None:
            OpenImageIO.geterror()
            return None
        stored = file.spec().format
        pixels = file.read_image(0, 0, 0, 4, stored if stored in ("uint8", "uint16") else "float")
        file.close()
    return None if pixels is None else np.nan_to_num(pixels)


def _is_reinterpreted(source: Source) -> bool:
    """Whether the engine goes by something in an EXR file's header that Cycles ignores, or leaves to the user."""
    if source.path.suffix.lower() != ".exr":
        return False
    bpy.utils.expose_bundled_modules()
    import OpenImageIO

    with source.as_file() as name:
        file = OpenImageIO.ImageInput.open(name)
        if file is None:
            OpenImageIO.geterror()
            return False
        spec = file.spec()
        file.close()
    says = ("chromaticities", "colorInteropID", "textureformat")
    return spec.roi != spec.roi_full or any(spec.getattribute(each) is not None for each in says)


def _to_linear(pixels: Array, space: str) -> Array:
    bpy.utils.expose_bundled_modules()
    import PyOpenColorIO

    own = Path(bpy.utils.system_resource("DATAFILES", path="colormanagement"), "config.ocio")
    config = PyOpenColorIO.Config.CreateFromFile(os.environ.get("OCIO") or str(own))
    target = working_space() if config.getColorSpace(working_space()) else PyOpenColorIO.ROLE_SCENE_LINEAR
    floats = np.asarray(pixels / _white(pixels), np.float32)
    has_alpha = floats.shape[2] in (2, 4)
    rgb = np.ascontiguousarray(floats[..., :3] if floats.shape[2] > 2 else floats[..., [0, 0, 0]])
    config.getProcessor(space, target).getDefaultCPUProcessor().applyRGB(rgb)
    return np.dstack([rgb, floats[..., -1]]) if has_alpha else rgb


def _white(pixels: Array) -> float:
    return 1 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max


def _with_alpha_as_in_cycles(pixels: Array, image: Any, wants_straight: bool) -> Array:
    """Cycles multiplies the stored colours by alpha, and divides again where a node reads that."""
    if (
        pixels.shape[2] not in (2, 4)
        or image.colorspace_settings.is_data
        or image.alpha_mode in ("CHANNEL_PACKED", "NONE")
    ):
        return pixels
    white, is_straight = _white(pixels), pixels.dtype.kind != "f"
    if is_straight == wants_straight or pixels[..., -1].min() >= white:
        return pixels
    alpha = pixels[..., -1:].astype(np.float32) / white
    colors = pixels[..., :-1] * alpha if is_straight else pixels[..., :-1] / np.where(alpha > 0, alpha, 1)
    return np.dstack([colors.astype(pixels.dtype), pixels[..., -1]])


def _finished(given: angara.Bitmap | Array, image: Any, wants_straight: bool, is_linear: bool = False) -> Picture:
    stored = given.samples if isinstance(given, angara.Bitmap) else given
    pixels, space = _with_alpha_as_in_cycles(stored, image, wants_straight), image.colorspace_settings
    is_srgb = KNOWN_SPACES.get(space.name, False) and not is_linear
    is_known = space.name in KNOWN_SPACES and working_space() == "Linear Rec.709"
    if not (is_linear or space.is_data or (is_known and (pixels.dtype.kind != "f" or not is_srgb))):
        pixels, is_srgb = _to_linear(pixels, space.name), False
    if pixels is stored and isinstance(given, angara.Bitmap):
        return Picture(given, is_srgb)
    if pixels.dtype.kind != "f":
        return Picture(angara.Bitmap(pixels), is_srgb)
    offset = min(float(pixels.min()), 0) if space.is_data else 0
    shift = np.array([offset] * 3 + [0], np.float32)[[0, 3] if pixels.shape[2] == 2 else slice(pixels.shape[2])]
    return Picture(angara.Bitmap(np.maximum(pixels - shift, 0)), False, offset)


class Images:
    def __init__(self) -> None:
        self._frame = 0
        self._loads: dict[Source, Future[angara.Bitmap]] = {}
        self._pictures: dict[object, Picture | None] = {}
        self._used: set[object] = set()
        self._found: dict[object, dict[int, Source]] = {}

    def begin(self, frame: int) -> None:
        """Drops what the last translation did not use, and looks at the files anew."""
        self._loads = {key: value for key, value in self._loads.items() if key in self._used}
        self._pictures = {key: value for key, value in self._pictures.items() if key in self._used}
        self._frame, self._used, self._found = frame, set(), {}

    @property
    def files(self) -> list[Path]:
        """Those that were read since `begin`."""
        return [each.path for each in self._used if isinstance(each, Source) and each.version]

    def prefetch(self, trees: Iterable[Any]) -> None:
        """Starts to decode the files that the trees read, on all cores."""
        nodes = [each for tree in trees for inner in trees_within(tree) for each in inner.nodes]
        pool = ThreadPoolExecutor(os.cpu_count())
        for each in nodes:
            if getattr(each, "image", None) and any(output.is_linked for output in each.outputs):
                for source in self._sources(each.image, each.image_user).values():
                    if source not in self._loads:
                        self._loads[source] = pool.submit(source.load)
        pool.shutdown(wait=False)

    def _sources(self, image: Any, user: Any) -> dict[int, Source]:
        key = image.original.session_uid, image.source == "SEQUENCE" and _sequence_frame(user, self._frame)
        if key not in self._found:
            self._found[key] = _sources(image, user, self._frame)
        return self._found[key]

    def _tile(self, source: Source, image: Any, wants_straight: bool) -> Picture | None:
        try:
            bitmap = self._loads[source].result() if source in self._loads else source.load()
            # The engine's floats are straight and never negative, whatever the file's.
            is_whole = bitmap.channels in (1, 3) and not image.colorspace_settings.is_data
            if bitmap.samples.dtype.kind != "f" or (is_whole and not _is_reinterpreted(source)):
                return _finished(bitmap, image, wants_straight)
        except angara.InputError:
            pass
        pixels = _decoded_by_blender(source)
        return None if pixels is None else _finished(pixels, image, wants_straight)

    def _from_files(self, sources: dict[int, Source], image: Any, wants_straight: bool, note: Note) -> Picture | None:
        tiles = {number: self._tile(source, image, wants_straight) for number, source in sources.items()}
        found = {number: tile for number, tile in tiles.items() if tile}
        if 0 in found or not found:
            return found.get(0)
        if missing := sorted(tiles.keys() - found.keys()):
            note(f'the tiles {missing} of "{image.name}" cannot be read, and are magenta')
        bitmap = angara.Bitmap.from_tiles({number: tile.bitmap for number, tile in found.items()})
        return replace(next(iter(found.values())), bitmap=bitmap)

    def picture(self, image: Any, user: Any, wants_straight: bool, note: Note) -> Picture | None:
        """None where it cannot be read."""
        sources = self._sources(image, user)
        image = image.original
        pixels = None if sources else _pixels(image)
        if not sources and image.source in ("MOVIE", "TILED", "SEQUENCE"):
            note(f'"{image.name}" shows one {"tile" if image.source == "TILED" else "frame"} only')
        content = digest([pixels]) if pixels is not None else tuple(sources.items())
        key = content, image.colorspace_settings.name, image.alpha_mode, wants_straight
        self._used |= {key, *sources.values()}
        if key not in self._pictures and pixels is not None:
            self._pictures[key] = _finished(pixels, image, wants_straight, is_linear=image.is_float)
        elif key not in self._pictures:
            self._pictures[key] = self._from_files(sources, image, wants_straight, note)
        if self._pictures[key] is None:
            note(f'"{image.name}" cannot be read from {image.filepath or "its file"}, and is magenta')
        return self._pictures[key]
