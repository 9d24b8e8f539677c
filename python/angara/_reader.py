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
FORMATS = {"blender": ("bpy", "angara_blender.reader")}
PR_SET_PDEATHSIG = 1


@dataclass
class Request:
    extra: str
    path: Path
    frame: int | None
    confine: Path | None


@dataclass
class Reading:
    """What a reader tells besides the archive that it has written."""

    warnings: list[str]
    # Those that it has read, but for the one that it was asked for.
    files: list[Path] = field(default_factory=list)
    # As the engine's `FileFrame`.
    frame: dict[str, Any] | None = None


def _request() -> Request:
    parser = argparse.ArgumentParser()
    parser.add_argument("extra", choices=FORMATS)
    parser.add_argument("path", type=Path)
    parser.add_argument("--frame", type=int)
    parser.add_argument("--confine", type=Path)
    return Request(**vars(parser.parse_args()))


def _write_line(output: BinaryIO, report: dict[str, Any]) -> None:
    output.write(json.dumps(report, ensure_ascii=False).encode(errors="replace") + b"\n")


def _answer(request: Request, output: BinaryIO) -> None:
    library, module = FORMATS[request.extra]
    if importlib.util.find_spec(library) is None:
        raise InputError(f"reading it needs {library}; run {sys.executable} -m pip install 'angara[{request.extra}]'")
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "scene.angara")
        reading: Reading = importlib.import_module(module).read(request, archive)
        _write_line(output, {"warnings": reading.warnings} | ({"frame": reading.frame} if reading.frame else {}))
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
