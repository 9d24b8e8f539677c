"""Runs the manual's examples as they stand, but smaller."""

import os
import re
import shlex
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3]
# Only against hangs: a first run compiles the kernels.
TIMEOUT = 900
# Commands that build or install, which the tests of installing cover.
SETTING_UP = ("./dev", "pip")


def examples(page: str, language: str, smaller: dict[str, str]) -> list[str]:
    """The page's blocks of code, with each pattern of `smaller` replaced."""
    text = (SOURCE / "docs" / page).read_text(encoding="utf-8")
    for large, small in smaller.items():
        text = re.sub(large, small, text)
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(page: str, smaller: dict[str, str]) -> list[list[str]]:
    lines = "".join(examples(page, "sh", smaller)).replace("\\\n", "").splitlines()
    return [words for line in lines if (words := shlex.split(line)) and words[0] not in SETTING_UP]


def run_command(words: list[str], folder: Path, **variables: str) -> None:
    """Expands `*` as a shell would. The built programs are on the PATH."""
    expanded = [str(each) for word in words for each in (sorted(folder.glob(word)) if "*" in word else [word])]
    programs = Path(os.environ["ANGARA_PROGRAM"]).resolve().parent
    environment = os.environ | variables | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(
        expanded,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
        check=False,
    )
    assert result.returncode == 0, f"{shlex.join(words)}\n{result.stderr}"
