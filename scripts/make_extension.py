#!/usr/bin/python3
"""Makes the Blender extension from the add-on's files and a build folder's wheel."""

import argparse
import json
import subprocess
import sys
import zipfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "apps/blender"
# Blender 4.5 to 5.0 have the first, and later ones the third. Distributions build it with the others too.
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
LICENCE = Path("/usr/share/common-licenses/GPL-3")


def backend_wheels(build: Path) -> list[Path]:
    """The one part of the package's needs that Blender lacks, for each of its Pythons."""
    (installed,) = (build / "python-tools").glob("nanobind_backend-*.dist-info")
    version = installed.stem.partition("-")[2]
    folder = build / "backend-wheels" / version
    for python in PYTHONS:
        if not list(folder.glob(f"*-cp{python.replace('.', '')}-*.whl")):
            platforms = [f"--platform=manylinux{name}_x86_64" for name in ("2014", "_2_28")]
            options = ["--quiet", "--no-deps", "--only-binary=:all:", f"--python-version={python}", *platforms]
            command = [sys.executable, "-m", "pip", "download", *options, f"--dest={folder}"]
            subprocess.run([*command, f"nanobind-backend=={version}"], check=True)
    return sorted(folder.glob("*.whl"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder")
    parser.add_argument(
        "--output", type=Path, help="the folder that has the wheel, and gets the zip (the build's dist)"
    )
    args = parser.parse_args()
    output = args.output or args.build / "dist"
    (wheel,) = output.glob("angara-[0-9]*.whl")
    version, wheels = wheel.name.split("-")[1], [wheel, *backend_wheels(args.build)]
    names = [f"./wheels/{each.name}" for each in wheels]
    manifest = (SOURCE / "blender_manifest.toml").read_text().partition("\n")[2]

    for old in output.glob("angara-blender*.zip"):
        old.unlink()
    target = output / f"angara-blender-{version}.zip"
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr("blender_manifest.toml", f'{manifest}version = "{version}"\nwheels = {json.dumps(names)}\n')
        archive.write(LICENCE, "COPYING")
        for file in sorted((SOURCE / "angara_blender").rglob("*.py")):
            archive.write(file, file.relative_to(SOURCE / "angara_blender"), zipfile.ZIP_DEFLATED)
        for each in wheels:
            archive.write(each, f"wheels/{each.name}")
    print(f"The extension is {target}")


if __name__ == "__main__":
    main()
