"""Files that are cut short, lie about their size or unpack without end are refused, under a cap on memory and time."""

import io
import re
import resource
import struct
import unittest
import zipfile
import zlib

import numpy as np
from tiles import HAS_MODULE, NO_MODULE, TileTest, png

NOISE = np.random.default_rng(1).integers(0, 256, (40, 40, 3), dtype="uint8")


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))


def collada(nodes: str) -> bytes:
    """Its scene is the library node n0."""
    return f"""<?xml version="1.0"?><COLLADA version="1.4.1"><library_nodes>{nodes}</library_nodes>
        <library_visual_scenes><visual_scene id="s"><node><instance_node url="#n0"/></node></visual_scene>
        </library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>""".encode()


class DamagedFiles(TileTest):
    def assert_refused(self, name: str, cause: str, scene: str | None = None) -> None:
        with self.subTest(name):
            result = self.angara(f"render {scene or name} -o out.png --strict --quiet", status=2, preexec_fn=cap)
            self.assertRegex(result.stderr, f"{re.escape(name)}.*({cause})")
            self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)

    def assert_texture_refused(self, name: str, cause: str) -> None:
        self.write_tiles([f"map_Kd {name}"])
        self.assert_refused(name, cause, "tiles.obj")

    def assert_halves_refused(self, *extensions: str) -> None:
        for extension in extensions:
            whole = (self.folder / self.save(f"whole.{extension}", NOISE)).read_bytes()
            self.assert_texture_refused(self.put(f"cut.{extension}", whole[: len(whole) // 2]), "cut short|readable")

    def test_half_an_image_is_refused(self) -> None:
        self.assert_halves_refused("png", "jpg", "tga", "bmp", "gif", "hdr", "ppm", "exr")

    @unittest.skipUnless(HAS_MODULE, NO_MODULE)
    def test_half_an_image_is_refused_by_the_module(self) -> None:
        self.assert_halves_refused("tif", "webp")

    def test_a_size_past_the_limit_is_refused_from_the_header(self) -> None:
        exr = (self.folder / self.save("small.exr", NOISE)).read_bytes()
        window = struct.pack("<4i", 0, 0, 39, 39)
        files = {
            "vast.png": png(100_000, 100_000, 2, zlib.compress(bytes(100))),
            "wide.png": png(65_537, 1, 0, zlib.compress(bytes(65_538))),
            "vast.hdr": b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 60000 +X 60000\n",
            "vast.exr": exr.replace(window, struct.pack("<4i", 0, 0, 1 << 29, 1 << 29)),
        }
        if HAS_MODULE:
            files["vast.sgi"] = struct.pack(">HBBHHHH500x", 474, 0, 1, 3, 60_000, 60_000, 3)
        for name, data in files.items():
            self.assert_texture_refused(self.put(name, data), "limit")

    def test_a_size_that_the_file_cannot_hold_is_refused(self) -> None:
        exr = (self.folder / self.save("small.exr", NOISE)).read_bytes()
        jpeg = (self.folder / self.save("small.jpg", NOISE)).read_bytes()
        files = {
            "empty.tga": struct.pack("<3B9xHH2B", 0, 0, 2, 20_000, 20_000, 32, 8),
            "empty.jpg": jpeg.replace(struct.pack(">BHH", 8, 40, 40), struct.pack(">BHH", 8, 20_000, 20_000), 1),
            "empty.exr": exr.replace(struct.pack("<4i", 0, 0, 39, 39), struct.pack("<4i", 0, 0, 22_000, 22_000)),
        }
        for name, data in files.items():
            self.assert_texture_refused(self.put(name, data), "cut short")

    def test_a_jpeg_with_a_table_too_long_data_missing_or_scans_without_end_is_refused(self) -> None:
        jpeg = (self.folder / self.save("small.jpg", NOISE, jpeg__progressive=1)).read_bytes()
        table = b"\xff\xc4" + struct.pack(">HB", 19 + 16 * 255, 0) + b"\xff" * 16 + bytes(16 * 255)
        self.assert_texture_refused(self.put("table.jpg", jpeg[:2] + table + jpeg[2:]), "damaged")
        self.assert_texture_refused(self.put("gap.jpg", jpeg[:-50] + jpeg[-2:]), "cut short")
        start = jpeg.index(b"\xff\xda")
        scan = jpeg[start : jpeg.index(b"\xff\xc4", start)]
        self.assert_texture_refused(self.put("scans.jpg", jpeg[:start] + 200 * scan + jpeg[start:]), "100 progressive")

    def test_a_png_that_unpacks_to_more_than_its_pixels_is_refused(self) -> None:
        self.assert_texture_refused(self.put("bomb.png", png(4, 4, 0, zlib.compress(bytes(32 << 20)))), "unpacks")

    def test_a_model_that_holds_itself_is_refused(self) -> None:
        self.assert_refused(self.put("loop.dae", collada('<node id="n0"><instance_node url="#n0"/></node>')), "damaged")

    def test_a_model_that_multiplies_without_bound_is_refused(self) -> None:
        nodes = "".join(f'<node id="n{i}">' + f'<instance_node url="#n{i + 1}"/>' * 10 + "</node>" for i in range(12))
        self.assert_refused(self.put("laughs.dae", collada(nodes + '<node id="n12"/>')), "allowed for a file")

    def test_a_model_that_is_cut_short_is_refused(self) -> None:
        package = io.BytesIO()
        with zipfile.ZipFile(package, "w") as archive:
            archive.writestr("3D/3dmodel.model", "<model/>")
        facet = b"facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
        files = {
            "binary.stl": b"solid".ljust(80) + struct.pack("<I", 4_000_000_000) + bytes(range(100)),
            "text.stl": b"solid a\n" + facet * 2,
            "vast.ply": b"ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n0\n",
            "cut.3mf": package.getvalue()[:60],
        }
        for name, data in files.items():
            self.assert_refused(self.put(name, data), "cut short")
