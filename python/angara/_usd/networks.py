"""Follows a material's shaders, and says what feeds each input of its UsdPreviewSurface."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from pxr import UsdShade

from .._arrays import Array
from .._bitmap import Bitmap
from .context import Context
from .images import Images
from .primvars import rows_of

Numbers: TypeAlias = tuple[float, ...]
# Of the nodes between a texture and the primvar that it reads.
MOST_STEPS = 32

DEFAULTS: dict[str, Numbers] = {
    "diffuseColor": (0.18, 0.18, 0.18),
    "emissiveColor": (0, 0, 0),
    "specularColor": (0, 0, 0),
    "normal": (0, 0, 1),
    "metallic": (0,),
    "roughness": (0.5,),
    "clearcoat": (0,),
    "clearcoatRoughness": (0.01,),
    "opacity": (1,),
    "ior": (1.5,),
    "displacement": (0,),
}
# For a material that has no preview surface: what other shaders call its main inputs. Textures come first.
SIMILAR_INPUTS = {
    "diffuseColor": ("diffuse_texture", "diffuse_color_constant", "base_color", "diffuse_reflection_color"),
    "metallic": ("metallic_constant", "metalness", "base_metalness", "metallic"),
    "roughness": ("reflection_roughness_constant", "specular_roughness", "roughness"),
}
LANGUAGES = {"mtlx": "MaterialX", "mdl": "MDL", "ri": "RenderMan", "arnold": "Arnold"}


@dataclass
class Lookup:
    """A primvar's value."""

    name: str
    fallback: Numbers


@dataclass
class Image:
    """bias + scale * texel, of the channels that `part` names."""

    bitmap: Bitmap
    part: str
    scale: Numbers = (1, 1, 1, 1)
    bias: Numbers = (0, 0, 0, 0)
    # None leaves it to the image's format.
    is_srgb: bool | None = None
    wraps: tuple[str, str] = ("repeat", "repeat")
    # The primvar that it lies by, or None for the usual one; and a matrix of 3 x 3 that is applied to it.
    uvs: str | None = None
    uv_matrix: Array = field(default_factory=lambda: np.eye(3))


Source: TypeAlias = Numbers | Lookup | Image


@dataclass
class Surface:
    inputs: dict[str, Source]
    has_specular_workflow: bool = False
    opacity_threshold: float = 0
    # Whether opacity dims the reflections too.
    is_presence: bool = False


def _id_of(shader: Any) -> str:
    """MaterialX's copies of the preview nodes have their names."""
    return str(shader.GetAttribute("info:id").Get() or "").removeprefix("ND_") if shader.HasAttribute("info:id") else ""


def _feeder(port: Any) -> Any:
    """The shader's output or the valued input that a connection leads to, through any node graphs."""
    found = UsdShade.Utils.GetValueProducingAttributes(port) if port else ()
    return found[0] if found else None


def _surface_shaders(material: Any) -> dict[str, Any]:
    """By their render contexts."""
    feeders = {each.GetBaseName(): _feeder(each) for each in UsdShade.Material(material).GetSurfaceOutputs()}
    return {name.rpartition(":")[0]: each.GetPrim() for name, each in feeders.items() if each}


def _preview_among(shaders: dict[str, Any]) -> Any:
    previews = [name for name in sorted(shaders) if _id_of(shaders[name]).startswith("UsdPreviewSurface")]
    return shaders[previews[0]] if previews else None


def has_preview_surface(material: Any) -> bool:
    return _preview_among(_surface_shaders(material)) is not None


def _described(render_context: str, shader: Any) -> str:
    names = [shader.GetAttribute(name) for name in ("info:id", "info:mdl:sourceAsset:subIdentifier")]
    name = next((each.Get() for each in names if each and each.Get()), shader.GetName())
    language = "mtlx" if str(name).startswith("ND_") else render_context
    return " ".join(filter(None, [LANGUAGES.get(language, language), f'shader "{name}"']))


class Networks:
    def __init__(self, context: Context, images: Images) -> None:
        self._context, self._images = context, images

    def surface(self, material: Any) -> Surface | None:
        """None where it has nothing to go by, so that display colours show."""
        shaders = _surface_shaders(material)
        preview = _preview_among(shaders)
        surface: Surface | None
        others = {name: each for name, each in shaders.items() if not _id_of(each).startswith("UsdPreviewSurface")}
        if preview:
            surface, outcome = self._preview(preview), "its UsdPreviewSurface is used"
        else:
            surface = next((each for each in map(self._similar, others.values()) if each), None)
            taken = "only its colour, metalness and roughness are taken" if surface else "display colours are used"
            outcome = f"it has no UsdPreviewSurface, so {taken}"
        if others:
            names = " and ".join(_described(name, each) for name, each in others.items())
            self._context.report.warn(material.GetPath(), f"its {names} cannot be run; {outcome}")
        return surface

    def _preview(self, shader: Any) -> Surface:
        return Surface(
            {name: self._source(shader, name, default) for name, default in DEFAULTS.items()},
            bool(self._value(shader, "useSpecularWorkflow", 0)),
            float(self._value(shader, "opacityThreshold", 0)),
            self._value(shader, "opacityMode") in ("presence", 1),
        )

    def _similar(self, shader: Any) -> Surface | None:
        inputs: dict[str, Source] = {}
        for name, others in SIMILAR_INPUTS.items():
            for other in others:
                feeder = _feeder(UsdShade.Shader(shader).GetInput(other))
                if feeder and feeder.GetTypeName() != "asset":
                    inputs.setdefault(name, self._source(shader, other, DEFAULTS[name]))
                elif feeder and (bitmap := self._images.named_by(feeder)):
                    inputs.setdefault(name, Image(bitmap, "rgb"))
        return Surface({**DEFAULTS, **inputs}) if inputs else None

    def _value(self, shader: Any, name: str, default: Any = None) -> Any:
        return self._context.clock.read(_feeder(UsdShade.Shader(shader).GetInput(name)), default)

    def _numbers(self, value: Any, default: Numbers) -> Numbers:
        """As many as the default has."""
        rows = rows_of(value)
        if rows is None:
            return default
        given = tuple(rows[0].tolist())
        return given * len(default) if len(given) == 1 else (given + default[len(given) :])[: len(default)]

    def _source(self, shader: Any, name: str, default: Numbers) -> Source:
        port = UsdShade.Shader(shader).GetInput(name)
        feeder = _feeder(port)
        if not feeder:
            return default
        if not UsdShade.Output.IsOutput(feeder):
            return self._numbers(self._context.clock.read(feeder), default)
        own = self._numbers(self._context.clock.read(port.GetAttr()), default)
        node, kind = feeder.GetPrim(), _id_of(feeder.GetPrim())
        if kind.startswith(("UsdUVTexture", "image_", "tiledimage_", "gltf_image_", "gltf_colorimage")):
            return self._image(node, feeder.GetBaseName(), own)
        if primvar := self._primvar_name(node):
            return Lookup(primvar, self._numbers(self._value(node, "fallback"), (0,) * len(default)))
        self._context.report.ignore(f'the shader node "{kind or node.GetName()}"')
        return own

    def _primvar_name(self, node: Any) -> str | None:
        kind = _id_of(node)
        if kind.startswith("UsdPrimvarReader"):
            return str(self._value(node, "varname", ""))
        return str(self._value(node, "geomprop", "")) if kind.startswith("geompropvalue") else None

    def _image(self, node: Any, output: str, own: Numbers) -> Source:
        part = output if output in ("r", "g", "b", "a") else "rgb" if len(own) == 3 else "r"
        file = _feeder(UsdShade.Shader(node).GetInput("file"))
        bitmap = self._images.named_by(file)
        if bitmap is None:
            fallback = self._value(node, "fallback")
            if fallback is None:
                return own
            texel = self._numbers(fallback, (0, 0, 0, 1))
            return texel[:3] if part == "rgb" else (texel["rgba".index(part)],) * len(own)

        image = Image(bitmap, part)
        image.scale = self._numbers(self._value(node, "scale"), image.scale)
        image.bias = self._numbers(self._value(node, "bias"), image.bias)
        image.wraps = self._wrap(node, "wrapS"), self._wrap(node, "wrapT")
        space = str(self._value(node, "sourceColorSpace", "auto")).lower()
        space = file.GetColorSpace().lower() if space == "auto" else space
        if space.startswith(("srgb", "g22", "raw", "lin", "data", "identity")):
            image.is_srgb = space.startswith(("srgb", "g22"))
        self._place(image, node)
        return image

    def _wrap(self, node: Any, name: str) -> str:
        """USD's default is black, but the programs that leave it out mean "repeat"."""
        wrap = self._value(node, name)
        return wrap if wrap in ("clamp", "mirror", "black") else "repeat"

    def _place(self, image: Image, node: Any) -> None:
        shader = UsdShade.Shader(node)
        port = shader.GetInput("st") or shader.GetInput("texcoord")
        image.uv_matrix = np.diag([*self._numbers(self._value(node, "uvtiling"), (1, 1)), 1])
        for _ in range(MOST_STEPS):
            feeder = _feeder(port)
            if not feeder or not UsdShade.Output.IsOutput(feeder):
                return
            node = feeder.GetPrim()
            if not _id_of(node).startswith("UsdTransform2d"):
                image.uvs = self._primvar_name(node)
                if image.uvs is None and not _id_of(node).startswith("texcoord"):
                    self._context.report.ignore(f'the shader node "{_id_of(node) or node.GetName()}"')
                return
            angle = math.radians(self._numbers(self._value(node, "rotation"), (0,))[0])
            x, y = self._numbers(self._value(node, "scale"), (1, 1))
            right, up = self._numbers(self._value(node, "translation"), (0, 0))
            cos, sin = math.cos(angle), math.sin(angle)
            image.uv_matrix = image.uv_matrix @ [[cos * x, -sin * y, right], [sin * x, cos * y, up], [0, 0, 1]]
            port = UsdShade.Shader(node).GetInput("in")
