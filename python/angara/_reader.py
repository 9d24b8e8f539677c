"""The program that the library starts for a format which only a Python library reads.

engine/import/python_reader.cpp describes what it writes.
"""

from __future__ import annotations

import argparse
import ctypes
import importlib
import importlib.util
import json
import os
import shutil
import signal
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from ._errors import Error, InputError

# By the package's extra: the library that it installs, and the module whose `read` takes a `Request` and a path.
FORMATS = {"blender": ("bpy", "angara_blender.reader"), "usd": ("pxr", "angara._usd.reader")}
# The libraries that PyPI has under another name.
PACKAGES = {"pxr": "usd-core"}
PR_SET_PDEATHSIG = 1


@dataclass
class Request:
    extra: str
    path: Path
    frame: int | None
    confine: Path | None
    # Where a sequence reads its frames one by one: its rate, and whether it needs the times around the frame.
    fps: float | None = None
    with_motion: bool = False
    # As in `LoadOptions`; each variant is "SET=NAME".
    up: str | None = None
    scale: float | None = None
    light_units: str = "automatic"
    variant: list[str] = field(default_factory=list)


@dataclass
class Reading:
    """What a reader tells besides the archive that it has written."""

    warnings: list[str]
    # Those that it has read, but for the one that it was asked for.
    files: list[Path] = field(default_factory=list)
    # As the engine's `FileFrame`.
    frame: dict[str, Any] | None = None
    # Features that are left out, and remarks that are no warnings.
    ignored: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    # Whether the file itself gives the "up" axis, the "unit", the picture's "size", an "exposure" and a "sky".
    stated: dict[str, bool] | None = None
    variant_sets: dict[str, list[str]] = field(default_factory=dict)


def _request() -> Request:
    parser = argparse.ArgumentParser()
    parser.add_argument("extra", choices=FORMATS)
    parser.add_argument("path", type=Path)
    parser.add_argument("--frame", type=int)
    parser.add_argument("--confine", type=Path)
    parser.add_argument("--fps", type=float)
    parser.add_argument("--with-motion", action="store_true")
    parser.add_argument("--up")
    parser.add_argument("--scale", type=float)
    parser.add_argument("--light-units", default="automatic")
    parser.add_argument("--variant", action="append", default=[])
    return Request(**vars(parser.parse_args()))


def _write_line(output: BinaryIO, report: dict[str, Any]) -> None:
    output.write(json.dumps(report, ensure_ascii=False).encode(errors="replace") + b"\n")


def _answer(request: Request, output: BinaryIO) -> None:
    library, module = FORMATS[request.extra]
    if importlib.util.find_spec(library) is None:
        package = PACKAGES.get(library, library)
        raise InputError(f"reading it needs {package}; run {sys.executable} -m pip install 'angara[{request.extra}]'")
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "scene.angara")
        reading: Reading = importlib.import_module(module).read(request, archive)
        _write_line(output, {key: value for key, value in vars(reading).items() if value and key != "files"})
        output.write(b"\0".join(map(os.fsencode, reading.files)) + b"\0\0")
        with archive.open("rb") as file:
            shutil.copyfileobj(file, output)


def main() -> None:
    # It is in a process group of its own, which Ctrl-C does not reach.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    # What the libraries print must not get into the answer.
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)
        try:
            _answer(_request(), output)
        except Error as error:
            _write_line(output, {"error": str(error)})
    # Their own clean-up takes long, and can fail.
    os._exit(0)
