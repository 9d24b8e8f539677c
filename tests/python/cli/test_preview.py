"""--preview and --tev."""

import socket
import struct
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from harness import TIMEOUT, Pixels, ProgramTest, noisy_scene


def receive_as_tev(server: socket.socket) -> list[Pixels]:
    """The image after each update, until the sender hangs up."""
    states: list[Pixels] = []
    connection, _ = server.accept()
    with connection, connection.makefile("rb") as stream:
        while head := stream.read(4):
            packet = stream.read(struct.unpack("<I", head)[0] - 4)
            name, body = packet[2:].split(b"\0", 1)
            assert name == b"out.exr"
            channels = struct.pack("<i", 4) + b"R\0G\0B\0A\0"
            if packet[0] == 4:
                width, height = struct.unpack_from("<2i", body)
                assert body[8:] == channels
                image = np.zeros((height, width, 4), np.float32)
                continue
            assert packet[0] == 6 and body.startswith(channels)
            x, y, width, height, *layout = struct.unpack_from("<4i8q", body, len(channels))
            values = np.frombuffer(body, "<f4", offset=len(channels) + 80)
            for c in range(4):
                plane = values[layout[c] :: layout[4 + c]][: width * height]
                image[y : y + height, x : x + width, c] = plane.reshape(height, width)
            states.append(image.copy())
    return states


class Previews(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(noisy_scene())
        self.server = self.enterContext(socket.socket())
        self.server.bind(("127.0.0.1", 0))
        self.server.settimeout(TIMEOUT)
        self.tev = f"--tev 127.0.0.1:{self.server.getsockname()[1]}"

    def test_the_file_ends_as_the_picture_made_small_and_changes_no_bit(self) -> None:
        plain = self.render("--size 1280x4 --spp 5")
        self.assert_same_bits(self.render("--size 1280x4 --spp 5 --preview small.exr"), plain)
        self.assert_close(self.pixels("small.exr"), plain.reshape(2, 2, 640, 2, 4).mean(axis=(1, 3)))

    def test_the_file_is_renewed_while_the_render_runs(self) -> None:
        process = self.start(self.render_arguments("--size 64x64 --spp 1000000 --preview small.png"))
        versions: set[bytes] = set()
        deadline = time.monotonic() + TIMEOUT
        while len(versions) < 2 and process.poll() is None and time.monotonic() < deadline:
            if "small.png" in self.files():
                versions.add((self.folder / "small.png").read_bytes())
            time.sleep(0.05)
        self.assertEqual(len(versions), 2)
        self.assertNotIn("out.exr", self.files())

    def test_tev_ends_with_the_finished_picture(self) -> None:
        self.server.listen()
        with ThreadPoolExecutor() as pool:
            states = pool.submit(receive_as_tev, self.server)
            picture = self.render(f"--size 300x240 --spp 2 --max-bounces 0 {self.tev}")
        self.assert_same_bits(states.result()[-1], picture)
        self.assert_same_bits(self.render("--size 300x240 --spp 2 --max-bounces 0"), picture)

    def test_a_missing_tev_is_one_warning(self) -> None:
        self.assert_same_bits(self.render(), self.render(self.tev))
        self.assertEqual(self.log.count("cannot reach tev"), 1)

    def test_a_tev_that_reads_nothing_does_not_hold_the_render(self) -> None:
        self.server.listen()
        self.assertEqual(self.render(f"--size 1024x512 --spp 1 --max-bounces 0 {self.tev}").shape, (512, 1024, 4))

    def test_bad_values_are_refused_before_the_render(self) -> None:
        for options, status in (("--tev here:99999", 2), ("--preview out.exr", 2), ("--preview no/small.png", 4)):
            self.angara(self.render_arguments(options), status)
        self.assertEqual(self.files(), {"scene.gltf"})
