"""The arguments that `Polygons.refined`, `Mesh.refined` and `Scene.refine` share."""

from __future__ import annotations

from collections.abc import Sequence

from ._records import Displacement, Subdivision


def refinement(
    subdivision: Subdivision | int | None, displacement: Displacement | Sequence[Displacement]
) -> dict[str, object]:
    """As the native module takes them."""
    is_record = subdivision is None or isinstance(subdivision, Subdivision)
    return {
        "subdivision": subdivision if is_record else Subdivision().replace(levels=subdivision),
        "displacement": [displacement] if isinstance(displacement, Displacement) else displacement,
    }
