"""Textures in the formats and layouts that people have, and TIFF as an output."""

import shutil
import struct
import subprocess
import unittest
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import OpenImageIO as oiio
from harness import PROGRAM, TIMEOUT, Gltf
from reader_model import DAE
from tiles import HAS_MODULE, NO_MODULE, TileTest, linear, png

ORANGE = np.array([200, 100, 50])
# Lossless, 2 x 2 texels of (200, 100, 50) with an alpha of 64, from cwebp.
FAINT_WEBP = bytes.fromhex("524946461e000000574542505650384c110000002f014000100750b22257a6408188e87f0000")


def top_half(color: npt.ArrayLike, dtype: str) -> npt.NDArray[Any]:
    """Odd-sized, and black below."""
    texels = np.zeros((35, 37, np.size(color)), dtype=dtype)
    texels[:17] = color
    return texels


class TextureFiles(TileTest):
    def assert_top_halves(self, expected: Mapping[str, npt.ArrayLike]) -> None:
        tiles = self.render_tiles([f"map_Ke {name}" for name in expected])
        for tile, (name, color) in zip(tiles, expected.items(), strict=True):
            with self.subTest(name):
                self.assert_close(tile[1:3], color, 0.004)
                self.assert_close(tile[5:7], 0, 0.004)

    def test_built_in_formats_show_their_colours_the_right_way_up(self) -> None:
        orange, rgb = linear(ORANGE / 255), top_half(ORANGE, "uint8")
        rows = zlib.compress(b"\0\xff" * 17 + b"\0\0" * 18)
        (self.folder / self.save("liar.png", rgb)).rename(self.folder / "liar.jpg")
        self.assert_top_halves(
            {
                "liar.jpg": orange,
                self.put("palette.png", png(3, 35, 3, rows, bits=1, PLTE=bytes([0, 0, 0, *ORANGE]))): orange,
                self.save("grey.png", top_half(100, "uint8")): orange[1],
                self.save("deep.png", top_half(ORANGE * 257, "uint16")): orange,
                self.save("a.tga", rgb): orange,
                self.save("plain.tga", rgb, compression="none"): orange,
                self.save("a.bmp", rgb): orange,
                self.save("a.ppm", rgb): orange,
                self.save("a.hdr", top_half([4, 2, 1], "float32")): [4, 2, 1],
                self.save("a.exr", top_half([3, 0.5, 0], "float32")): [3, 0.5, 0],
            }
        )

    def test_jpeg_is_read_in_grey_in_cmyk_progressive_and_without_its_end_marker(self) -> None:
        rgb, best = top_half(ORANGE, "uint8"), {"compression": "jpeg:100", "jpeg__subsampling": "4:4:4"}
        whole = (self.folder / self.save("a.jpg", rgb, **best)).read_bytes()
        # No cyan, half of magenta, three quarters of yellow, and 55/255 of black.
        cmyk = (Path(__file__).parents[2] / "fuzz/seeds/image/progressive-cmyk.jpg").read_bytes()
        colored = ["a.jpg", self.put("endless.jpg", whole[:-2]), self.put("cmyk.jpg", cmyk)]
        colored.append(self.save("progressive.jpg", rgb, jpeg__progressive=1, **best))
        grey = {self.save("grey.jpg", top_half(100, "uint8"), **best): linear(100 / 255)}
        self.assert_top_halves(dict.fromkeys(colored, linear(ORANGE / 255)) | grey)

    @unittest.skipUnless(HAS_MODULE, NO_MODULE)
    def test_the_modules_formats_show_their_colours_the_right_way_up(self) -> None:
        orange, rgb = linear(ORANGE / 255), top_half(ORANGE, "uint8")
        source = oiio.ImageBuf(str(self.folder / self.save("a.tif", rgb, compression="lzw")))
        self.assertTrue(oiio.ImageBufAlgo.make_texture(oiio.MakeTxTexture, source, str(self.folder / "a.tx")))
        # DXT1 blocks whose texels all take their first colour: pure red in RGB 565 above, and black.
        dds = b"DDS " + struct.pack("<7I44x2I4s20xI16x", 124, 0x81007, 32, 32, 512, 0, 0, 32, 4, b"DXT1", 0x1000)
        self.assert_top_halves(
            {
                "a.tif": orange,
                "a.tx": orange,
                self.save("grey.tif", top_half(100 * 257, "uint16")): orange[1],
                self.save("float.tif", top_half([3, 0.5, 0], "float32")): [3, 0.5, 0],
                self.put("a.dds", dds + struct.pack("<HHI", 0xF800, 0, 0) * 32 + bytes(256)): [1, 0, 0],
                self.save("a.dpx", rgb): orange,
                self.save("a.sgi", rgb): orange,
            }
        )

    @unittest.skipUnless(HAS_MODULE, NO_MODULE)
    def test_colours_are_not_darkened_by_their_alpha(self) -> None:
        straight = np.full((2, 2, 4), [*ORANGE, 51], dtype="uint8")
        names = [
            self.put("faint.webp", FAINT_WEBP),
            self.save("straight.tif", straight, oiio__UnassociatedAlpha=1),
            self.save("premultiplied.tif", np.full((2, 2, 4), [*ORANGE // 5, 51], dtype="uint8")),
        ]
        self.assert_close(self.render_tiles([f"map_Ke {name}" for name in names]), linear(ORANGE / 255), 0.001)

    def test_a_texture_that_is_scaled_down_gives_the_same_light(self) -> None:
        stripes = np.zeros((64, 64, 3), dtype="uint8")
        stripes[:, ::2] = 255
        tiles = self.render_tiles([f"map_Ke {self.save('stripes.png', stripes)}"], "--max-texture-size 32")
        self.assert_close(tiles, 0.5, 0.005)

    @unittest.skipUnless(HAS_MODULE, NO_MODULE)
    def test_a_tiff_holds_what_the_png_does(self) -> None:
        self.write(Gltf().camera().wall(x=(-0.3, 0.4), emission=(0.9, 0.4, 0.1)))
        self.render("--transparent -o out.png -o out.tif")
        picture = self.pixels("out.png")
        self.assertTrue(((picture[..., 3] > 0) & (picture[..., 3] < 1)).any())
        self.assert_same_bits(self.pixels("out.tif"), picture)
        self.assertFalse(self.spec("out.tif").get_string_attribute("DateTime"))

    def run_copy(self, arguments: str) -> "subprocess.CompletedProcess[str]":
        (self.folder / "bin").mkdir(exist_ok=True)
        command = [shutil.copy(PROGRAM, self.folder / "bin"), *arguments.split()]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=TIMEOUT, check=False)

    def test_without_the_module_the_message_says_how_to_get_it(self) -> None:
        self.write_tiles([f"map_Kd {self.put('faint.webp', FAINT_WEBP)}"])
        for arguments, subject in ("--strict -o out.png", "faint.webp: WebP"), ("-o out.tif", "out.tif: TIFF"):
            result = self.run_copy(f"render tiles.obj {arguments}")
            self.assertEqual(result.returncode, 2, result.stderr)
            self.assertRegex(result.stderr, f"{subject} needs the OpenImageIO module.*libopenimageio-dev")

    def test_without_the_reader_the_message_says_where_it_belongs(self) -> None:
        (self.folder / "part.dae").write_text(DAE)
        result = self.run_copy("info part.dae")
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertRegex(result.stderr, "part.dae: its format needs the program angara-reader.*ANGARA_READER_DIR")

    @unittest.skipUnless(HAS_MODULE, NO_MODULE)
    def test_the_module_is_found_where_a_bundle_keeps_it(self) -> None:
        (self.folder / "lib/angara").mkdir(parents=True)
        for name in "angara-reader", "angara-oiio.so":
            shutil.copy(Path(PROGRAM).parent / name, self.folder / "lib/angara")
        self.write_tiles([f"map_Kd {self.put('faint.webp', FAINT_WEBP)}"])
        result = self.run_copy("render tiles.obj --strict --size 4x4 --spp 1 -o out.tif")
        self.assertEqual(result.returncode, 0, result.stderr)
