#!/usr/bin/python3
"""Writes python/angara/_records.py from the structs that the native module describes, and so from the field tables."""

import argparse
import importlib
import json
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TARGET = Path(__file__).resolve().parents[1] / "python/angara/_records.py"
Row = dict[str, Any]

# The classes of _record_methods.py.
WITH_METHODS = ["Arrangement", "InputMap", "Progress", "RenderSettings", "Sky"]
# For each set of keywords: the structs whose fields it has, and those that are parameters of their own.
KEYWORDS: dict[str, tuple[list[str], list[str]]] = {
    "ArrangementKeywords": (["ArrangementOptions"], ["models", "distractors", "backdrop", "backdrop_scene"]),
    "BatchKeywords": (["BatchOptions", "RenderSettings"], ["outputs"]),
    "CameraKeywords": (["Camera"], []),
    "CompareOptionsKeywords": (["CompareOptions"], []),
    "DatasetKeywords": (["DatasetOptions", "RenderSettings"], ["folder"]),
    "DeviceKeywords": (["RendererOptions"], ["devices"]),
    "DisplayOptionsKeywords": (["DisplayOptions"], []),
    "FramingKeywords": (["Framing"], []),
    "LightKeywords": (["Light"], []),
    "LoadKeywords": (["LoadOptions", "Staging"], []),
    "LoadOptionsKeywords": (["LoadOptions"], []),
    "MergeOptionsKeywords": (["MergeOptions"], []),
    "RayVisibilityKeywords": (["RayVisibility"], []),
    "RenderSettingsKeywords": (["RenderSettings"], []),
    "SaveOptionsKeywords": (["SaveOptions"], []),
    "FrameKeywords": (["RenderSettings", "SaveOptions"], []),
}
SETTING_ALIASES = [{"name": "spp", "annotation": "int"}, {"name": "denoise", "annotation": "bool"}]

HEAD = '''"""The API's structs. `./dev docs` writes this file from the tables in python/native; do not edit it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from ._bitmap import Bitmap
from ._ies_profile import IesProfile
from ._record import Record, Result
from ._record_methods import {methods}
from ._transform import Transform
from ._types import MaterialId, ObjectId, StrPath, Vector

if TYPE_CHECKING:
    from ._image import Image
    from ._mesh import Mesh
    from ._scene import Scene

    MaterialInput: TypeAlias = "float | Vector | Texture | InputMap | Bitmap | Path"

__all__ = [
{names}
]'''
# What a result holds is of one type, where an argument may be of several.
RESULT_TYPES = {"StrPath": "Path", "Vector | float": "Vector", "Vector": "tuple[float, ...]", "Sequence[": "list["}


def literal(value: Any) -> str:
    if isinstance(value, dict) and None in value:
        return f"{value[None]}({value['value']})" if value[None].endswith("Id") else f"{value[None]}()"
    return json.dumps(value) if isinstance(value, str | list) else repr(value)


def default(value: Any) -> str:
    text = literal(value)
    is_shared = not isinstance(value, list | dict) or text.endswith("Id(0)")
    return text if is_shared else f"field(default_factory=lambda: {text})"


def help_lines(rows: list[Row]) -> Iterator[str]:
    for row in rows:
        text = row["name"] + (f"={literal(row['default'])}" if "default" in row else "")
        text += f": {row['help']}." if row["help"] else ""
        yield from textwrap.wrap(text, 108, initial_indent="    ", subsequent_indent="        ")


def class_lines(name: str, description: str, is_result: bool, rows: list[Row]) -> Iterator[str]:
    bases = [f"{name}Methods"] * (name in WITH_METHODS) + ["Result" if is_result else "Record"]
    yield from ["@dataclass", f"class {name}({', '.join(bases)}):", f'    """{description}', "", "    Fields:"]
    yield from (f"    {line}" for line in help_lines(rows))
    yield from ['    """', ""]
    for row in rows:
        annotation = row["annotation"]
        for general, exact in RESULT_TYPES.items() if is_result else []:
            annotation = annotation.replace(general, exact)
        yield f"    {row['name']}: {annotation}" + (f" = {default(row['default'])}" if "default" in row else "")


def annotations(head: str, rows: list[Row]) -> list[str]:
    return [head, *(f"    {row['name']}: {row['annotation']}" for row in rows)]


def text(core: Any) -> str:
    records = core.describe_records({})
    rows = {name: its_rows for name, _, _, its_rows in records}
    rows["RenderSettings"] = rows["RenderSettings"] + SETTING_ALIASES
    methods = ", ".join(f"{name}Methods" for name in WITH_METHODS)
    blocks = [[HEAD.format(methods=methods, names="\n".join(f'    "{name}",' for name in sorted(rows)))]]
    blocks += [list(class_lines(*record)) for record in records]

    for name, (structs, apart) in KEYWORDS.items():
        keywords = [row for struct in structs for row in rows[struct] if row["name"] not in apart]
        blocks.append(annotations(f"class {name}(TypedDict, total=False):", keywords))

    inputs = [each["name"] for each in core.list_material_inputs({})]
    fields = core.describe_material_fields({})
    keywords = [{"name": name, "annotation": "MaterialInput"} for name in inputs] + fields
    keywords.append({"name": "interior", "annotation": "Medium | None"})
    keywords.append({"name": "surface", "annotation": "InputMap | None"})
    keywords.append({"name": "volume", "annotation": "PrincipledVolume | None"})
    blocks.append(annotations("class MaterialKeywords(TypedDict, total=False):", keywords))
    blocks.append(
        annotations("class MaterialAttributes:", [{"name": name, "annotation": "Any"} for name in inputs] + fields)
    )
    return "\n\n\n".join("\n".join(block) for block in blocks) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with the target angara_python")
    parser.add_argument("--check", action="store_true", help="only tell whether the file is up to date")
    args = parser.parse_args()

    # The module alone, since the package needs the file that this writes.
    sys.path[:0] = [str(args.build / "python/angara"), str(args.build / "python-tools")]
    wanted = text(importlib.import_module("_core"))
    if not args.check:
        TARGET.write_text(wanted, encoding="utf-8")
    elif TARGET.read_text(encoding="utf-8") != wanted:
        print(f"{TARGET} is out of date; run ./dev docs", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
