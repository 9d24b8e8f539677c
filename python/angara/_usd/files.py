"""Finds the files that a stage names, on disk or in a package, and keeps to the folder that reading is confined to."""

from __future__ import annotations

import os
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from pxr import Ar, Sdf

from .._errors import InputError
from .limits import GIB

USUAL_FOLDERS = ("textures", "../textures", "maps", "images")
MOST_FOLDERS = 64
MOST_FILE_BYTES, MOST_UNPACKED_BYTES = 16 * GIB, 2 * GIB
TILE_MARK = "<UDIM>"


def outer_file(asset: str) -> Path:
    """The file on disk, also of "a.usdz[b.png]"."""
    return Path(Ar.SplitPackageRelativePathOuter(asset)[0] if Ar.IsPackageRelativePath(asset) else asset)


def _absolute(path: Path) -> Path:
    """As USD does it: ".." takes away a name, even that of a link."""
    return Path(os.path.normpath(path.absolute()))


class Files:
    """An asset is the absolute name by which USD opens a file."""

    def __init__(self, confine: Path | None, scratch: Path) -> None:
        self.confine = confine
        self.scratch = scratch
        self.read: set[Path] = set()
        self._roots = [_absolute(confine), confine.resolve()] if confine else []
        self._listings: dict[Path, dict[str, str]] = {}
        self._unpacked: dict[str, Path] = {}
        self._copies: set[Path] = set()

    def admits(self, path: Path) -> bool:
        if not self._roots or path in self._copies:
            return True
        path = _absolute(path)
        is_inside = any(path.is_relative_to(root) for root in self._roots)
        return is_inside and Path(os.path.realpath(path)).is_relative_to(self._roots[1])

    def is_readable(self, asset: str) -> bool:
        file = outer_file(asset)
        try:
            return bool(asset) and self.admits(file) and file.is_file() and file.stat().st_size <= MOST_FILE_BYTES
        except (OSError, ValueError):
            return False

    def why_missing(self, name: str) -> str:
        """It does not tell whether something exists outside the folder."""
        if self.confine:
            return f'"{name}" is missing, or leads outside {self.confine}, to which reading is confined'
        return f'"{name}" is missing'

    @staticmethod
    def resolved_by_usd(name: str, layer: Any) -> str:
        """It only looks whether files exist."""
        return str(Ar.GetResolver().Resolve(Sdf.ComputeAssetPathRelativeToLayer(layer, name)))

    def locate(self, name: str, layer: Any, *, searches: bool = True) -> str | None:
        """What a name in this layer means. With `searches`, its author's own folders do not matter either."""
        if not name or "\0" in name:
            return None
        if Ar.IsPackageRelativePath(name):
            package, member = Ar.SplitPackageRelativePathOuter(name)
            found = self.locate(package, layer, searches=searches)
            return found and Ar.JoinPackageRelativePath(found, member)
        if self.is_readable(found := self.resolved_by_usd(name, layer)):
            return found
        for way in self._ways(name, searches):
            if asset := self._in_any_case(way, layer):
                return asset
        return None

    def locate_tiles(self, name: str, layer: Any) -> dict[int, str]:
        """For a name with `TILE_MARK`: the tiles in the first folder that has any."""
        for way in self._ways(name, searches=True):
            before, _, after = way.name.lower().partition(TILE_MARK.lower())
            pattern = re.compile(rf"{re.escape(before)}(\d{{4}}){re.escape(after)}")
            numbers = {int(found[1]) for each in self._names_near(way, layer) if (found := pattern.fullmatch(each))}
            tiles = {
                number: asset
                for number in sorted(numbers)
                if 1000 < number <= 2000
                and (asset := self._in_any_case(way.with_name(f"{before}{number}{after}"), layer))
            }
            if tiles:
                return tiles
        return {}

    def on_disk(self, asset: str) -> Path:
        """A file that holds the asset. It counts as read."""
        self.read.add(outer_file(asset))
        if not Ar.IsPackageRelativePath(asset):
            return Path(asset)
        if asset not in self._unpacked:
            package, member = Ar.SplitPackageRelativePathInner(asset)
            file = self.scratch / f"unpacked{len(self._unpacked)}" / PurePosixPath(member).name
            file.parent.mkdir(exist_ok=True)
            with self._opened(package) as zip_file:
                if zip_file.getinfo(member).file_size > MOST_UNPACKED_BYTES:
                    raise InputError(f'"{member}" unpacks to more than {MOST_UNPACKED_BYTES // GIB} GiB')
                with zip_file.open(member) as source, file.open("wb") as target:
                    shutil.copyfileobj(source, target)
            self._unpacked[asset] = file
        return self._unpacked[asset]

    def new_copy(self, file: Path, suffix: str) -> Path:
        """Where to write a repaired copy of a file, which then counts as read."""
        self.read.add(file)
        copy = self.scratch / f"repaired{len(self._copies)}" / (file.stem + suffix)
        copy.parent.mkdir(exist_ok=True)
        self._copies.add(copy)
        return copy

    @staticmethod
    def _ways(name: str, searches: bool) -> list[PurePosixPath]:
        path = PurePosixPath(name.replace("\\", "/"))
        if len(path.parts) > MOST_FOLDERS or not path.name:
            return []
        if not searches:
            return [path]
        tails = [PurePosixPath(*path.parts[start:]) for start in range(len(path.parts))]
        return tails + [PurePosixPath(folder, path.name) for folder in USUAL_FOLDERS]

    @staticmethod
    def _package_of(layer: Any) -> tuple[str, str] | None:
        """The package that holds a layer, and the layer's folder in it."""
        if Ar.IsPackageRelativePath(layer.realPath):
            package, member = Ar.SplitPackageRelativePathInner(layer.realPath)
            return package, str(PurePosixPath(member).parent)
        return (layer.realPath, ".") if layer.GetFileFormat().IsPackage() else None

    @contextmanager
    def _opened(self, package: str) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self.on_disk(package)) as zip_file:
                yield zip_file
        except (zipfile.BadZipFile, KeyError, NotImplementedError, RuntimeError) as error:
            raise InputError(f"the package {outer_file(package).name} is damaged: {error}") from None

    def _members(self, package: str) -> dict[str, str]:
        """Like a folder's listing, by the names in lower case."""
        if Path(package) not in self._listings:
            with self._opened(package) as zip_file:
                self._listings[Path(package)] = {name.lower(): name for name in zip_file.namelist()}
        return self._listings[Path(package)]

    def _listing(self, folder: Path) -> dict[str, str]:
        if folder not in self._listings:
            try:
                names = sorted(each.name for each in folder.iterdir()) if self.admits(folder) else []
            except (OSError, ValueError):
                names = []
            self._listings[folder] = {name.lower(): name for name in names}
        return self._listings[folder]

    def _spelled_as_on_disk(self, way: PurePosixPath, layer: Any) -> Path:
        path = outer_file(layer.realPath).parent
        for name in way.parts:
            listing = self._listing(path)
            is_exact = name.lower() not in listing or os.path.lexists(path / name)
            path = _absolute(path / (name if is_exact else listing[name.lower()]))
        return path

    def _in_any_case(self, way: PurePosixPath, layer: Any) -> str | None:
        if place := self._package_of(layer):
            package, folder = place
            if member := self._members(package).get(os.path.normpath(PurePosixPath(folder, way)).lower()):
                return Ar.JoinPackageRelativePath(package, member)
        asset = str(self._spelled_as_on_disk(way, layer))
        return asset if self.is_readable(asset) else None

    def _names_near(self, way: PurePosixPath, layer: Any) -> list[str]:
        """In lower case: those in the file's folder, and all in the layer's package."""
        place = self._package_of(layer)
        members = [PurePosixPath(each).name for each in self._members(place[0])] if place else []
        return members + list(self._listing(self._spelled_as_on_disk(way.parent, layer)))
