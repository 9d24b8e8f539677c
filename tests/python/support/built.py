"""The package as the build folder holds it, and ways to run it in another process."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["ANGARA_BUILD_DIR"]).resolve()
FOLDERS = [str(BUILD / "python"), str(BUILD / "python-tools")]
# Only against hangs: a first run compiles the kernels.
TIMEOUT = 900

if not (BUILD / "python/angara/_core.abi3.so").exists():
    pytest.skip("the Python package is not built; ./dev test builds it", allow_module_level=True)
sys.path += FOLDERS

import angara as angara  # noqa: E402

ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join([*FOLDERS, str(SOURCE / "tests/python/package")])}


def script(folder, code):
    """A command that runs the code as a file, after importing angara and the tests' scenes."""
    file = folder / "script.py"
    file.write_text("import sys\nimport angara\nfrom scenes import *\n" + textwrap.dedent(code))
    return [sys.executable, "-B", file]


def run(command, folder, status=0, **variables):
    result = subprocess.run(
        command, cwd=folder, env=ENVIRONMENT | variables, capture_output=True, text=True, timeout=TIMEOUT, check=False
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result


def command_line(folder, arguments):
    return run([os.environ["ANGARA_PROGRAM"], *arguments.split()], folder)
