"""The help, the manual page and the completion agree with the program."""

import os
import pty
import re
import shlex
import subprocess
from collections.abc import Iterator
from typing import Any

from installing import BUILD, InstallTest, run


def helps(*command: str) -> Iterator[tuple[tuple[str, ...], str]]:
    text = run(BUILD / "angara", *command, "--help").stdout
    yield command, text
    listed = text.partition("Subcommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  (\w+)", listed, re.MULTILINE):
        if name != "view" or (BUILD / "angara-view").exists():
            yield from helps(*command, name)


def options_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


class Help(InstallTest):
    def setUp(self) -> None:
        super().setUp()
        self.prefix = self.install("cli", *(["view"] if (BUILD / "angara-view").exists() else []))
        self.environment = os.environ | {"PATH": f"{self.prefix}/bin:{os.environ['PATH']}", "HOME": str(self.folder)}
        (self.folder / "model.glb").touch()
        (self.folder / "more").mkdir()

    def test_every_command_has_examples_that_use_real_options(self) -> None:
        texts = dict(helps())
        self.assertIn(("cache", "warm"), texts)
        for command, text in texts.items():
            with self.subTest(command):
                examples = text.partition("Examples:\n")[2]
                self.assertIn(" ".join(["angara", *command]), examples)
                for line in examples.splitlines():
                    words = tuple(line.split()[1:])
                    own = next(texts[words[:count]] for count in (2, 1, 0) if words[:count] in texts)
                    if line.startswith("  angara "):
                        self.assertLessEqual(options_in(line), options_in(own.partition("Examples:")[0]))

    def test_the_manual_page_has_every_option_and_no_fault(self) -> None:
        for command, text in helps():
            name = "angara-view" if command == ("view",) else "angara"
            page = run("man", "--warnings", "-l", self.prefix / f"share/man/man1/{name}.1")
            self.assertEqual(page.stderr, "")
            self.assertLessEqual(options_in(text) - {"--help"}, options_in(page.stdout), command)

    def completions(self) -> dict[str, str]:
        """What is typed before the tab key, and what it becomes."""
        lines = {
            "angara ren": "angara render",
            "angara cache w": "angara cache warm",
            "angara cache warm --sha": "angara cache warm --shared",
            "angara render mod": "angara render model.glb",
            "angara render a.glb --tonemap ag": "angara render a.glb --tonemap agx",
            "angara render a.glb --filter=g": "angara render a.glb --filter=gaussian",
            "angara render a.glb --env stu": "angara render a.glb --env studio",
            "angara render a.glb --env mod": "angara render a.glb --env model.glb",
            "angara render a.glb --cache-dir mo": "angara render a.glb --cache-dir more",
            "angara render a.glb --spp mod": "angara render a.glb --spp mod",
            "angara devices --sp": "angara devices --sp",
        }
        return lines | ({"angara view --ui": "angara view --ui-scale"} if (BUILD / "angara-view").exists() else {})

    def assert_completes(self, shell: str, setup: str) -> None:
        """Types into a real shell. Ctrl-A and `echo` then turn each line into one that writes itself down."""
        keys = "".join(f"{line}\t\x01echo >>lines \n" for line in self.completions())
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        terminal: dict[str, Any] = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        environment = self.environment | {"TERM": "xterm", "PS1": "ready>"}
        process = subprocess.Popen(shell.split(), cwd=self.folder, env=environment, start_new_session=True, **terminal)
        os.close(theirs)
        self.enterContext(process)
        self.addCleanup(process.kill)
        for line in f"{setup}\n{keys}exit\n".splitlines(keepends=True):
            shown = b""
            while b"ready>" not in shown.rpartition(b"\n")[2]:
                shown += os.read(ours, 4096)
            os.write(ours, line.encode())
            while line != "exit\n" and os.read(ours, 1) != b"\n":
                pass
        process.wait(60)
        lines = [line.rstrip("/") for line in (self.folder / "lines").read_text().splitlines()]
        self.assertEqual(lines, list(self.completions().values()))

    def test_bash_completes_commands_options_and_values(self) -> None:
        script = shlex.quote(f"{self.prefix}/share/bash-completion/completions/angara")
        self.assert_completes("bash --norc -i", f"set -o emacs; source {script}")

    def test_zsh_completes_commands_options_and_values(self) -> None:
        folder = shlex.quote(f"{self.prefix}/share/zsh/site-functions")
        self.assert_completes("zsh -f -i", f"bindkey -e; fpath=({folder} $fpath); autoload compinit; compinit -uD")
