#!/usr/bin/python3
"""Runs clang-tidy on the project's sources, but not again on one that passed and has not changed since.

A pass is remembered under a hash of clang-tidy's version and settings, the file's compile command, and the contents
of the file and of everything that it includes.
"""

import argparse
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


@dataclass
class Source:
    path: Path
    directory: Path
    command: list[str]


def project_sources(build: Path) -> list[Source]:
    """The files that the build compiles, once each, without those that it generates."""
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        path = Path(entry["file"]).resolve()
        if path.is_relative_to(ROOT) and not path.is_relative_to(build):
            sources[path] = Source(path, Path(entry["directory"]), shlex.split(entry["command"]))
    return list(sources.values())


@functools.cache
def file_hash(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def fingerprint(source: Source, settings: bytes) -> str | None:
    """None where the preprocessor fails; clang-tidy then says why."""
    output = source.command.index("-o")
    command = source.command[:output] + source.command[output + 2 :]
    rule = subprocess.run([*command, "-M"], cwd=source.directory, capture_output=True, text=True)
    if rule.returncode:
        return None
    digest = hashlib.sha256(settings + shlex.join(command).encode())
    for dependency in shlex.split(rule.stdout.replace("\\\n", " "))[1:]:
        digest.update(file_hash(source.directory / dependency))
    return digest.hexdigest()


def check(source: Source, build: Path, settings: bytes) -> bool:
    record = build / "tidy-passes" / source.path.relative_to(ROOT)
    key = fingerprint(source, settings)
    if record.exists() and record.read_text(encoding="ascii") == key:
        return True
    # The compiler reports its own warnings; clang's differ, and would fail a file that g++ accepts.
    command = ["clang-tidy", "--quiet", "--extra-arg=-w", "-p", str(build), str(source.path)]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if run.returncode:
        print(run.stdout or run.stderr, file=sys.stderr, flush=True)
    elif key:
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(key, encoding="ascii")
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("paths", type=Path, nargs="*", help="files or folders (default: all)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()

    build = args.build.resolve()
    chosen = [path.resolve() for path in args.paths] or [ROOT]
    sources = [source for source in project_sources(build) if any(map(source.path.is_relative_to, chosen))]
    if not sources:
        parser.error("the build compiles none of these files")
    version = subprocess.run(["clang-tidy", "--version"], capture_output=True, check=True).stdout
    settings = version + file_hash(ROOT / ".clang-tidy") + file_hash(Path(__file__))
    with ThreadPoolExecutor(args.jobs) as pool:
        passed = sum(pool.map(functools.partial(check, build=build, settings=settings), sources))
    print(f"clang-tidy: {passed} of {len(sources)} files pass")
    return 0 if passed == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main())
