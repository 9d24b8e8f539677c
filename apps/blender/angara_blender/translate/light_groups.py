# SPDX-License-Identifier: GPL-3.0-or-later
"""The names of light groups."""

import re
import zlib


def light_group_name(name: str) -> str:
    """One that the engine keeps as it is in the name of a layer, and that no other group gets."""
    if re.fullmatch(r"[A-Za-z0-9-]{0,48}", name) and name != "default":
        return name
    return f"{re.sub('[^A-Za-z0-9]', '-', name)[:40]}-{zlib.crc32(name.encode(errors='replace')):08x}"
