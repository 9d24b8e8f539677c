# SPDX-License-Identifier: GPL-3.0-or-later
"""Angara as a render engine of Blender. It translates Cycles' scenes, and the package `angara` renders them."""

import contextlib
from pathlib import Path

import angara

from . import engine, export, panels, properties

MODULES = properties, engine, export, panels


def register() -> None:
    # Blender unpacks a wheel without the permissions of its files.
    with contextlib.suppress(OSError):
        Path(angara.__file__).with_name("angara-reader").chmod(0o755)
    for each in MODULES:
        each.register()


def unregister() -> None:
    for each in reversed(MODULES):
        each.unregister()
