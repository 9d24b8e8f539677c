"""Opens every layer that a stage may need before USD composes it, and decides what each of their names leads to.

USD's resolver cannot be replaced from Python, but a stage uses the layers that are open already. So names are
changed in memory: one that must not be read becomes that of a file which does not exist.
"""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from pxr import Sdf

from .._errors import InputError
from .files import Files, outer_file
from .repairs import open_layer
from .report import Report


class Layers:
    """Keep it for as long as the stage, since it holds the changed layers."""

    def __init__(self, root: Path, files: Files, report: Report) -> None:
        self._files, self._report = files, report
        # By the name that stands in for a file: why it is not read.
        self.refusals: dict[str, str] = {}
        self.root = open_layer(str(root), {}, files)
        # So that a package is repaired only once.
        self._by_name: dict[str, Any] = {str(root): self.root}
        self._open = {self.root.identifier: self.root}
        waiting = [self.root]
        while waiting:
            layer = waiting.pop()
            for name in layer.GetCompositionAssetDependencies():
                needed = self._follow(layer, name) if name else None
                if needed and needed.identifier not in self._open:
                    self._open[needed.identifier] = needed
                    waiting.append(needed)
            if files.confine:
                self._confine_clips(layer)

    @property
    def file_bytes(self) -> int:
        return sum(file.stat().st_size for file in {outer_file(each.realPath) for each in self._open.values()})

    def _stand_in(self, reason: str) -> str:
        name = str(self._files.scratch / f"refused{len(self.refusals)}.usda")
        self.refusals[name] = reason
        return name

    def _follow(self, layer: Any, name: str) -> Any:
        """Returns the layer that the name means, if it can be read."""
        if Sdf.VariableExpression.IsExpression(name):
            if self._files.confine:
                _rename(layer, name, self._stand_in(f"{name} is an expression, which --confine cannot check"))
            return None
        path, arguments = Sdf.Layer.SplitIdentifier(name)
        asset = self._files.locate(path, layer, searches=False)
        needed, reason = None, self._files.why_missing(path)
        if asset and not Sdf.FileFormat.FindByExtension(asset):
            reason = f'"{path}" is {"MaterialX" if path.endswith(".mtlx") else "no USD file"}, and is not read'
        elif asset:
            try:
                key = Sdf.Layer.CreateIdentifier(asset, arguments)
                needed = self._by_name[key] = self._by_name.get(key) or open_layer(asset, arguments, self._files)
            except InputError as error:
                reason = f'"{path}" is damaged: {error}'
        if not needed:
            _rename(layer, name, self._stand_in(reason))
        elif needed.realPath != self._files.resolved_by_usd(path, layer):
            _rename(layer, name, needed.identifier)
        return needed

    def _confine_clips(self, layer: Any) -> None:
        """USD reads only values from a clip, so what that names in turn is never opened."""
        waiting = list(layer.rootPrims)
        while waiting:
            spec = waiting.pop()
            waiting += spec.nameChildren
            waiting += [variant.primSpec for each in spec.variantSets.values() for variant in each.variants.values()]
            if spec.HasInfo("clips"):
                clips = spec.GetInfo("clips")
                for clip_set in clips.values():
                    if isinstance(clip_set, dict):
                        self._confine_clip_set(layer, spec.path, clip_set)
                spec.SetInfo("clips", clips)

    def _confine_clip_set(self, layer: Any, prim: Any, clips: dict[str, Any]) -> None:
        def refused(name: str) -> str:
            self._report.warn(prim, f"its clip {self._files.why_missing(name)}")
            return self._stand_in(self._files.why_missing(name))

        def confined(given: Any) -> Any:
            name = str(getattr(given, "path", given))
            return Sdf.AssetPath(self._files.locate(name, layer, searches=False) or refused(name))

        if "assetPaths" in clips:
            clips["assetPaths"] = Sdf.AssetPathArray([confined(each) for each in clips["assetPaths"]])
        if clips.get("manifestAssetPath"):
            clips["manifestAssetPath"] = confined(clips["manifestAssetPath"])
        if template := clips.get("templateAssetPath"):
            pattern = Path(os.path.normpath(outer_file(layer.realPath).parent / str(template)))
            if not self._admits_template(pattern):
                refused(str(template))
                pattern = self._files.scratch / "refused.#.usda"
            clips["templateAssetPath"] = str(pattern)

    def _admits_template(self, pattern: Path) -> bool:
        """Each run of "#" in its name stands for a number."""
        folder = pattern.parent
        if pattern.name.endswith("]") or not self._files.admits(folder) or not folder.is_dir():
            return False
        names = re.compile(r"-?\d+".join(map(re.escape, re.split("#+", pattern.name))))
        return all(self._files.is_readable(str(each)) for each in folder.iterdir() if names.fullmatch(each.name))


def _rename(layer: Any, old: str, new: str) -> None:
    # USD's own call stops at a sublayer of that name, and forgets its offset.
    sublayers, offsets = list(layer.subLayerPaths), list(layer.subLayerOffsets)
    if old in sublayers:
        kept = {new if name == old else name: offset for name, offset in zip(sublayers, offsets, strict=True)}
        layer.subLayerPaths = list(kept)
        for index, offset in enumerate(kept.values()):
            layer.subLayerOffsets[index] = offset
    layer.UpdateCompositionAssetDependency(old, new)
    if old != new and old in layer.GetCompositionAssetDependencies():
        raise InputError(f'{outer_file(layer.realPath).name} names "{old}" in a way that cannot be checked')
