"""Arrays of any type and stride, checked and made ready for the native module."""

from typing import Any

import numpy as np
import numpy.typing as npt

from ._errors import InputError, InputTypeError

Array = npt.NDArray[Any]


def as_array(name: str, value: Any) -> Array:
    """Takes what numpy does, and whatever offers DLPack."""
    try:
        only_dlpack = hasattr(value, "__dlpack__") and not hasattr(value, "__array__")
        return np.from_dlpack(value) if only_dlpack else np.asarray(value)
    except (TypeError, ValueError, RuntimeError, BufferError) as error:
        raise InputTypeError(f"{name} cannot be read as an array: {error}") from error


def numbers(name: str, value: Any, kinds: str = "iuf") -> Array:
    """`kinds` are the letters of `numpy.dtype.kind` that it may have."""
    array = as_array(name, value)
    if array.dtype.kind not in kinds and array.size > 0:
        wanted = "numbers" if "f" in kinds else "integers"
        found = f"one of {array.dtype}" if array.ndim else type(value).__name__
        raise InputTypeError(f"{name} must be an array of {wanted}, not {found}")
    return array


def refuse_shape(name: str, array: Array, wanted: str) -> InputError:
    return InputError(f"{name} has the shape {array.shape}; it must be {wanted}")


def require(name: str, array: Array, is_good: Array, wanted: str) -> None:
    """Raises an error that shows the first value which is not good."""
    if not is_good.all():
        place = np.unravel_index(np.argmin(is_good), is_good.shape)
        raise InputError(f"{name}[{', '.join(map(str, place))}] is {array[place]}; it must be {wanted}")


def finite_floats(name: str, array: Array) -> npt.NDArray[np.float32]:
    with np.errstate(over="ignore", invalid="ignore"):
        floats = array.astype(np.float32, copy=False)
    require(name, array, np.isfinite(floats), "finite as a float32")
    return floats


def memory(array: Array, dtype: npt.DTypeLike) -> memoryview:
    """The values side by side. Nothing is copied where they already lie so."""
    return np.require(array, dtype, ["C", "A"]).reshape(-1).view(np.uint8).data
