"""Starts the `angara` program that the package carries. It stands apart, so that it need not wait for numpy."""

import os
import signal
import sys
from importlib.util import find_spec
from typing import NoReturn


def main() -> NoReturn:
    package = find_spec("angara")
    if package is None or package.origin is None:
        sys.exit("error: the package angara is missing; install it again")
    program = package.origin.removesuffix("__init__.py") + "angara"
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.environ.setdefault("ANGARA_PYTHON", sys.executable)
    os.execv(program, ["angara", *sys.argv[1:]])
