"""An exception for each of the library's statuses."""

import numpy


class Error(Exception):
    """What every error from the library is an instance of."""


class ArgumentError(Error, ValueError):
    """Shapes that do not match, or another wrong argument."""


class ConfigError(Error, ValueError):
    """A setting or a WEFT_ variable cannot be read."""


class UnsupportedError(Error, TypeError):
    """A type, a setting or a device that this build or machine does not have."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation failed."""


class DeviceError(Error, RuntimeError):
    """A GPU, its driver or a running kernel reported a fault."""


class LinAlgError(Error, numpy.linalg.LinAlgError):
    """A solver was given the wrong shape, or met a matrix that it cannot finish.

    `index` is then the first such matrix's place in the stack, and `info` is its code.
    """

    index: tuple[int, ...] | None = None
    info: int | None = None


def for_status(status: int) -> type[Error]:
    return (
        Error,
        ArgumentError,
        ConfigError,
        UnsupportedError,
        OutOfMemoryError,
        DeviceError,
        LinAlgError,
    )[status]
