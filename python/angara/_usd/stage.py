"""Composes a stage, with all payloads and the variants that the user has selected."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pxr import Sdf, Usd

from .._errors import InputError
from .layers import Layers
from .limits import MOST_DEPTH
from .report import Report

# Prototypes often lie below an `over` or a `class`, where USD's default predicate finds nothing.
EXISTING = Usd.PrimIsActive & Usd.PrimIsLoaded


def all_prims(stage: Any) -> Iterator[Any]:
    """Those within instances come once, from their prototypes."""
    yield from stage.Traverse(EXISTING)
    for prototype in stage.GetPrototypes():
        yield from Usd.PrimRange(prototype, EXISTING)


def compose(layers: Layers, selection: Mapping[str, str], report: Report) -> Any:
    stage = Usd.Stage.Open(layers.root, Usd.Stage.LoadAll)
    stage.SetEditTarget(stage.GetSessionLayer())
    if selection:
        _select(stage, selection)
    for error in stage.GetCompositionErrors():
        text = " ".join(str(error).split())
        stand_in = re.search(r"@([^@]*refused\d+\.usda)@", text)
        reason = layers.refusals.get(stand_in[1]) if stand_in else None
        # Some of USD's texts name the session layer by its address.
        text = reason or re.sub(r"@anon:[^@]*@|\s*\(instantiating stage on stage.*", "", text)
        path = error.rootSite.path
        report.warn(None if path == Sdf.Path.absoluteRootPath else path, text)
    return stage


def _wanted(prim: Any, selection: Mapping[str, str]) -> Iterator[tuple[str, Any]]:
    """The prim's variant sets that the user has named, each with its key in the selection."""
    for name in prim.GetVariantSets().GetNames() if prim.HasVariantSets() else ():
        for key in (f"{prim.GetPath()}:{name}", name):
            if key in selection:
                yield key, prim.GetVariantSet(name)
                break


def _select(stage: Any, selection: Mapping[str, str]) -> None:
    """Goes round by round, since a variant may bring new prims and sets."""
    names = {key.rpartition(":")[2] for key in selection}
    done: set[tuple[Any, str]] = set()
    for _ in range(MOST_DEPTH):
        _open_instances(stage, names)
        offered: dict[str, set[str]] = {}
        changes = []
        for prim in stage.Traverse(EXISTING):
            for key, variants in _wanted(prim, selection):
                offered.setdefault(key, set()).update(variants.GetVariantNames())
                place = prim.GetPath(), variants.GetName()
                if selection[key] in variants.GetVariantNames() and place not in done:
                    changes.append((place, selection[key]))
        if not changes:
            break
        with Sdf.ChangeBlock():
            for (path, name), variant in changes:
                Sdf.CreatePrimInLayer(stage.GetSessionLayer(), path).variantSelections[name] = variant
                done.add((path, name))

    # The library refuses a set that no stage of the scene has.
    for key, variant in selection.items():
        if key in offered and variant not in offered[key]:
            choices = '", "'.join(sorted(offered[key]))
            raise InputError(f'the variant set "{key}" has no variant "{variant}"; it has "{choices}"')
        name = key.rpartition(":")[2]
        if key not in offered and key != name and (owners := _owners(stage, name)):
            raise InputError(f'there is no variant set "{key}"; "{name}" is a set of {", ".join(owners[:10])}')


def _owners(stage: Any, name: str) -> list[str]:
    return [str(prim.GetPath()) for prim in stage.Traverse(EXISTING) if prim.GetVariantSets().HasVariantSet(name)]


def _open_instances(stage: Any, names: set[str]) -> None:
    """Nothing within an instance can be changed, so those that hold one of these sets stop being instances."""
    known: dict[Any, bool] = {}

    def holds(prototype: Any) -> bool:
        if prototype.GetPath() not in known:
            known[prototype.GetPath()] = any(
                (prim.HasVariantSets() and not names.isdisjoint(prim.GetVariantSets().GetNames()))
                or (prim.IsInstance() and holds(prim.GetPrototype()))
                for prim in list(Usd.PrimRange(prototype, EXISTING))[1:]
            )
        return known[prototype.GetPath()]

    while paths := [
        prim.GetPath() for prim in stage.Traverse(EXISTING) if prim.IsInstance() and holds(prim.GetPrototype())
    ]:
        with Sdf.ChangeBlock():
            for path in paths:
                Sdf.CreatePrimInLayer(stage.GetSessionLayer(), path).instanceable = False
        known.clear()
