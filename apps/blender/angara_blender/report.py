# SPDX-License-Identifier: GPL-3.0-or-later
"""What a scene has that Angara renders only in part."""

import traceback
from collections.abc import Callable, Iterable
from typing import Any

import angara

Note = Callable[[str], None]


def reason(error: Exception) -> str:
    """For a report. An error that is the add-on's own fault also goes to the terminal, with its traceback."""
    if not isinstance(error, angara.Error | RecursionError):
        traceback.print_exception(error)
    return str(error)


def warn(reporter: Any, lines: Iterable[str]) -> None:
    """As one message of a render engine or an operator."""
    if text := "\n".join(lines):
        reporter.report({"WARNING"}, f"Angara renders these otherwise than Cycles:\n{text}")


class Report:
    """Each line names a material, an object or a setting, and says what was rendered in its place."""

    def __init__(self) -> None:
        self._lines: dict[str, None] = {}

    def about(self, kind: str, name: str) -> Note:
        """A function that adds a line about one thing."""
        return lambda text: self.add(f'{kind} "{name}": {text}')

    def add(self, line: str) -> None:
        self._lines[line] = None

    @property
    def lines(self) -> list[str]:
        return list(self._lines)
