"""Settings that are given as keywords."""

from collections.abc import Mapping
from typing import Any

from ._errors import InputTypeError
from ._native import call, plain
from ._record import Record, split_keywords
from ._records import RenderSettings


def split_settings(keywords: Mapping[str, Any], *others: type[Record]) -> list[dict[str, Any]]:
    """The keywords that are settings, and then those of each other class. It also takes `spp` and `denoise`."""
    given = dict(keywords)
    if "spp" in given:
        if "samples" in given:
            raise InputTypeError("spp is another name for samples; give one of them")
        given["samples"] = given.pop("spp")
    if "denoise" in given:
        denoise = given.pop("denoise")
        if not isinstance(plain(denoise, "denoise"), int):
            raise InputTypeError("denoise must be True or False; `denoiser` takes a name")
        given.setdefault("denoiser", "regression" if denoise else None)
    return split_keywords(given, RenderSettings, *others)


def chosen_settings(settings: RenderSettings, keywords: Mapping[str, Any]) -> RenderSettings:
    """The keywords win as the command line's flags do: AOVs add up, and a time limit alone ends a render."""
    return call("overridden_settings", _keywords=split_settings(keywords)[0], settings=settings)
