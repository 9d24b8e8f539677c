"""What the user is told about a stage."""

from __future__ import annotations

import logging
import re

# Of the prims that one warning is about.
MOST_NAMED = 3


class Report(logging.Handler):
    """As a handler of the package's log, it also takes the warnings about images and volumes."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._subjects: dict[str, dict[str, None]] = {}
        self.ignored: set[str] = set()
        self.notices: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.warn(None, without_scratch(record.getMessage()))

    def warn(self, subject: object, text: str) -> None:
        """The subject is a prim's path, or None. All that have the same fault share one warning."""
        subjects = self._subjects.setdefault(text, {})
        if subject is not None:
            subjects[str(subject)] = None

    def ignore(self, feature: str) -> None:
        self.ignored.add(feature)

    @property
    def warnings(self) -> list[str]:
        lines = []
        for text, subjects in self._subjects.items():
            named = ", ".join(list(subjects)[:MOST_NAMED])
            others = f" and {len(subjects) - MOST_NAMED} more" if len(subjects) > MOST_NAMED else ""
            lines.append(f"{named}{others}: {text}" if subjects else text)
        return lines


def without_scratch(text: str) -> str:
    """A file from a package, or a repaired one, is read from a copy, whose folder means nothing to the user."""
    return re.sub(r"/[^:]*/(?:unpacked|repaired)\d+/", "", text)


def cause_of(error: Exception) -> str:
    """The first sentence of an exception from USD, without the place in USD's source."""
    try:
        text = str(error)
    except UnicodeDecodeError as quoted:
        text = quoted.object.decode(errors="replace")
    found = re.search(r" at line \d+ in file .*? : '(.*?)'\s*(?:Error in |$)", text, re.DOTALL)
    return " ".join(without_scratch(found[1] if found else text).split())
