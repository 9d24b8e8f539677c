"""The progress bar."""

import sys
import time
from typing import Any

from ._errors import InputTypeError

# Seconds before a bar appears unasked, so that quick frames do not flicker.
DELAY = 0.25


def _is_watched() -> bool:
    in_notebook = "ipykernel" in sys.modules
    return in_notebook or (hasattr(sys.stderr, "isatty") and not sys.stderr.closed and sys.stderr.isatty())


class ProgressBar:
    """Is shown where `progress` is True, and where it is None on a terminal or in a notebook."""

    def __init__(self, label: str, progress: object, counts: bool = False, total: int | None = None) -> None:
        """It shows a share from 0 to 1, unless it `counts` frames."""
        if not (progress is None or isinstance(progress, bool) or (callable(progress) and not counts)):
            wanted = "True, False or None" if counts else "True, False, None or a function"
            raise InputTypeError(f"progress must be {wanted}, not {type(progress).__name__}")
        self._options: dict[str, Any] = {"desc": label, "total": total, "unit": " frames"}
        if not counts:
            self._options |= {"total": 1, "bar_format": "{l_bar}{bar}| {elapsed}<{remaining}"}
        self._is_wanted = progress is True or (progress is None and _is_watched())
        self._due = time.monotonic() + (0 if progress is True else DELAY)
        self._bar: Any = None

    def show(self, done: float) -> None:
        if self._bar is None and self._is_wanted and time.monotonic() >= self._due:
            # It takes longer to import than a small frame takes to render.
            from tqdm import tqdm

            self._bar = tqdm(initial=done, leave=False, dynamic_ncols=True, miniters=0, **self._options)
        if self._bar is not None:
            self._bar.update(min(done, self._bar.total or done) - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
