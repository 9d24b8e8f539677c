"""Angara, a path tracer for every OpenCL device in a machine.

    scene = angara.Scene.load("chair.glb")
    image = angara.Renderer().render(scene, size=(640, 480), samples=64, aovs=["depth"])
    image.rgba, image["Z"]  # numpy arrays
    image.save("chair.png")

Failures raise `angara.Error`, and messages go to the logger "angara".
"""

from . import _records
from ._arranger import Arranger
from ._batch import check_distinct_files, merge_checkpoints, render_batch
from ._bitmap import Bitmap
from ._commands import average_renders, compare_image_files, denoised, inspect, measure_latency, pack, run_benchmark
from ._dataset import find_sky_maps, read_categories, render_dataset, render_datasets
from ._devices import check_device, chosen_devices, clear_kernel_cache, list_devices, list_kernel_cache, survey_devices
from ._errors import (
    Cancelled,
    ChannelError,
    DeviceError,
    Error,
    HostMemoryError,
    InputError,
    InputTypeError,
    OutputError,
)
from ._graph import evaluate, node
from ._grid import Grid
from ._ies_profile import IesProfile
from ._image import Image, check_image_path
from ._material import Material, list_map_kinds, list_material_inputs
from ._mesh import Mesh
from ._native import call as _call
from ._picker import Picker
from ._polygons import Polygons
from ._records import *  # noqa: F403
from ._renderer import Renderer
from ._scene import Scene
from ._session import DisplayImage, Session
from ._source import SceneSource, find_models
from ._stream import Frame, FrameStream
from ._transform import Transform
from ._types import Box, MaterialId, ObjectId, Window

__version__: str = _call("version")

__all__ = [
    "Arranger",
    "Bitmap",
    "Box",
    "Cancelled",
    "ChannelError",
    "DeviceError",
    "DisplayImage",
    "Error",
    "Frame",
    "FrameStream",
    "Grid",
    "HostMemoryError",
    "IesProfile",
    "Image",
    "InputError",
    "InputTypeError",
    "Material",
    "MaterialId",
    "Mesh",
    "ObjectId",
    "OutputError",
    "Picker",
    "Polygons",
    "Renderer",
    "Scene",
    "SceneSource",
    "Session",
    "Transform",
    "Window",
    "average_renders",
    "check_device",
    "check_distinct_files",
    "check_image_path",
    "chosen_devices",
    "clear_kernel_cache",
    "compare_image_files",
    "denoised",
    "evaluate",
    "find_models",
    "find_sky_maps",
    "inspect",
    "list_devices",
    "list_kernel_cache",
    "list_map_kinds",
    "list_material_inputs",
    "measure_latency",
    "merge_checkpoints",
    "node",
    "pack",
    "read_categories",
    "render_batch",
    "render_dataset",
    "render_datasets",
    "run_benchmark",
    "survey_devices",
]
__all__ += _records.__all__
