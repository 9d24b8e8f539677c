"""The real viewer on an X server of its own, with xdotool as its user. Nothing sleeps and hopes: each step polls."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import OpenImageIO as oiio
from harness import TIMEOUT, ProgramTest
from Xlib import X, Xatom, display
from Xlib.protocol.event import ClientMessage, SelectionNotify

WIDTH, HEIGHT = 1024, 640
# Seconds, against hangs alone. The first test may have to compile the kernels.
PATIENCE = int(os.environ.get("ANGARA_TEST_PATIENCE", TIMEOUT))

Screen = npt.NDArray[np.uint8]
Color = tuple[int, int, int]
Point = tuple[int, int]


class Patch:
    """The pixels of one colour within some columns of a screenshot."""

    def __init__(self, screen: Screen, color: Color, columns: slice) -> None:
        self.rows, found = np.nonzero((np.abs(screen[:, columns].astype(np.int16) - color) <= 2).all(axis=2))
        self.columns = found + (columns.start or 0)
        self.area = len(self.rows)

    def __bool__(self) -> bool:
        """Whether it is more than a few stray pixels."""
        return self.area > 300

    @property
    def centre(self) -> Point:
        return int(np.median(self.columns)), int(np.median(self.rows))


def status_of(task: Path) -> list[str]:
    """The fields of its file "stat" that follow its name."""
    return (task / "stat").read_text().rpartition(")")[2].split()


def is_done(screen: Screen) -> bool:
    """The progress bar then reaches the right edge and is green, also when a dialog dims it."""
    red, green, blue = screen[:, -1].astype(np.int16).T
    return bool(((green > red + 10) & (green > blue + 10)).any())


class DesktopTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        screen = f"{WIDTH}x{HEIGHT}x24"
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"]
        server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.addCleanup(server.terminate)
        assert server.stdout
        self.assertTrue(select.select([server.stdout], [], [], PATIENCE)[0], "Xvfb did not start")
        self.environment["DISPLAY"] = f":{int(server.stdout.readline())}"
        self.environment.pop("WAYLAND_DISPLAY", None)
        self.x = display.Display(self.environment["DISPLAY"])
        self.addCleanup(self.x.close)
        self.root = self.x.screen().root

    def launch(self, arguments: str) -> None:
        log = self.enterContext((self.folder / "viewer.log").open("w"))
        self.viewer = self.start(f"view {arguments}", stderr=log)
        self.until("the window", lambda: self.windows())
        self.window = self.windows()[0]
        # There is no window manager to do it.
        self.window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self.x.sync()

    def windows(self) -> list[Any]:
        return [child for child in self.root.query_tree().children if child.get_attributes().map_state == X.IsViewable]

    def until(self, what: str, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline or self.viewer.poll() is not None:
                self.keep("failure")
                log = (self.folder / "viewer.log").read_text()
                self.fail(f"waited in vain for {what}; exit status {self.viewer.poll()}\n{log}")
            time.sleep(0.15)

    def screen(self) -> Screen:
        data = self.root.get_image(0, 0, WIDTH, HEIGHT, X.ZPixmap, 0xFFFFFF).data
        return np.frombuffer(data, np.uint8).reshape(HEIGHT, WIDTH, 4)[:, :, 2::-1]

    def keep(self, name: str) -> None:
        """Saves a screenshot for people, where ANGARA_SCREENSHOTS names a folder."""
        if folder := os.environ.get("ANGARA_SCREENSHOTS"):
            Path(folder).mkdir(parents=True, exist_ok=True)
            image = oiio.ImageBuf(oiio.ImageSpec(WIDTH, HEIGHT, 3, "uint8"))
            image.set_pixels(oiio.ROI(), np.ascontiguousarray(self.screen()))
            image.write(f"{folder}/{self._testMethodName}.{name}.png")

    def patch(self, color: Color, columns: slice) -> Patch:
        return Patch(self.screen(), color, columns)

    def see(self, what: str, color: Color, columns: slice, fits: Callable[[Patch], object] = bool) -> Patch:
        """Waits for a patch that fits and has stopped changing, in a picture that has all its samples."""
        seen = [self.patch(color, columns)]

        def is_there() -> bool:
            screen = self.screen()
            seen.append(now := Patch(screen, color, columns))
            return bool(is_done(screen) and now and now.area == seen[-2].area and fits(now))

        self.until(what, is_there)
        self.keep(what.replace(" ", "-"))
        return seen[-1]

    def title(self) -> str:
        return str(self.window.get_full_property(self.x.intern_atom("_NET_WM_NAME"), X.AnyPropertyType).value, "utf-8")

    def user(self, actions: str) -> None:
        """As xdotool's arguments, split at spaces."""
        subprocess.run(["xdotool", *actions.split()], env=self.environment, check=True, timeout=PATIENCE)

    def click(self, at: Point) -> None:
        self.user(f"mousemove {at[0]} {at[1]} click 1")

    def double_click(self, at: Point) -> None:
        """The viewer is held meanwhile, so that no load on the machine can come between the clicks."""
        self.viewer.send_signal(signal.SIGSTOP)
        self.user(f"mousemove {at[0]} {at[1]} click --repeat 2 --delay 0 1")
        self.viewer.send_signal(signal.SIGCONT)

    def drag(self, start: Point, by: Point, button: int = 1) -> None:
        moves = " ".join(f"mousemove {start[0] + by[0] * i // 4} {start[1] + by[1] * i // 4}" for i in range(1, 5))
        self.user(f"mousemove {start[0]} {start[1]} mousedown {button} {moves} mouseup {button}")

    def tell(self, kind: str, *values: int) -> None:
        data = (32, [*values, 0, 0, 0, 0][:5])
        self.window.send_event(ClientMessage(window=self.window, client_type=self.x.intern_atom(kind), data=data))
        self.x.sync()

    def close_window(self) -> None:
        self.tell("WM_PROTOCOLS", self.x.intern_atom("WM_DELETE_WINDOW"))

    def set_minimised(self, minimised: bool) -> None:
        """As a window manager says it, by ICCCM 4.1.3.1."""
        state = self.x.intern_atom("WM_STATE")
        self.window.change_property(state, state, 32, [3 if minimised else 1, 0])
        self.x.sync()

    def set_dpi(self, dpi: int) -> None:
        self.root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, f"Xft.dpi: {dpi}\n".encode())
        self.x.sync()

    def drop(self, name: str) -> None:
        """As a file manager does it, by the XDND protocol."""
        uris = self.x.intern_atom("text/uri-list")
        source = self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(self.x.intern_atom("XdndSelection"), X.CurrentTime)
        self.tell("XdndEnter", source.id, 5 << 24, uris)
        self.tell("XdndDrop", source.id)
        while True:
            self.until("the request for the file", self.x.pending_events)
            if (asked := self.x.next_event()).type == X.SelectionRequest:
                break
        asked.requestor.change_property(asked.property, uris, 8, f"{(self.folder / name).as_uri()}\r\n".encode())
        fields = {field: getattr(asked, field) for field in ("time", "requestor", "selection", "target", "property")}
        asked.requestor.send_event(SelectionNotify(**fields))
        self.x.sync()

    def clipboard(self) -> str:
        """As another program pastes it. Empty while no program has copied anything."""
        selection, kind = self.x.intern_atom("CLIPBOARD"), self.x.intern_atom("UTF8_STRING")
        if not self.x.get_selection_owner(selection):
            return ""
        receiver = self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        receiver.convert_selection(selection, kind, selection, X.CurrentTime)
        self.until("the clipboard's text", lambda: receiver.get_full_property(selection, kind))
        return str(receiver.get_full_property(selection, kind).value, "utf-8")

    def busy_ticks(self) -> int:
        """The processor time that the viewer has used, in hundredths of a second."""
        fields = status_of(Path(f"/proc/{self.viewer.pid}"))
        return int(fields[11]) + int(fields[12])

    def until_idle(self) -> None:
        """On a crowded machine a busy thread may get no time, but it does not sleep."""
        threads = Path(f"/proc/{self.viewer.pid}/task")
        ticks: list[int] = []

        def is_idle() -> bool:
            ticks.append(self.busy_ticks())
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                if all(status_of(thread)[0] == "S" for thread in threads.iterdir()):
                    return len(ticks) > 5 and ticks[-1] - ticks[-6] <= 1
            ticks.clear()
            return False

        self.until("the viewer to rest", is_idle)
