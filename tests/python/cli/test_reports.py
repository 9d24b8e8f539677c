"""What the program tells its user: progress, messages and measurements."""

import contextlib
import json
import os
import pty
import re
import termios

from harness import ProgramTest, noisy_scene

ERASE = "\r\x1b[K"
BAR = r"Rendering \[[#-]+\] (\d+)%(, .* left)?"
UNTIL_THE_LIMIT = "--size 64x64 --spp 1048576 --time-limit"


class Reports(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(noisy_scene())

    def on_a_terminal(self, options: str, columns: int) -> str:
        self.environment["TERM"] = "xterm"
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        termios.tcsetwinsize(theirs, (24, columns))
        process = self.start(self.render_arguments(options), stderr=theirs)
        os.close(theirs)
        output = b""
        # Reading fails once the program has closed its end.
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 65536):
                output += chunk
        self.finish(process)
        return output.decode()

    def test_a_terminal_gets_a_bar_that_fits_advances_and_stays_out_of_the_messages(self) -> None:
        output = self.on_a_terminal(f"{UNTIL_THE_LIMIT} 1 --verbose 4", columns=60)
        lines = [line.split(ERASE) for line in output.split("\r\n")]
        erased = [text for line in lines for text in line[:-1]]
        remaining = "\n".join(line[-1] for line in lines)

        bars = [re.fullmatch(BAR, text) for text in erased if text]
        self.assertNotIn(None, bars)
        percentages = [int(bar[1]) for bar in bars if bar]
        self.assertEqual(percentages, sorted(percentages))
        self.assertGreater(len(set(percentages)), 1)
        self.assertTrue(any(text.endswith(" s left") for text in erased))
        self.assertLess(max(map(len, erased)), 60)
        self.assertIn("launches", remaining)
        self.assertNotIn("Rendering [", remaining)

    def test_a_log_gets_a_few_plain_lines(self) -> None:
        run = self.angara(self.render_arguments(f"{UNTIL_THE_LIMIT} 3"))
        self.assertEqual(run.stdout, "")
        self.assertNotIn("\x1b", run.stderr)
        self.assertIn(len(re.findall(r"(?m)^Rendering: \d+%, \d+ s left$", run.stderr)), (1, 2))
        self.assertTrue(run.stderr.endswith("Wrote out.exr\n"))

    def test_quiet_says_nothing_even_on_a_terminal(self) -> None:
        self.assertEqual(self.on_a_terminal(f"{UNTIL_THE_LIMIT} 0.3 --quiet", columns=80), "")

    def test_each_level_of_verbosity_adds_its_own_messages(self) -> None:
        self.render("--stats stats.json --device 0")
        kernel = self.json("stats.json")["workers"][0]["queue"][0]["kernels"][0]
        signs = ["Wrote", "Read scene.gltf", "Cache hit", rf"\d.* {kernel}\b", r"launches \w+: \d+ items"]
        for level in range(5):
            self.render(f"--verbose {level} --device 0")
            shown = [bool(re.search(sign, self.log)) for sign in signs]
            self.assertEqual(shown, [index <= level for index in range(5)], self.log)

    def test_a_profile_traces_every_launch_and_leaves_the_image_alone(self) -> None:
        plain = self.render("--device 0")
        self.assert_same_bits(self.render("--device 0 --profile trace.json --stats stats.json"), plain)
        events = [event["name"] for event in self.json("trace.json")["traceEvents"] if event["ph"] == "X"]
        kernels = self.json("stats.json")["workers"][0]["kernels"]
        self.assertTrue(kernels)
        for row in kernels:
            self.assertEqual(events.count(row["kernel"]), row["launches"])
            self.assertIn(row["kernel"], self.log)

    def test_each_worker_dumps_the_same_generated_source(self) -> None:
        self.render("--device 0,0 --dump-kernels new/kernels --size 128x128")
        first, second = ((self.folder / f"new/kernels/worker-{n}/inputmap.cl").read_text() for n in range(2))
        self.assertEqual(first, second)

    def test_the_table_of_devices_agrees_with_the_json(self) -> None:
        devices = json.loads(self.angara("devices --json").stdout)["devices"]
        rows = self.angara("devices").stdout.splitlines()[1:]
        self.assertEqual(len(rows), len(devices))
        for index, (row, device) in enumerate(zip(rows, devices, strict=True)):
            self.assertEqual(device["index"], index)
            self.assertGreater(device["memory"], 0)
            self.assertRegex(row, rf"^{index} +{re.escape(device['name'])} +{device['type']} .*iB ")
            self.assertIn(device["driver"], row)
