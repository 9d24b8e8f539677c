"""Surfaces."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ._arrays import as_array
from ._bitmap import Bitmap, as_bitmap
from ._errors import InputError, InputTypeError
from ._native import Wrapper, call, call_plain
from ._record import check_keywords
from ._records import (
    InputDescription,
    InputMap,
    MapKindDescription,
    MaterialAttributes,
    Medium,
    PrincipledVolume,
    Texture,
)
from ._types import Vector

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import MaterialInput, MaterialKeywords


def list_material_inputs() -> list[InputDescription]:
    """Every input of a material."""
    return call("list_material_inputs")


def list_map_kinds() -> list[MapKindDescription]:
    """Every kind of node of an input map."""
    return call("list_map_kinds")


INPUTS = {each.name: each for each in list_material_inputs()}
FIELDS = {each["name"]: each["help"] for each in call("describe_material_fields")}

# Every other number and colour lies between 0 and 1.
_FROM_ZERO = {"specular_color", "ior", "emission", "iridescence_ior", "iridescence_thickness"}
_FROM_ZERO |= {"clearcoat_ior", "dispersion", "weight", "hair_absorption", "hair_ior"}
_ANY_VALUE = {"anisotropy_rotation", "hair_offset"} | {name for name, each in INPUTS.items() if each.kind == "vector"}


class Material(MaterialAttributes, Wrapper):
    """A surface; by default, a rough grey dielectric. Changing it changes no scene that it was added to.

    Each input and field is a keyword and an attribute. An input takes a number, a colour, a `Texture` or an `InputMap`.
    A `Bitmap`, an array of pixels and a `pathlib.Path` become a texture. Giving "opacity" makes an opaque material
    blend, and giving "alpha_cutoff" makes it a mask.
    """

    def __init__(self, **values: Unpack[MaterialKeywords]) -> None:
        self._handle = call_plain("material_new")
        self._update(values)

    def _update(self, values: Mapping[str, object]) -> None:
        # A surface replaces the inputs. Others imply an alpha mode, so one that is given comes last.
        for name in sorted(values, key=lambda name: (name == "alpha_mode", name == "alpha_cutoff", name != "surface")):
            setattr(self, name, values[name])

    def _change(self, method: str, **arguments: object) -> Material:
        self._handle = call_plain(f"material_{method}", _material=self, **arguments)
        return self

    def __setattr__(self, name: str, value: object) -> None:
        if name != "_handle":
            check_keywords(
                [name], [*INPUTS, *FIELDS, "interior", "surface", "volume"], "input or field of a material named"
            )
        super().__setattr__(name, value)

    def replace(self, **values: Unpack[MaterialKeywords]) -> Material:
        """A copy with other values."""
        material = self.__copy__()
        material._update(values)
        return material

    def set(self, name: str, value: MaterialInput) -> Material:
        """Replaces whatever fed an input. Like the next three, it returns this material."""
        check_keywords([name], INPUTS, "input of a material named")
        if isinstance(value, str):
            raise InputTypeError(f"{name} must be a number, a colour or a texture, not str; a file goes in a Texture")
        if isinstance(value, Bitmap | os.PathLike) or _is_picture(name, value):
            value = Texture(as_bitmap(name, value))
        method = (
            "set_texture" if isinstance(value, Texture) else "set_input_map" if isinstance(value, InputMap) else "set"
        )
        changed = self.__copy__()._change(method, _name=name, **{name: value})
        _check_range(name, changed.value(name))
        self._handle = changed._handle
        return self

    def reset(self, name: str) -> Material:
        """Returns an input to its default."""
        return self._change("reset", name=name)

    def set_factor(self, name: str, factor: Vector | float) -> Material:
        """Sets an input's value or its texture's factor, and keeps its texture or input map."""
        return self._change("set_factor", name=name, factor=factor)

    def multiply(self, name: str, factor: Vector | float) -> Material:
        """Multiplies a number or a colour, and keeps its texture or input map."""
        return self._change("multiply", name=name, factor=factor)

    def value(self, name: str) -> float | tuple[float, float, float] | None:
        """None where a texture or an input map feeds the input."""
        value = call("material_value", material=self, name=name)
        return value[0] if value and INPUTS[name].kind == "scalar" else value

    def factor(self, name: str) -> float | tuple[float, float, float]:
        """An input's value, or what multiplies its texel."""
        factor = call("material_factor", material=self, name=name)
        return factor[0] if INPUTS[name].kind == "scalar" else factor

    def texture(self, name: str) -> Texture | None:
        return call("material_texture", material=self, name=name)

    def input_map(self, name: str) -> InputMap | None:
        return call("material_input_map", material=self, name=name)

    @property
    def inputs(self) -> list[str]:
        """Those that were set, and not reset."""
        return call("material_inputs", material=self)

    @property
    def interior(self) -> Medium | None:
        """With a medium the surface bounds a solid, which refracts. Without one it is a thin sheet."""
        return call("material_interior", material=self)

    @interior.setter
    def interior(self, medium: Medium | None) -> None:
        self._change("set_interior", interior=medium)

    @property
    def surface(self) -> InputMap | None:
        """A graph whose output is a surface, such as a mix of two. All inputs then follow from it."""
        return call("material_surface", material=self)

    @surface.setter
    def surface(self, graph: InputMap | None) -> None:
        self._change("set_surface", surface=graph)

    @property
    def volume(self) -> PrincipledVolume | None:
        """What fills the volumes that have this material. It is a copy: assign it to change the material."""
        return call("material_volume", material=self)

    @volume.setter
    def volume(self, volume: PrincipledVolume | None) -> None:
        self._change("set_volume", volume=volume)

    def _values(self) -> dict[str, Any]:
        inputs = ["surface"] if self.surface else self.inputs
        return {name: getattr(self, name) for name in [*inputs, *FIELDS, "interior", "volume"]}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Material) and self._values() == other._values()

    def __reduce__(self) -> tuple[Any, ...]:
        return Material, (), self._values()

    def __setstate__(self, values: dict[str, Any]) -> None:
        # A file's material may have values that `set` refuses.
        constants = {name: values[name] for name in INPUTS if isinstance(values.get(name), float | tuple)}
        for name, value in constants.items():
            self._change("set", _name=name, **{name: value})
        self._update({name: value for name, value in values.items() if name not in constants})

    def __repr__(self) -> str:
        usual = Material()._values()
        shown = [f"{name}={value!r}" for name, value in self._values().items() if usual.get(name) != value]
        return f"Material({', '.join(shown)})"


def _check_range(name: str, value: float | tuple[float, float, float] | None) -> None:
    if value is None or name in _ANY_VALUE:
        return
    numbers = value if isinstance(value, tuple) else (value,)
    if name in _FROM_ZERO and min(numbers) < 0:
        raise InputError(f"{name} must be at least 0, not {min(numbers):g}")
    if name not in _FROM_ZERO and (outside := [number for number in numbers if not 0 <= number <= 1]):
        raise InputError(f"{name} must be from 0 to 1, not {outside[0]:g}")


def _is_picture(name: str, value: object) -> bool:
    is_array = hasattr(value, "__array__") or hasattr(value, "__array_interface__") or isinstance(value, list)
    return is_array and as_array(name, value).ndim >= 2


def _input_property(each: InputDescription) -> property:
    def get(material: Material) -> object:
        return material.input_map(each.name) or material.texture(each.name) or material.value(each.name)

    def put(material: Material, value: MaterialInput) -> None:
        material.set(each.name, value)

    fallback = each.fallback[0] if each.kind == "scalar" else each.fallback
    return property(get, put, doc=f"A {each.kind} input; by default {fallback}.")


def _field_property(name: str, description: str) -> property:
    def get(material: Material) -> object:
        return call("material_field", material=material, name=name)

    def put(material: Material, value: object) -> None:
        material._change("set_field", _name=name, **{name: value})
        if name == "alpha_cutoff":
            material.alpha_mode = "mask"

    return property(get, put, doc=f"{description}.")


for _input in INPUTS.values():
    setattr(Material, _input.name, _input_property(_input))
for _name, _description in FIELDS.items():
    setattr(Material, _name, _field_property(_name, _description))
