"""What all parts of the reader share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pxr import Sdf, Tf, Usd

from .._arrays import Array
from .._errors import InputError
from .._mesh import Mesh
from .._records import Light, MeshPart, RayVisibility
from .._scene import Scene
from .clock import Clock
from .files import Files
from .report import Report, cause_of, without_scratch

# Prototypes may lie below an `over`, so the parents' specifiers must not count.
DRAWN = Usd.TraverseInstanceProxies(Usd.PrimIsActive & Usd.PrimHasDefiningSpecifier)


@dataclass
class Context:
    stage: Any
    scene: Scene
    clock: Clock
    files: Files
    report: Report
    # The metres in one of the stage's units, and the matrix from its world to the scene's.
    metres: float
    to_scene: Array
    # Whether to undo what Blender's exporter does to lights.
    undoes_blender: bool
    # Whether to read all lights strictly as UsdLux defines them.
    keeps_lights: bool

    def asset(self, attribute: Any) -> tuple[str, Any]:
        """The file name that an attribute holds, which may be empty, and the layer that it is relative to."""
        value = self.clock.read(attribute, "")
        name = value.path if isinstance(value, Sdf.AssetPath) else str(value)
        for spec in attribute.GetPropertyStack(self.clock.now) if name else ():
            if spec.HasDefaultValue() or spec.layer.GetNumTimeSamplesForPath(spec.path):
                return name, spec.layer
        return name, self.stage.GetRootLayer()


@dataclass
class Deformation:
    """How the vertices of a piece move."""

    # The times of the samples that it follows.
    samples: list[float]
    # The meshes of its parts at a time; None where they then have other vertices.
    meshes_at: Callable[[float], list[Mesh] | None]


@dataclass(eq=False)
class Piece:
    """What one prim shows: a mesh in parts, or a lamp."""

    path: Any
    parts: list[MeshPart] = field(default_factory=list)
    deformation: Deformation | None = None
    light: Light | None = None
    visibility: RayVisibility | None = None
    # The primvars that its materials read from a point instancer.
    instance_primvars: frozenset[str] = frozenset()


class PrimError(InputError):
    """It names its prim already."""


@contextmanager
def reading(prim: Any) -> Iterator[None]:
    """Names the prim in errors. A file may give any attribute any type, which Python then stumbles over."""
    try:
        yield
    except PrimError:
        raise
    except InputError as error:
        raise PrimError(f"{prim.GetPath()}: {without_scratch(str(error))}") from None
    except Tf.ErrorException as error:
        raise PrimError(f"{prim.GetPath()}: {cause_of(error)}") from None
    except (TypeError, ValueError, IndexError, OverflowError) as error:
        raise PrimError(f"{prim.GetPath()}: a value has the wrong type or size: {error}") from None


def shared_path(prim: Any) -> Any:
    """The same for a prim's copies in all instances of one prototype."""
    return (prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim).GetPath()


def matrix_of(matrix: Any) -> Array:
    """Of one of USD's matrices, or of an array of them."""
    return np.swapaxes(np.asarray(matrix, np.float64), -1, -2)


def unit_rows(vectors: Array) -> Array:
    """Those of length 0 stay so."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)
