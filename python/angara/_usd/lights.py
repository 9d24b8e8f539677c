"""UsdLux lamps, in the units of its specification: `intensity` is a radiance, which `normalize` divides by the size."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from pxr import UsdGeom, UsdLux

from .._arrays import Array
from .._bitmap import Bitmap
from .._errors import InputError
from .._ies_profile import IesProfile
from .._material import Material
from .._records import Light, MeshPart, RayVisibility
from .context import Context, Piece, matrix_of
from .images import Images
from .materials import Glow
from .shapes import shape

LAMP_TYPES = ("SphereLight", "DiskLight", "RectLight", "CylinderLight", "DistantLight")
# Blender's exporter divides a sun's strength by this.
BLENDER_SUN_FACTOR = 4
# A sun that is narrower than this many degrees and has no more than this radiance gives next to no light.
NARROW_SUN, FAINT_SUN = 2, 100


class Inputs:
    """A light's inputs. Before USD 21.02 their names had no prefix."""

    def __init__(self, context: Context, prim: Any) -> None:
        self._context, self.prim = context, prim

    def attribute(self, name: str) -> Any:
        new, old = self.prim.GetAttribute(f"inputs:{name}"), self.prim.GetAttribute(name)
        if new and new.HasAuthoredConnections():
            return next(iter(UsdLux.LightAPI(self.prim).GetInput(name).GetValueProducingAttributes()), new)
        return old if old and old.HasAuthoredValue() and not (new and new.HasAuthoredValue()) else new

    def __call__(self, name: str, default: Any = None) -> Any:
        return self._context.clock.read(self.attribute(name), default)

    def radiance(self) -> Array:
        strength = float(self("intensity", 1)) * 2 ** float(self("exposure", 0))
        color = np.broadcast_to(self("color", 1), 3).astype(np.float64) * strength
        if not np.isfinite(color).all():
            raise InputError("its color, intensity and exposure must be finite")
        if self("enableColorTemperature"):
            color *= UsdLux.BlackbodyTemperatureAsRgb(self("colorTemperature", 6500))
        diffuse, specular = self("diffuse", 1), self("specular", 1)
        if diffuse > 0 and specular > 0 and diffuse != specular:
            self._context.report.ignore("lights with different factors for diffuse and specular")
        color *= diffuse if diffuse > 0 else specular
        if (color < 0).any():
            self._context.report.ignore("negative light")
        self._note_links()
        return np.maximum(color, 0)

    def _note_links(self) -> None:
        prim, report = self.prim, self._context.report
        for name in ("lightLink", "shadowLink"):
            root = prim.GetAttribute(f"collection:{name}:includeRoot")
            excluded = prim.GetRelationship(f"collection:{name}:excludes")
            if (root and not root.Get()) or (excluded and excluded.GetTargets()):
                report.ignore("light and shadow linking")
        if (filters := prim.GetRelationship("light:filters")) and filters.GetTargets():
            report.ignore("light filters")


def glow_of(context: Context, prim: Any) -> Glow | None:
    """Of a mesh that is a lamp."""
    if not prim.HasAPI(UsdLux.LightAPI):
        return None
    inputs = Inputs(context, prim)
    if inputs("normalize"):
        context.report.ignore("normalize on mesh lights")
    is_tinted = context.clock.value(prim, "light:materialSyncMode") == "materialGlowTintsLight"
    return Glow(tuple(inputs.radiance().tolist()), is_tinted)


class Lamps:
    def __init__(self, context: Context, images: Images) -> None:
        self._context, self._images = context, images
        self._world = UsdGeom.XformCache(context.clock.now)
        # Of the brightest sun, on a white surface that faces it.
        self.sun_radiance = 0.0

    def piece(self, prim: Any) -> Piece | None:
        """None for one that gives no light."""
        inputs, kind = Inputs(self._context, prim), prim.GetTypeName()
        color = inputs.radiance()
        # Sizes count in the stage's world.
        axes = matrix_of(self._world.GetLocalToWorldTransform(prim))[:3, :3].T
        if kind == "CylinderLight":
            return self._tube(inputs, color, axes)
        if kind == "DistantLight":
            fields = self._sun(inputs, color)
            self.sun_radiance = max(self.sun_radiance, fields["intensity"] * color.max() / math.pi)
        else:
            fields = self._sphere(inputs, axes) if kind == "SphereLight" else self._panel(inputs, axes)
        if not color.any() or not fields["intensity"] > 0:
            return None
        fields |= {"visible_to_diffuse": inputs("diffuse", 1) > 0, "visible_to_glossy": inputs("specular", 1) > 0}
        return Piece(prim.GetPath(), light=Light(color=color, casts_shadows=inputs("shadow:enable", True), **fields))

    def _sun(self, inputs: Inputs, color: Array) -> dict[str, Any]:
        angle = min(max(inputs("angle"), 0), 180)
        is_irradiance = inputs("normalize") or angle == 0 or self._forgets_normalize(inputs, angle, color)
        irradiance = 1 if is_irradiance else math.pi * math.sin(math.radians(angle / 2)) ** 2
        if self._context.undoes_blender:
            irradiance *= BLENDER_SUN_FACTOR
            self._context.report.notices.append(
                f"Multiplying suns by {BLENDER_SUN_FACTOR}, which undoes Blender's exporter; "
                "--light-units uniform keeps them as they are"
            )
        return {"type": "sun", "angle": angle, "intensity": irradiance}

    def _forgets_normalize(self, inputs: Inputs, angle: float, color: Array) -> bool:
        """Many programs and people give a sun its irradiance without saying so, which UsdLux would leave black."""
        if self._context.keeps_lights or inputs.attribute("normalize").HasAuthoredValue() or angle >= NARROW_SUN:
            return False
        # A sun that fades must not leap up as it passes the threshold, so its brightest sample decides.
        intensity = inputs.attribute("intensity")
        samples = [intensity.Get(time) or 0 for time in intensity.GetTimeSamples()]
        if not color.any() or max(inputs("intensity"), 0, *samples) * 2 ** inputs("exposure") > FAINT_SUN:
            return False
        self._context.report.notices.append(
            "Normalizing faint suns, which would give no light; --light-units uniform keeps them as they are"
        )
        return True

    def _sphere(self, inputs: Inputs, axes: Array) -> dict[str, Any]:
        own_radius = abs(inputs("radius"))
        radius = own_radius * abs(np.linalg.det(axes)) ** (1 / 3)
        # A sphere shows a quarter of its area in every direction.
        intensity = 1 / 4 if inputs("normalize") or radius == 0 else math.pi * radius**2
        if self._context.clock.value(inputs.prim, "treatAsPoint"):
            radius = 0
        if (shaping := self._shaping(inputs, is_flat=False)) or radius == 0:
            return {"type": "point", **self._in_metres(intensity, radius), **shaping}
        return {"type": "sphere", "radius": own_radius, "intensity": intensity / (math.pi * radius**2)}

    def _panel(self, inputs: Inputs, axes: Array) -> dict[str, Any]:
        fields: dict[str, Any]
        if inputs.prim.GetTypeName() == "DiskLight":
            fields = {"type": "disc", "radius": abs(inputs("radius"))}
            area = math.pi * fields["radius"] ** 2
        else:
            fields = {"type": "rectangle", "size": (abs(inputs("width")), abs(inputs("height")))}
            area = math.prod(fields["size"])
        area *= float(np.linalg.norm(np.cross(axes[0], axes[1])))
        intensity = 1 if inputs("normalize") else area
        image = self._images.named_by(inputs.attribute("texture:file"))
        if shaping := self._shaping(inputs, is_flat=True):
            if image:
                self._context.report.ignore("the textures of shaped lights")
            return self._in_metres(intensity, math.sqrt(area / math.pi)) | shaping
        if image and not image.tiles:
            # In USD it reads the right way round to a camera that looks into the lamp.
            fields["texture"] = Bitmap(image.samples[:, ::-1])
        return fields | {"intensity": intensity / area if area > 0 else 0}

    def _in_metres(self, intensity: float, radius: float) -> dict[str, Any]:
        """For a point or a spot, which no transform scales."""
        return {"intensity": intensity * self._context.metres**2, "radius": radius * self._context.metres}

    def _tube(self, inputs: Inputs, color: Array, axes: Array) -> Piece | None:
        """A glowing mesh that, like any lamp, blocks no light."""
        length, radius = abs(inputs("length")), abs(inputs("radius"))
        along, *across = np.linalg.norm(axes, axis=1)
        area = 2 * math.pi * radius * length * along * np.mean(across)
        if not area > 0 or not color.any():
            return None
        if self._shaping(inputs, is_flat=False):
            self._context.report.ignore("the shaping of cylinder lights")
        glow = Material(base_color=0, specular=0, emission=color / area if inputs("normalize") else color)
        material = self._context.scene.add_material(inputs.prim.GetName(), glow)
        part = MeshPart(shape("Tube", (length, radius, radius), "X"), material)
        return Piece(inputs.prim.GetPath(), [part], visibility=RayVisibility(camera=False, shadow=False))

    def _shaping(self, inputs: Inputs, is_flat: bool) -> dict[str, Any]:
        """The fields that make a spot of it; none where it shines as its shape does."""
        measured = self._measured(inputs)
        cone = inputs.attribute("shaping:cone:angle")
        angle = inputs("shaping:cone:angle", 180) if not measured or (cone and cone.HasAuthoredValue()) else 180
        angle, softness = min(max(angle, 0), 180), min(max(inputs("shaping:cone:softness", 0), 0), 1)
        focus, tint = max(inputs("shaping:focus", 0), 0), np.array(inputs("shaping:focusTint", (0, 0, 0)))
        start, widest = angle * (1 - softness), 90 if is_flat else 180
        if not measured and focus == 0 and start >= widest:
            return {}
        reach = min(angle, widest)
        spot = {"type": "spot", "outer_angle": reach, "inner_angle": reach}
        if not measured and focus == 0 and softness == 0 and not is_flat:
            return spot

        polar = np.linspace(0, max(reach, 0.01), 91)
        cosine = np.abs(np.cos(np.radians(polar)))
        fade = np.clip((polar - start) / max(angle - start, 1e-6), 0, 1)
        falloff = (1 - fade * fade * (3 - 2 * fade)) * (cosine if is_flat else 1)
        falloff *= tint.mean() + (1 - tint.mean()) * cosine**focus
        if focus > 0 and np.ptp(tint) > 0:
            self._context.report.ignore("the hue of a light's focusTint")
        if measured:
            around, candela = _resampled(measured, polar, inputs)
            return spot | {"ies": _profile(polar, around, candela * falloff), "ies_in_candela": True}
        return spot | {"ies": _profile(polar, np.zeros(1), falloff[None]), "ies_in_candela": True}

    def _measured(self, inputs: Inputs) -> IesProfile | None:
        name, layer = self._context.asset(inputs.attribute("shaping:ies:file"))
        files, path = self._context.files, inputs.prim.GetPath()
        try:
            if asset := files.locate(name, layer):
                return IesProfile.load(files.on_disk(asset))
            if name:
                self._context.report.warn(path, f"its IES profile {files.why_missing(name)}")
        except InputError as error:
            self._context.report.warn(path, f"its IES profile cannot be read: {error}")
        return None


def _resampled(profile: IesProfile, polar: Array, inputs: Inputs) -> tuple[Array, Array]:
    """Angles around the axis, and for each the candela at these angles from it, as the light's inputs change them."""
    around, scale = np.linspace(0, 360, 37), inputs("shaping:ies:angleScale", 0)
    own = np.radians(polar / scale if scale > 0 else (polar - 180) / -scale + 180 if scale < 0 else polar)
    candela = np.array(
        [
            [profile.candela((math.sin(t) * math.cos(p), math.sin(t) * math.sin(p), -math.cos(t))) for t in own]
            for p in np.radians(around)
        ]
    ) * ((own >= 0) & (own <= math.pi + 1e-9))
    return around, candela * (4 * math.pi / profile.lumens if inputs("shaping:ies:normalize") else 1)


def _profile(polar: Array, around: Array, candela: Array) -> IesProfile:
    """Of type C, with a row of `candela` for each angle around the axis."""
    header = [1, -1, 1, len(polar), len(around), 1, 2, 0, 0, 0, 1, 1, 0]
    numbers = np.concatenate([header, polar, around, np.maximum(candela, 1e-30).ravel()])
    return IesProfile("IESNA:LM-63-2002\nTILT=NONE\n" + "\n".join(f"{each:.7g}" for each in numbers) + "\n")
