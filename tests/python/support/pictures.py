"""Reads the pictures that a test has rendered."""

import numpy as np
import OpenImageIO as oiio


def read_pixels(path, pixel_type=oiio.FLOAT):
    """As stored, in rows from the top.

    `ImageBuf(name)` would read through a cache, which misses that a file was written twice within one second.
    """
    as_stored = oiio.ImageSpec()
    as_stored.attribute("oiio:UnassociatedAlpha", 1)
    image = oiio.ImageInput.open(str(path), as_stored)
    assert image is not None, oiio.geterror()
    return np.asarray(image.read_image(pixel_type))
