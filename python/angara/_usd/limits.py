"""How large a stage may become. A small file can describe more than any machine holds."""

from __future__ import annotations

import os
import threading
import time
from pathlib import Path

from .._errors import InputError

GIB = 1 << 30
MOST_INSTANCES = 20_000_000
MOST_LAMPS = 100_000
MOST_DEPTH = 500
# Of the points at which the curves of one prim are evaluated, and of the control points that those depend on.
MOST_CURVE_POINTS = 100_000_000


def check_instances(count: int) -> None:
    if count > MOST_INSTANCES:
        raise InputError(f"it makes {count:,} instances or more, past the limit of {MOST_INSTANCES:,}")


class MemoryGuard:
    """Ends the process, with a message, once it holds too much memory. Nothing else interrupts USD's own code."""

    def __init__(self) -> None:
        self._page = os.sysconf("SC_PAGE_SIZE")
        self._most = os.sysconf("SC_PHYS_PAGES") * self._page * 3 // 4
        self.allow_all()
        threading.Thread(target=self._watch, daemon=True).start()

    def allow_all(self) -> None:
        self._allowance, self._activity = self._most, "reading the stage"

    def allow_for_composing(self, file_bytes: int) -> None:
        """References that multiply at each level make billions of prims from a few lines."""
        self._activity = "composing the stage's references"
        self._allowance = min(self._held() + GIB + 256 * file_bytes, self._most)

    def _held(self) -> int:
        """Without the files that are mapped."""
        resident, shared = map(int, Path("/proc/self/statm").read_text().split()[1:3])
        return (resident - shared) * self._page

    def _watch(self) -> None:
        while self._held() <= self._allowance:
            time.sleep(0.05)
        os.write(2, f"\n{self._activity} passed the limit of {self._allowance / GIB:.1f} GiB of memory\n".encode())
        os._exit(1)
