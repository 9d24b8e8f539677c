"""The wheel, installed in an environment of its own."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from built import BUILD, SOURCE, angara, run
from reader_model import DAE

# A host with an Embree and a TBB of its own, neither of which Angara may call.
HOST = """
#include <stdlib.h>
void rtcNewDevice(void) { abort(); }
void _ZN3tbb6detail2r110initializeERNS0_2d118task_group_contextE(void) { abort(); }
"""
RENDER = """
import ctypes, sys
import angara
scene = angara.Scene.load("sail.dae")
angara.Renderer().render(scene, size=(16, 12), samples=4).save("python.exr")
assert not hasattr(ctypes.CDLL(None), "rtcNewBVH")
print(open("/proc/self/maps").read())
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """It has no pip and no compiler, and sees the wheel's requirements through PYTHONPATH."""
    folder = tmp_path_factory.mktemp("the prefix")
    run([sys.executable, SOURCE / "scripts/make_wheel.py", BUILD, "--output", folder / "dist"], folder)
    (wheel,) = (folder / "dist").iterdir()
    assert wheel.name.startswith(f"angara-{angara.__version__}-cp310-abi3-manylinux_")
    run([sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", folder], folder)
    pip = [folder / "bin/python", "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", wheel]
    run(pip, folder, PYTHONPATH="")
    return folder


def test_the_package_and_its_command_render_alike_beside_another_embree(prefix, tmp_path):
    (tmp_path / "sail.dae").write_text(DAE)
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "host.so"], input=HOST, text=True, check=True
    )
    variables = {"PYTHONPATH": str(BUILD / "python-tools"), "LD_PRELOAD": str(tmp_path / "host.so")}
    mapped = run([prefix / "bin/python", "-c", RENDER], tmp_path, **variables).stdout.splitlines()
    arguments = "render sail.dae --size 16x12 --spp 4 -o command.exr".split()
    run([prefix / "bin/angara", *arguments], tmp_path, **variables)

    python, command = (angara.Image.load(tmp_path / name).rgba for name in ("python.exr", "command.exr"))
    np.testing.assert_array_equal(python, command)
    assert python[..., :3].std() > 0
    for library in "_core.abi3", "libembree", "libtbb-", "libOpenEXR", "libOpenCL":
        files = [line for line in mapped if f"/{library}" in line]
        assert files and all(str(prefix) in line for line in files), library


def test_it_carries_all_but_the_c_and_cpp_runtimes_and_exports_one_function(prefix):
    (package,) = prefix.glob("lib/*/site-packages/angara")
    for name in "_core.abi3.so", "angara", "angara-reader", "angara-vdb.so":
        found = [
            line.split("=> ")[1] for line in run(["ldd", package / name], prefix).stdout.splitlines() if "=>" in line
        ]
        outside = {Path(line).name.partition(".")[0] for line in found if not line.startswith(str(prefix))}
        assert outside <= {"libc", "libm", "libmvec", "libstdc++", "libgcc_s", "libz"}
    exported = run(["nm", "--dynamic", "--defined-only", package / "_core.abi3.so"], prefix).stdout
    assert exported.split()[2::3] == ["PyInit__core"]
    assert (package / "py.typed").exists()
    assert "libembree3-3" in {file.name for file in package.parent.glob("angara-*.dist-info/licenses/*")}
