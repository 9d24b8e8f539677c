"""From a stage to an archive."""

from __future__ import annotations

import logging
import math
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Ar, Tf, UsdGeom

from .._errors import InputError
from .._native import run
from .._reader import Reading, Request
from .._scene import Scene
from .animation import Animator
from .cameras import exposure_of, picture_size
from .clock import Clock
from .context import Context
from .domes import Domes
from .files import Files, outer_file
from .images import Images
from .layers import Layers
from .lights import Lamps
from .limits import MOST_DEPTH, MemoryGuard
from .objects import Objects
from .pieces import Pieces
from .report import Report, cause_of
from .stage import compose
from .subdivision import LEAST_LEVEL, STAGE_TRIANGLES, finest_level
from .survey import Survey

TO_Y_UP = {"X": [[0, -1, 0], [1, 0, 0], [0, 0, 1]], "Y": np.eye(3), "Z": [[1, 0, 0], [0, 0, 1], [0, -1, 0]]}
# Sky and sun of this radiance leave nothing but white. Such a stage is lit in nits, for a camera that adapts.
BLINDING = 30


def read(request: Request, archive: Path) -> Reading:
    report, files = Report(), Files(request.confine, archive.parent)
    logging.getLogger("angara").addHandler(report)
    sys.setrecursionlimit(20 * MOST_DEPTH)
    # USD looks for files in the working folder too, which has nothing to do with the stage.
    os.chdir(archive.parent)
    guard, resolver = MemoryGuard(), Ar.GetResolver()
    try:
        with (
            Ar.ResolverContextBinder(resolver.CreateDefaultContextForAsset(str(request.path))),
            np.errstate(all="ignore"),
        ):
            layers = Layers(request.path, files, report)
            guard.allow_for_composing(layers.file_bytes)
            stage = compose(layers, dict(each.split("=", 1) for each in request.variant), report)
            guard.allow_all()
            context = _context(stage, request, files, report)
            reading = _build(context)
    except Tf.ErrorException as error:
        raise InputError(cause_of(error)) from None
    except MemoryError:
        raise InputError("there is not enough memory for it") from None
    run("pack_quickly", scene=context.scene, target=archive)
    used = {outer_file(layer.realPath) for layer in stage.GetUsedLayers() if layer.realPath}
    reading.files = sorted((used | files.read) - {request.path} - set(files.scratch.rglob("*")))
    reading.warnings, reading.ignored = report.warnings, sorted(report.ignored)
    reading.notices = list(dict.fromkeys(report.notices))
    return reading


def _context(stage: Any, request: Request, files: Files, report: Report) -> Context:
    """Where the stage does not state its axis and unit, the user may; USD's own are Y and the centimetre."""
    up, metres = UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)
    if request.up and not stage.HasAuthoredMetadata("upAxis"):
        up = request.up.upper()
    if request.scale and not stage.HasAuthoredMetadata("metersPerUnit"):
        metres = request.scale
    if up not in TO_Y_UP or not 0 < metres < math.inf:
        raise InputError(f'its upAxis is "{up}" and its metersPerUnit {metres}; they must be Y or Z, and above 0')
    to_scene = np.eye(4)
    to_scene[:3, :3] = metres * np.array(TO_Y_UP[up])
    is_blenders = stage.GetRootLayer().documentation.startswith("Blender v")
    undoes_blender = request.light_units == "blender" or (request.light_units == "automatic" and is_blenders)
    keeps_lights = request.light_units == "uniform"
    return Context(stage, Scene(), Clock(stage, request), files, report, metres, to_scene, undoes_blender, keeps_lights)


def _build(context: Context) -> Reading:
    stage, scene, clock = context.stage, context.scene, context.clock
    survey, images, animator = Survey(stage, clock), Images(context), Animator(context)
    lamps, domes = Lamps(context, images), Domes(context, images)
    level = finest_level(survey.surfaces)
    if level < LEAST_LEVEL:
        extent = "only once" if level else "not at all"
        context.report.notices.append(f"Subdividing {extent}, to stay within {STAGE_TRIANGLES:,} triangles")
    objects = Objects(context, survey, Pieces(context, images, lamps, level), domes, animator)
    objects.add_children(stage.GetPseudoRoot(), None, "default")
    animator.finish()

    scene.sky = sky = domes.sky()
    if size := picture_size(context, survey.settings):
        scene.settings = scene.settings.replace(size=size)
    exposure = _choose_view(context, survey, objects) or _adapted_exposure(context, lamps, domes)
    scene.exposure = exposure

    start, end = (time / clock.codes_per_second for time in animator.span())
    frame = {"number": 0, "fps": clock.fps, "varies_seed": True, "start": start, "end": end}
    stated = {"up": stage.HasAuthoredMetadata("upAxis"), "unit": stage.HasAuthoredMetadata("metersPerUnit")}
    return Reading(
        [],
        frame=frame | {"kind": "single" if clock.needs_each_frame else "whole"},
        stated=stated | {"size": size is not None, "exposure": exposure != 0, "sky": sky is not None},
        variant_sets={name: sorted(variants) for name, variants in survey.variant_sets.items()},
    )


def _choose_view(context: Context, survey: Survey, objects: Objects) -> float:
    """The camera of the render settings, or else the first. Returns its exposure."""
    named = survey.settings.GetRelationship("camera").GetForwardedTargets() if survey.settings else []
    for path in [*named, *objects.cameras]:
        if path in objects.cameras:
            context.scene.view = objects.cameras[path]
            return exposure_of(context, context.stage.GetPrimAtPath(path))
    return 0


def _adapted_exposure(context: Context, lamps: Lamps, domes: Domes) -> float:
    radiance = lamps.sun_radiance + domes.mean_radiance()
    if not BLINDING < radiance < math.inf:
        return 0
    stops = -round(math.log2(radiance))
    context.report.notices.append(
        f"The stage's sky and sun are very bright, so its exposure is {stops}; see --exposure"
    )
    return stops
