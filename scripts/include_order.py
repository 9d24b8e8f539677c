#!/usr/bin/python3
"""Checks what the engine and the programs include.

A folder of engine/ includes only kernels/shared, the public headers and the folders before it. Of the engine, apps/ and
python/ include only the public headers.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ORDER = [
    "include",
    "base",
    "image",
    "scene",
    "controller",
    "refine",
    "import",
    "guiding",
    "device",
    "film",
    "denoise",
    "render",
    "session",
    "dataset",
    "arrangement",
    "library",
]
# What the first part of a quoted include means, where it is not a folder of engine/.
ALIASES = {"angara": "include"}
# The files and folders of apps/ that may include the engine's own headers.
MAY_USE_INTERNALS = [
    # It is the library's own child process, and links the readers that it isolates.
    "reader",
]
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')


def fault(folder: str, path: str, quoted: bool) -> str | None:
    """Why a file in `folder` of engine/ may not include `path`, or None."""
    first = path.split("/")[0]
    target = ALIASES.get(first, first)
    if first == "CL" and ORDER.index(folder) < ORDER.index("device"):
        return "OpenCL begins at engine/device"
    if folder == "include" and target != "include" and (quoted or re.search(r"[./]", path)):
        return "a public header includes only its neighbours and the standard library"
    if target in ORDER:
        return f"engine/{target} comes after engine/{folder}" if ORDER.index(target) > ORDER.index(folder) else None
    is_own_table = first == path and path.endswith(".inc")
    if quoted and first != "shared" and not is_own_table:
        return "write the path from engine/, or from kernels/ for a header in kernels/shared"
    return None


def sources(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in {".h", ".cpp"})


def includes(file: Path) -> Iterator[tuple[int, str, bool]]:
    """The line, the path, and whether it is in quotes."""
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), start=1):
        if include := INCLUDE.match(line):
            yield number, include[2], include[1] == '"'


def engine_faults(engine: Path) -> Iterator[str]:
    for file in sources(engine):
        folder = file.relative_to(engine).parts[0]
        if folder not in ORDER:
            yield f"{file}: engine/{folder} has no place in the order of {Path(__file__).name}"
            continue
        for number, path, quoted in includes(file):
            if reason := fault(folder, path, quoted):
                yield f"{file}:{number}: may not include {path}: {reason}"


def app_faults(apps: Path) -> Iterator[str]:
    internal = {*ORDER, "shared", "CL", ".."}
    for file in sources(apps):
        if any(file.is_relative_to(apps / name) for name in MAY_USE_INTERNALS):
            continue
        for number, path, _ in includes(file):
            if "/" in path and path.split("/")[0] in internal:
                yield f"{file}:{number}: may not include {path}: a program uses only the headers in angara/"


def main() -> int:
    root = Path(__file__).resolve().parents[1]
    found = [*engine_faults(root / "engine"), *app_faults(root / "apps"), *app_faults(root / "python")]
    for message in found:
        print(message, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
