# SPDX-License-Identifier: GPL-3.0-or-later
"""The sky of Preetham, Shirley and Smits, "A Practical Analytic Model for Daylight" (1999), which older files use."""

import math
from collections.abc import Sequence

import numpy as np

from . import expressions as ex
from .expressions import Expr, node

# Perez's five coefficients, for x, y and Y: each is a slope times the turbidity, plus an offset.
SLOPES = (
    (-0.0193, -0.0665, -0.0004, -0.0641, -0.0033),
    (-0.0167, -0.0950, -0.0079, -0.0441, -0.0109),
    (0.1787, -0.3554, -0.0227, 0.1206, -0.0670),
)
OFFSETS = (
    (-0.2592, 0.0008, 0.2125, -0.8989, 0.0452),
    (-0.2608, 0.0092, 0.2102, -1.6537, 0.0529),
    (-1.4630, 0.4275, 5.3251, -2.5771, 0.3703),
)
# The zenith's x and y: by falling powers of the turbidity, and then of the sun's angle from the zenith.
ZENITH = (
    ((0.00166, -0.00375, 0.00209, 0), (-0.02903, 0.06377, -0.03202, 0.00394), (0.11693, -0.21196, 0.06052, 0.25886)),
    ((0.00275, -0.00610, 0.00317, 0), (-0.04214, 0.08970, -0.04153, 0.00516), (0.15346, -0.26756, 0.06670, 0.26688)),
)
XYZ_TO_RGB = (
    (3.2404542, -1.5371385, -0.4985314, 0),
    (-0.969266, 1.8760108, 0.041556, 0),
    (0.0556434, -0.2040259, 1.0572252, 0),
)
# Cycles' radiance for a thousand candela on a square metre.
UNIT = 0.06
EULER = (math.e,) * 3


def preetham_sky(direction: Expr, sun: Sequence[float], turbidity: float) -> Expr:
    """Below the horizon, it has the horizon's colour."""
    a, b, c, d, e = (np.array(SLOPES) * turbidity + OFFSETS).T.tolist()

    def perez(height: Expr, sun_cosine: Expr) -> Expr:
        gradation = ex.power(EULER, ex.constant(b) / ex.maximum(height, 0.001)) * a + 1
        glow = ex.power(EULER, node("acos", "float", a=sun_cosine) * d) * c
        indicatrix = glow + sun_cosine * sun_cosine * e + 1
        return ex.arithmetic("multiply", gradation, indicatrix)

    angle = math.acos(max(-1, min(sun[2], 1)))
    chi = (4 / 9 - turbidity / 120) * (math.pi - 2 * angle)
    zenith = [float(np.polyval([np.polyval(row, angle) for row in rows], turbidity)) for rows in ZENITH]
    zenith.append(UNIT * ((4.0453 * turbidity - 4.9710) * math.tan(chi) - 0.2155 * turbidity + 2.4192))
    scale = zenith / perez(ex.constant(1), ex.constant(sun[2]))
    color = perez(ex.component(direction, 2), ex.dot(direction, sun)) * scale
    x, y, luminance = (ex.component(color, i) for i in range(3))
    xyz = node("combine_xyz", "vector", x=x, y=y, z=1 - x - y) * (luminance / y)
    return ex.retyped(ex.maximum(ex.transformed(xyz, XYZ_TO_RGB), 0), "color")
