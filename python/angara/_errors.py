"""What Angara raises."""


class Error(Exception):
    """Every failure. The message says what went wrong, where, and what to try."""

    __module__ = "angara"
    kind = "internal"
    """Which of the command line's failures it is: "input", "device", "output" or "internal"."""


class InputError(Error, ValueError):
    """A bad argument or a bad file."""

    __module__ = "angara"
    kind = "input"


class InputTypeError(InputError, TypeError):
    """An argument of the wrong type, or an unknown keyword."""

    __module__ = "angara"


class ChannelError(InputError, KeyError):
    """An image has no such channel."""

    __module__ = "angara"
    # KeyError would put the message in quotes.
    __str__ = Exception.__str__


class DeviceError(Error, RuntimeError):
    """There is no usable device, or it is out of memory."""

    __module__ = "angara"
    kind = "device"


class HostMemoryError(DeviceError, MemoryError):
    """The host is out of memory."""

    __module__ = "angara"


class OutputError(Error, OSError):
    """A file cannot be written."""

    __module__ = "angara"
    kind = "output"


class Cancelled(Error):
    """A progress callback or another thread cancelled the frame."""

    __module__ = "angara"
    kind = "input"


def error_of(kind: str, message: str) -> Error:
    """For a failure of the native module."""
    classes: dict[str, type[Error]] = {
        "input": InputError,
        "type": InputTypeError,
        "device": DeviceError,
        "memory": HostMemoryError,
        "output": OutputError,
    }
    return classes.get(kind, Error)(message)
