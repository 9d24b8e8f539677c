"""The machine's devices, and their cache of compiled kernels."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._native import run
from ._records import CacheContents, ClearedKernels, DeviceCheck, DeviceDescription, DeviceSurvey
from ._workers import Devices, renderer_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import DeviceKeywords


def survey_devices() -> DeviceSurvey:
    """The devices, and why a GPU that the machine seems to have is missing."""
    return run("survey_devices")


def list_devices() -> list[DeviceDescription]:
    """GPUs come first."""
    return survey_devices().devices


def chosen_devices(devices: Devices = "auto") -> list[DeviceDescription]:
    """Those that a renderer would use."""
    return run("chosen_devices", _options=renderer_options({"devices": devices}))


def check_device(device: DeviceDescription | int, **options: Unpack[DeviceKeywords]) -> DeviceCheck:
    """Renders a few known answers, to show a driver that computes wrongly."""
    index = device.index if isinstance(device, DeviceDescription) else device
    return run("check_device", device=index, _options=renderer_options(options))


def list_kernel_cache(**options: Unpack[DeviceKeywords]) -> CacheContents:
    """The keywords are those of `RendererOptions`."""
    return run("list_kernel_cache", _options=renderer_options(options))


def clear_kernel_cache(**options: Unpack[DeviceKeywords]) -> ClearedKernels:
    """Removes the cache's own files and nothing else."""
    return run("clear_kernel_cache", _options=renderer_options(options))
