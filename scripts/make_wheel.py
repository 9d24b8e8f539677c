#!/usr/bin/python3
"""Makes the wheel from a build folder's module and programs, and compiles nothing.

auditwheel copies in the libraries that they need, under names of their own. That does not keep their symbols apart:
where the host program or an OpenCL driver has put another Embree or TBB in the process's global scope, calls would bind
to that one. So every symbol that the copied libraries define is renamed too.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BINARIES = ["_core.abi3.so", "angara", "angara-reader", "angara-vdb.so"]
PREFIX = "angara_"
# The C++ runtime's own templates and operators, which must stay one with the runtime's; and what the linker defines.
RUNTIME_SYMBOL = re.compile(
    r"_Z(T[A-Z]|GV)?Z?N?K?(S[tsaiod]|9__gnu_cxx)|_Z(n[wa]|d[la])|_(init|fini|end|edata|_bss_start)$"
)
# Drivers and tools such as Oclgrind know the ICD loader's functions by name.
LOADER = "libOpenCL"


class Tools:
    """Runs programs, with those that `./dev` has installed in the build folder first."""

    def __init__(self, folder: Path) -> None:
        self.environment = os.environ | {"PYTHONPATH": str(folder), "PATH": f"{folder}/bin:{os.environ['PATH']}"}

    def run(self, *command: str | Path) -> str:
        result = subprocess.run(command, cwd=ROOT, env=self.environment, capture_output=True, text=True, check=False)
        if result.returncode:
            sys.exit(f"{command[0]} failed:\n{result.stdout}{result.stderr}")
        return result.stdout

    def python(self, *arguments: str | Path) -> None:
        self.run(sys.executable, *arguments)

    def unpack(self, folder: Path) -> Path:
        """Replaces the folder's only wheel with its contents."""
        (wheel,) = folder.glob("*.whl")
        self.python("-m", "wheel", "unpack", wheel, "--dest", folder)
        wheel.unlink()
        (contents,) = folder.iterdir()
        return contents

    def pack(self, contents: Path, folder: Path) -> Path:
        self.python("-m", "wheel", "pack", contents, "--dest-dir", folder)
        (wheel,) = folder.glob("*.whl")
        return wheel


def plain_wheel(tools: Tools, build: Path, folder: Path) -> Path:
    """What `pip wheel` would give, without OpenImageIO's module, which would bring in hundreds of megabytes."""
    code = "import sys, scikit_build_core.build as b; b.build_wheel(sys.argv[1], dict(zip(*[iter(sys.argv[2:])] * 2)))"
    tools.python("-c", code, folder, "wheel.cmake", "false", "wheel.platlib", "true")
    contents = tools.unpack(folder)
    for name in BINARIES:
        copy = shutil.copy(build / "python/angara" / name, contents / "angara")
        tools.run("strip", copy)
    return tools.pack(contents, folder)


def rename_symbols(tools: Tools, contents: Path, table: Path) -> None:
    libraries = [file for file in (contents / "angara.libs").iterdir() if not file.name.startswith(LOADER)]
    lines = tools.run("nm", "--dynamic", "--defined-only", "--without-symbol-versions", *libraries).splitlines()
    # An absolute symbol is the name of a version.
    names = {parts[2] for parts in map(str.split, lines) if len(parts) == 3 and parts[1] != "A"}
    renamed = sorted(name for name in names if not RUNTIME_SYMBOL.match(name))
    table.write_text("".join(f"{name} {PREFIX}{name}\n" for name in renamed), encoding="ascii")
    for file in libraries + [contents / "angara" / name for name in BINARIES]:
        tools.run("patchelf", "--rename-dynamic-symbols", table, file)


def add_licences(tools: Tools, contents: Path) -> None:
    """Those of the Debian packages that the libraries came from."""
    (metadata,) = contents.glob("*.dist-info")
    (metadata / "licenses").mkdir(exist_ok=True)
    originals = [re.sub(r"(-[0-9a-f]{8})+", "", file.name) for file in (contents / "angara.libs").iterdir()]
    owners = tools.run("dpkg-query", "--search", *(f"*/{name}" for name in originals))
    for package in {line.partition(":")[0] for line in owners.splitlines()}:
        shutil.copy(Path("/usr/share/doc", package, "copyright"), metadata / "licenses" / package)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path, help="a build folder with the target angara_python")
    parser.add_argument("--output", type=Path, help="the folder for the wheel (the build folder's dist)")
    args = parser.parse_args()
    build = args.build.resolve()
    output = args.output or build / "dist"
    tools = Tools(build / "python-tools")

    with tempfile.TemporaryDirectory() as temporary:
        stage = Path(temporary)
        plain = plain_wheel(tools, build, stage / "plain")
        tools.python("-m", "auditwheel", "repair", plain, "--wheel-dir", stage / "repaired", "-z", "0")
        contents = tools.unpack(stage / "repaired")
        rename_symbols(tools, contents, stage / "symbols")
        if shutil.which("dpkg-query"):
            add_licences(tools, contents)
        wheel = tools.pack(contents, stage)

        output.mkdir(parents=True, exist_ok=True)
        for old in output.glob("angara-[0-9]*.whl"):
            old.unlink()
        print(f"The wheel is {shutil.move(wheel, output / wheel.name)}")


if __name__ == "__main__":
    main()
