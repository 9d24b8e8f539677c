# SPDX-License-Identifier: GPL-3.0-or-later
"""What a scene has that Angara renders only in part."""

from collections.abc import Callable

Note = Callable[[str], None]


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
