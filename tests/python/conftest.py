"""The tests run the programs of the build folder that ANGARA_BUILD_DIR names, by default build/."""

import os
import sys
from pathlib import Path

BUILD = Path(os.environ.setdefault("ANGARA_BUILD_DIR", str(Path(__file__).parents[2] / "build"))).resolve()
os.environ.setdefault("ANGARA_PROGRAM", str(BUILD / "angara"))
os.environ.setdefault("ANGARA_CACHE_DIR", str(BUILD / "kernel-cache"))
os.environ.setdefault("ANGARA_SCREENSHOTS", str(BUILD / "tests/python/screenshots"))
# `./dev test` installs pycocotools, usd-core and bpy there.
sys.path.append(str(BUILD / "test-python"))
