#!/usr/bin/python3
"""Writes docs/reference/options.md from the manual page that the program prints, or checks that it is up to date."""

import argparse
import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

TARGET = Path(__file__).resolve().parents[1] / "docs/reference/options.md"
HEAD = """<!-- ./dev docs generates this page with scripts/options_page.py. Do not edit it. -->
# Options

Every command, as its `--help` describes it. Defaults are in parentheses.
[Command line](command-line.md) explains how the options act together, and [Data sets](datasets.md) those of `dataset`.
"""
# The other commands only name the options that they share with this one.
MAIN_COMMAND = "angara render"
ESCAPES = {"\\-": "-", "\\(aq": "'", "\\(ga": "`", "\\(ti": "~", "\\&": "", "\\e": "\\"}

# An option's or an argument's spelling, and its help.
Entry = tuple[str, str]


@dataclass
class Command:
    name: str
    synopsis: str
    notes: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    # By their headings. Arguments and subcommands have none.
    entries: dict[str, list[Entry]] = field(default_factory=dict)


def plain(roff: str) -> str:
    text = re.sub(r"\\f[BIR]", "", roff)
    for escape, letter in ESCAPES.items():
        text = text.replace(escape, letter)
    return text


def parse_command(section: str) -> Command:
    """Reads what `sections` of apps/common/manual_page.cpp writes."""
    lines = iter(map(plain, section.splitlines()))
    command = Command(next(lines).strip('"'), next(lines))
    heading = ""
    for line in lines:
        if line.startswith(".SS "):
            heading = line.removeprefix(".SS ").strip('"')
        elif line == ".TP":
            command.entries.setdefault(heading, []).append((next(lines), next(lines)))
        elif line.startswith(".ti "):
            command.examples.append(next(lines))
        elif not line.startswith("."):
            command.notes.append(line.removesuffix("Examples:"))
    return command


def with_code(text: str) -> str:
    """Marks the options, and what Markdown would read as its own."""
    return re.sub(r"--[a-z][a-z-]*|#+\w*|~\S*\w", r"`\g<0>`", text)


def paragraph(text: str) -> str:
    return textwrap.fill(text, 119, break_on_hyphens=False) + "\n"


def table(heading: str, entries: list[Entry]) -> str:
    rows = [(f"`{spelling}`", with_code(meaning)) for spelling, meaning in entries]
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join([f"| {heading or 'Argument'} | Meaning |", "|---|---|", *lines]) + "\n"


def blocks_of(command: Command, known: set[Entry]) -> list[str]:
    """Of the `known` options, it gives only the names."""
    blocks = [f"## {command.name}\n", f"`{command.synopsis}`\n", paragraph(with_code(" ".join(command.notes)))]
    if command.examples:
        blocks.append("\n".join(["```sh", *command.examples, "```\n"]))
    shared = []
    for heading, entries in command.entries.items():
        if own := [entry for entry in entries if entry not in known]:
            blocks.append(table(heading, own))
        shared += ["`" + re.findall(r"--\S+", entry[0])[0] + "`" for entry in entries if entry in known]
    if shared:
        blocks.append(paragraph(f"It also takes these options of [`render`](#angara-render): {', '.join(shared)}."))
    return blocks


def page(program: str) -> str:
    roff = subprocess.run([program, "--generate", "man"], capture_output=True, text=True, check=True).stdout
    commands = [parse_command(section) for section in roff.split("\n.SH ") if section.startswith('"angara ')]
    main_command = next(command for command in commands if command.name == MAIN_COMMAND)
    known = {entry for heading, entries in main_command.entries.items() if heading for entry in entries}
    blocks = [
        block for command in commands for block in blocks_of(command, set() if command is main_command else known)
    ]
    return "\n".join([HEAD, *blocks])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built angara")
    parser.add_argument("--check", action="store_true", help="fail where the page differs, and write nothing")
    arguments = parser.parse_args()
    text = page(arguments.program)
    if not arguments.check:
        TARGET.write_text(text, encoding="utf-8")
    elif TARGET.read_text(encoding="utf-8") != text:
        print(f"{TARGET} is out of date; run ./dev docs", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
