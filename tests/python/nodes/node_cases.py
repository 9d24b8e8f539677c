"""Graphs that hold each of Blender's computing nodes, with every option and output.

Their operands are constant over each unit square of the plane z = 0.5, and differ from one square to the next. So a
pixel that sees one square has an exact value, wherever a renderer puts its samples.
"""

from collections.abc import Iterator
from itertools import product

from studio import Item, node

SQUARE = node("vector_math", operation="floor", a=node("geometry", output="position"))
DIMENSIONS = ("1d", "2d", "3d", "4d")


def vectors(seed: int, low: float, high: float) -> Item:
    """Random, with each component between the limits."""
    unit = node("white_noise_texture", output="color", dimensions="4d", vector=SQUARE, w=seed)
    return node("vector_math", operation="multiply_add", a=unit, b=high - low, c=low)


def numbers(seed: int, low: float, high: float) -> Item:
    return node("separate_xyz", output="y", vector=vectors(seed, low, high))


def small_wholes(seed: int, low: int = -2, high: int = 2) -> Item:
    """They are often 0, or equal to each other, which is where definitions have their exceptions."""
    return node("vector_math", operation="floor", a=vectors(seed, low, high + 1))


def small_whole(seed: int) -> Item:
    return node("separate_xyz", output="y", vector=small_wholes(seed))


def halves(seed: int) -> Item:
    """Colours of 0, 0.5 and 1, among them black, white and grey."""
    return node("vector_math", operation="scale", a=small_wholes(seed, 0, 2), scale=0.5)


POINT, W = vectors(1, -2, 2), numbers(2, -2, 2)


def noise() -> Iterator[Item]:
    place = {"vector": POINT, "w": W, "scale": 1.7}
    octaves = {"detail": numbers(3, -0.5, 3.5), "roughness": numbers(4, -0.1, 0.9), "lacunarity": 1.9}
    kinds = ("fbm", "multifractal", "hybrid_multifractal", "ridged_multifractal", "hetero_terrain")
    for dimensions, kind in product(DIMENSIONS, kinds):
        shape = {"offset": numbers(5, -0.2, 1.2), "gain": numbers(6, 0, 3)} if kind in kinds[2:] else {}
        yield node("noise_texture", dimensions=dimensions, type=kind, **place, **octaves, **shape)
    for dimensions in DIMENSIONS:
        yield node("noise_texture", output="color", dimensions=dimensions, distortion=0.6, detail=1, **place)
        yield node("noise_texture", dimensions=dimensions, normalize=False, **place, **octaves)
        yield node("noise_texture", dimensions=dimensions, vector=POINT, w=W, scale=2**21, detail=0)
    yield node("noise_texture", vector=POINT)
    yield node("noise_texture", vector=POINT, scale=-2, detail=20)


def white_noise() -> Iterator[Item]:
    for dimensions, output in product(DIMENSIONS, ("value", "color")):
        w = node("separate_xyz", output="x", vector=SQUARE)
        yield node("white_noise_texture", output=output, dimensions=dimensions, vector=SQUARE, w=w)


def voronoi() -> Iterator[Item]:
    place = {"vector": POINT, "w": W, "scale": 1.7, "randomness": numbers(3, 0.3, 1.3)}
    octaves = {"detail": numbers(4, -0.5, 2.5), "roughness": numbers(5, -0.1, 1.1), "lacunarity": 1.9}
    for dimensions in DIMENSIONS:
        outputs = ["distance", "color"] + ["position"] * (dimensions != "1d") + ["w"] * (dimensions in ("1d", "4d"))
        of = place | {"dimensions": dimensions}
        for feature, output in product(("f1", "f2", "smooth_f1"), outputs):
            smoothness = {"smoothness": numbers(6, -0.1, 1.2)} if feature == "smooth_f1" else {}
            yield node("voronoi_texture", output=output, feature=feature, **of, **octaves, **smoothness)
        for feature in ("f1", "f2", "distance_to_edge"):
            yield node("voronoi_texture", feature=feature, normalize=True, **of, **octaves)
        for metric in ("manhattan", "chebychev", "minkowski"):
            exponent = numbers(7, 0.5, 4)
            yield node("voronoi_texture", metric=metric, exponent=exponent, normalize=metric != "manhattan", **of)
        yield node("voronoi_texture", feature="distance_to_edge", **of, **octaves)
        yield node("voronoi_texture", feature="n_sphere_radius", **of)
    yield node("voronoi_texture", output="color", normalize=True, **place, **octaves)
    yield node("voronoi_texture", feature="smooth_f1", metric="minkowski", **place)
    yield node("voronoi_texture", vector=POINT)
    yield node("voronoi_texture", output="position", vector=POINT, scale=0)


def patterns() -> Iterator[Item]:
    for kind, direction in product(("bands", "rings"), ("x", "y", "z", "all")):
        yield node("wave_texture", type=kind, direction=direction, vector=POINT, scale=0.3)
    swirl = {"distortion": 4, "detail": 1.5, "detail_scale": 2, "detail_roughness": 0.7, "phase_offset": 1}
    for profile in ("sin", "saw", "tri"):
        yield node("wave_texture", profile=profile, vector=POINT, scale=0.3, **swirl)
    yield node("wave_texture", vector=POINT, distortion=2)

    colors = {"color1": [0.9, 0.2, 0.1], "color2": [0.1, 0.3, 0.8]}
    wall = {"mortar": [0, 1, 0], "scale": 1.3, "mortar_size": 0.1, "bias": -0.2, "brick_width": 0.7, "row_height": 0.4}
    bond = {"offset": 0.3, "offset_frequency": 3, "squash": 0.6, "squash_frequency": 4}
    for output in ("color", "factor"):
        yield node("brick_texture", output=output, vector=POINT)
        yield node("brick_texture", output=output, vector=POINT, mortar_smooth=0.8, **colors, **wall, **bond)
        yield node("brick_texture", output=output, vector=POINT, mortar_smooth=0, **wall)
        yield node("checker_texture", output=output, vector=POINT, scale=1.3, **colors)
        yield node("checker_texture", output=output, vector=SQUARE)
        yield node("magic_texture", output=output, vector=POINT)

    for kind in ("linear", "quadratic", "easing", "diagonal", "spherical", "quadratic_sphere", "radial"):
        yield node("gradient_texture", type=kind, vector=vectors(1, -0.5, 1.1))
    for depth in range(11):
        yield node("magic_texture", vector=vectors(1, -8, 8), scale=0.2, distortion=0.8, depth=depth)
    yield node("magic_texture", vector=POINT, scale=0.2, distortion=0)


def gabor() -> Iterator[Item]:
    for kind, output in product(("2d", "3d"), ("value", "phase", "intensity")):
        turned = {"orientation_2d": 2} if kind == "2d" else {"orientation_3d": [1, -2, 0.5]}
        waves = {"scale": 1.5, "frequency": 1.3, "anisotropy": numbers(3, -0.2, 1.2)}
        yield node("gabor_texture", output=output, type=kind, vector=POINT, **waves, **turned)
    for kind in ("2d", "3d"):
        yield node("gabor_texture", type=kind, vector=POINT)


def ramps() -> Iterator[Item]:
    stops = [[0.1, 0.9, 0.1, 0.2, 1], [0.3, 0.1, 0.2, 1.5, 0.2], [0.55, 0.2, 0.9, 0.1, 0.7], [0.8, 0.9, 0.7, 0.1, 0]]
    factor = numbers(1, -0.1, 1.1)
    for interpolation in ("linear", "ease", "constant", "b_spline", "cardinal"):
        for output in ("color", "alpha"):
            yield node("color_ramp", output=output, interpolation=interpolation, stops=stops, factor=factor)
        yield node("color_ramp", interpolation=interpolation, stops=stops[:2], factor=factor)
    hues = [*stops, [0.9, 0.45, 0.35, 0.05, 1], [1, 0.5, 0.5, 0.5, 1]]
    for mode, way in product(("hsv", "hsl"), ("near", "far", "cw", "ccw")):
        yield node("color_ramp", color_mode=mode, hue_interpolation=way, stops=hues, factor=factor)
    yield node("color_ramp", stops=stops[1:2], factor=factor)
    yield node("color_ramp", factor=factor)


def curves() -> Iterator[Item]:
    wave = [[0.1, 0.2], [0.3, 0.8], [0.6, 0.35], [0.7, 0.4], [0.9, 0.95]]
    value, color = numbers(1, -0.2, 1.2), vectors(1, -0.2, 1.2)
    for extend in ("extrapolated", "horizontal"):
        for handles in ([0] * 5, [1] * 5, [2] * 5, [0, 2, 1, 0, 1]):
            points = [[*point, handle] for point, handle in zip(wave, handles, strict=True)]
            yield node("float_curve", extend=extend, points=points, value=value)
        yield node("float_curve", extend=extend, points=wave[:2], value=value, factor=0.6)
        channels = {"red": wave, "blue": [[0, 1], [0.5, 0.7], [1, 0]], "combined": [[0, 0], [0.4, 0.6], [1, 1]]}
        yield node("rgb_curves", extend=extend, color=color, factor=0.8, **channels)
        yield node("vector_curves", extend=extend, vector=vectors(1, -1.3, 1.3), y=wave, z=[[-1, 0], [0, 1], [1, -1]])
    yield node("float_curve", points=[[0, 0], [0.05, 0.9], [0.95, 0.1], [1, 1]], value=numbers(1, 0, 1))


def colors() -> Iterator[Item]:
    a, b, factor = vectors(1, -0.1, 1.3), vectors(2, -0.1, 1.3), numbers(3, -0.3, 1.3)
    modes = "mix darken multiply burn lighten screen dodge add overlay soft_light linear_light difference exclusion "
    for mode in (modes + "subtract divide hue saturation color value").split():
        yield node("mix_color", blend=mode, a=a, b=b, factor=factor, clamp_factor=False)
        yield node("mix_color", blend=mode, a=halves(1), b=halves(2), factor=factor)
    yield node("mix_color", blend="add", a=a, b=b, clamp_result=True)
    for color in (a, halves(1)):
        shift = {"hue": numbers(4, -1, 2), "saturation": numbers(5, 0, 2), "value": 1.2}
        yield node("hue_saturation", color=color, factor=factor, **shift)
        yield node("gamma", color=color, gamma=small_whole(4))
        for mode in ("rgb", "hsv", "hsl"):
            for channel in ("red", "green", "blue"):
                yield node("separate_color", output=channel, mode=mode, color=color)
    for mode in ("rgb", "hsv", "hsl"):
        yield node("combine_color", mode=mode, red=factor, green=numbers(4, -0.1, 1.2), blue=numbers(5, -0.1, 1.2))
    yield node("hue_saturation", color=a)
    yield node("gamma", color=a, gamma=2.2)
    yield node("invert", color=a, factor=factor)
    yield node("bright_contrast", color=a, brightness=numbers(4, -0.5, 0.5), contrast=numbers(5, -1, 2))
    yield node("rgb_to_bw", color=a)


def spectra() -> Iterator[Item]:
    yield node("wavelength", wavelength=numbers(1, 370, 800))
    yield node("blackbody", temperature=numbers(1, 500, 3000))
    yield node("blackbody", temperature=numbers(1, 3000, 14000))


COMPONENTWISE = (
    "add subtract multiply multiply_add divide power absolute sign minimum maximum floor ceil modulo wrap snap "
)
COMPONENTWISE += "sine cosine tangent "


def scalar_math() -> Iterator[Item]:
    operations = (
        "fract logarithm sqrt inverse_sqrt exponent less_than greater_than compare smooth_min smooth_max round "
    )
    operations += "trunc floored_modulo pingpong arcsine arccosine arctangent arctan2 sinh cosh tanh radians degrees"
    for operation in (COMPONENTWISE + operations).split():
        yield node("math", operation=operation, a=numbers(1, -2, 3), b=numbers(2, -2, 3), c=numbers(3, -1, 2))
        yield node("math", operation=operation, a=small_whole(1), b=small_whole(2), c=small_whole(3))
    yield node("math", a=numbers(1, -2, 3), clamp=True)
    yield node("math", operation="sine", a=node("math", operation="multiply", a=small_whole(1), b=4321))
    for kind in ("minmax", "range"):
        yield node("clamp", type=kind, value=numbers(1, -2, 2), min=numbers(2, -2, 1), max=numbers(3, -1, 2))
    for clamp in (False, True):
        yield node("mix", clamp_factor=clamp, factor=numbers(1, -1, 2), a=numbers(2, -2, 2), b=numbers(3, -2, 2))


def vector_math() -> Iterator[Item]:
    operations = (
        "fraction cross_product project reflect refract faceforward scale normalize dot_product distance length"
    )
    for operation in (COMPONENTWISE + operations).split():
        a, b, c = (vectors(seed, -1.5, 1.5) for seed in (1, 2, 3))
        yield node("vector_math", operation=operation, a=a, b=b, c=c, scale=numbers(4, 0.5, 1.5))
        a, b, c = (small_wholes(seed, -1, 1) for seed in (1, 2, 3))
        yield node("vector_math", operation=operation, a=a, b=b, c=c, scale=0.7)
    for clamp in (False, True):
        yield node("mix_vector", clamp_factor=clamp, factor=vectors(3, -1, 2), a=POINT, b=vectors(2, -2, 2))
    for axis in "xyz":
        yield node("separate_xyz", output=axis, vector=POINT)
    yield node("combine_xyz", x=numbers(1, -1, 1), y=W, z=0.3)


def transforms() -> Iterator[Item]:
    angles = vectors(3, -7, 7)
    for kind in ("point", "texture", "vector", "normal"):
        yield node("mapping", type=kind, vector=POINT, location=[1, 2, 3], rotation=angles, scale=small_wholes(4))
        yield node("mapping", type=kind, vector=POINT, rotation=[0, 0.4, 0])
    for kind, invert in product(("axis_angle", "x_axis", "y_axis", "z_axis", "euler_xyz"), (False, True)):
        turn = {"axis": small_wholes(4, -1, 1), "angle": numbers(5, -7, 7), "rotation": angles}
        yield node("vector_rotate", type=kind, invert=invert, vector=POINT, center=[0.5, -1, 2], **turn)
    limits = ("from_min", "from_max", "to_min", "to_max")
    for interpolation, clamp in product(("linear", "stepped", "smoothstep", "smootherstep"), (False, True)):
        how = {"interpolation": interpolation, "clamp": clamp}
        ranges = {name: small_whole(seed) for seed, name in enumerate(limits, 3)}
        yield node("map_range", value=W, steps=numbers(7, -1, 5), **ranges, **how)
        ranges = {name: small_wholes(seed) for seed, name in enumerate(limits, 3)}
        yield node("map_range_vector", vector=POINT, steps=vectors(7, -1, 5), **ranges, **how)


def conversions() -> Iterator[Item]:
    """A colour becomes a number by its luminance, and a vector by its mean."""
    yield node("math", a=POINT)
    yield node("math", a=node("noise_texture", output="color", vector=POINT))
    yield node("math", a=node("voronoi_texture", output="color", vector=POINT))
    yield node("math", a=node("voronoi_texture", output="position", vector=POINT))
    yield node("math", a=node("mix_color", a=POINT))
    yield node("vector_math", a=W, b=[1, 2, 3])
