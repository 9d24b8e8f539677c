#!/usr/bin/python3
"""Checks that a folder of engine/ includes only kernels/shared, the public headers and the folders before it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ORDER = [
    "include",
    "base",
    "image",
    "scene",
    "import",
    "controller",
    "device",
    "film",
    "denoise",
    "render",
    "session",
    "dataset",
    "library",
]
# What the first part of a quoted include means, where it is not a folder of engine/.
ALIASES = {"angara": "include"}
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


def faults(engine: Path) -> Iterator[str]:
    for file in sorted(path for path in engine.rglob("*") if path.suffix in {".h", ".cpp"}):
        folder = file.relative_to(engine).parts[0]
        if folder not in ORDER:
            yield f"{file}: engine/{folder} has no place in the order of {Path(__file__).name}"
            continue
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), start=1):
            if (include := INCLUDE.match(line)) and (reason := fault(folder, include[2], include[1] == '"')):
                yield f"{file}:{number}: may not include {include[2]}: {reason}"


def main() -> int:
    found = list(faults(Path(__file__).resolve().parents[1] / "engine"))
    for message in found:
        print(message, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
