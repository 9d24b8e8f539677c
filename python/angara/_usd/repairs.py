"""Layers that USD refuses only for the way in which they were saved."""

from __future__ import annotations

import codecs
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

from pxr import Ar, Sdf, Tf

from .._errors import InputError
from .files import MOST_UNPACKED_BYTES, Files
from .limits import GIB
from .report import cause_of

LAYER_SUFFIXES = (".usd", ".usda", ".usdc")
TEXT_START, CRATE_START = b"#usda", b"PXR-USDC"
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def open_layer(asset: str, arguments: dict[str, str], files: Files) -> Any:
    """The file itself is never changed. A package that had to be repaired gets another identifier."""
    try:
        if layer := Sdf.Layer.FindOrOpen(asset, arguments):
            return layer
        cause = "it is not a USD file"
    except Tf.ErrorException as error:
        cause = cause_of(error)
    try:
        if not Ar.IsPackageRelativePath(asset) and (layer := _repaired(Path(asset), arguments, files)):
            return layer
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        cause = f"the package is damaged: {error}"
    except (Tf.ErrorException, UnicodeError, OSError, RuntimeError) as error:
        cause = cause_of(error)
    raise InputError(cause)


def _repaired(file: Path, arguments: dict[str, str], files: Files) -> Any:
    with file.open("rb") as source:
        start = source.read(len(CRATE_START))
    if start.startswith(b"PK"):
        return _repacked(file, arguments, files)
    is_text = start.startswith((TEXT_START, codecs.BOM_UTF8, *UTF16_MARKS))
    if not (is_text or start == CRATE_START) or file.stat().st_size > MOST_UNPACKED_BYTES:
        return None
    saved = file.read_bytes()
    content = _as_utf8(saved) if is_text else saved
    if content == saved and file.suffix.lower() in (".usd", ".usda" if is_text else ".usdc"):
        return None
    copy = files.new_copy(file, ".usd")
    copy.write_bytes(content)
    clean = Sdf.Layer.FindOrOpen(str(copy))
    if not clean:
        return None
    # Under the file's own name, to which the names in it are relative.
    layer = Sdf.Layer.New(Sdf.FileFormat.FindById("usda"), str(file), arguments)
    layer.TransferContent(clean)
    return layer


def _as_utf8(text: bytes) -> bytes:
    """From what editors on Windows write."""
    if text.startswith(UTF16_MARKS):
        return text.decode("utf-16").encode()
    try:
        return text.decode("utf-8-sig").encode()
    except UnicodeDecodeError:
        return text.decode("cp1252", errors="replace").encode()


def _repacked(file: Path, arguments: dict[str, str], files: Files) -> Any:
    """USD needs the root layer first and nothing compressed. An ordinary zip program sees to neither."""
    with zipfile.ZipFile(file) as package:
        names = [name for name in dict.fromkeys(package.namelist()) if not name.endswith("/")]
        paths = {name: PurePosixPath(name) for name in names}
        # macOS adds a hidden twin of each file.
        layers = [name for name, path in paths.items() if path.suffix.lower() in LAYER_SUFFIXES and path.name[0] != "."]
        if not layers:
            raise InputError("the package holds no USD file")
        if sum(package.getinfo(name).file_size for name in names) > MOST_UNPACKED_BYTES:
            raise InputError(f"the package unpacks to more than {MOST_UNPACKED_BYTES // GIB} GiB")
        root = min(layers, key=lambda name: (len(paths[name].parts), paths[name].stem != file.stem))
        copy = files.new_copy(file, ".usdz")
        with zipfile.ZipFile(copy, "w") as stored:
            for name in dict.fromkeys([root, *names]):
                with package.open(name) as source, stored.open(name, "w") as target:
                    shutil.copyfileobj(source, target)
    return Sdf.Layer.FindOrOpen(str(copy), arguments)
