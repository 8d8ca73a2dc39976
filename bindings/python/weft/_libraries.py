"""The Places of PyTorch, CuPy and the other libraries, and choosing one by a call's arrays.

No library is imported here: a program that has one's arrays has imported it already.
"""

import sys
from typing import Any, NamedTuple

import numpy

from ._errors import ArgumentError, UnsupportedError
from ._place import HOST, NUMPY, Place, device_name, from_dlpack
from ._settings import Stream, device_space
from ._types import NUMBERS, TYPES, Array, Shape, numpy_type
from ._weft import Space, View, from_capsule

# DLPack's numbers for kinds of device, and for CUDA's two default streams.
_CPU, _CUDA, _MANAGED = 1, 2, 13
_LEGACY_STREAM, _PER_THREAD_STREAM = 1, 2
_AT_HOME_ANYWHERE = {numpy.ndarray, type(None), *NUMBERS}


class _Foreign(Place):
    """A library other than NumPy. Such a Place serves one call."""

    def __init__(self, library: Any, device: int) -> None:
        self.library, self.device = library, device

    def run_on(self, space: Space) -> None:
        self.space = lambda: space

    def check_output(self, out: Array) -> None:
        if self.device != HOST and _origin_of(out) is None:
            raise ArgumentError(f"out is on the CPU, and the call on GPU {self.device}")
        super().check_output(out)

    def result(self, view: View) -> Array:
        return view.owner


class _Torch(_Foreign):
    """Calls join the device's current stream, so a tensor needs no waiting for."""

    def __init__(self, library: Any, device: int) -> None:
        super().__init__(library, device)
        self.where = "cpu" if device == HOST else f"cuda:{device}"
        if device != HOST:
            with library.cuda.device(device):
                self.run_on(device_space(device, Stream(library.cuda.current_stream().cuda_stream)))

    def _borrow(self, tensor: Array) -> View:
        return from_capsule(self.library.utils.dlpack.to_dlpack(tensor), tensor)

    def view(self, array: Array) -> View:
        if not isinstance(array, self.library.Tensor):
            return super().view(array)
        has_tangent = self.library.autograd.forward_ad.unpack_dual(array).tangent is not None
        if has_tangent or (array.requires_grad and self.library.is_grad_enabled()):
            raise ArgumentError("a tensor requires a gradient, which Weft would lose; detach it")
        if array.layout != self.library.strided:
            raise UnsupportedError(f"a tensor has the layout {array.layout}; make it dense")
        # DLPack gives a tensor's stored elements, without these two marks.
        if array.is_neg():
            return self.view(array.resolve_neg())
        return self._borrow(array.conj()).conjugated() if array.is_conj() else self._borrow(array)

    def new(self, shape: Shape, dtype: int) -> View:
        own_type = getattr(self.library, TYPES[dtype].name)
        return self._borrow(self.library.empty(shape, dtype=own_type, device=self.where))

    def check_output(self, out: Array) -> None:
        if isinstance(out, self.library.Tensor) and out.is_neg():
            raise ArgumentError("out is a negated view of another tensor")
        super().check_output(out)

    def note_written(self, out: Array) -> None:
        if isinstance(out, self.library.Tensor):  # Autograd may have saved its old values.
            self.library.autograd.graph.increment_version(out)


class _CuPy(_Foreign):
    """Calls join the device's current stream. No space can be on the per-thread default stream, so
    in its place a call uses a stream of Weft's, and waits for it."""

    def __init__(self, library: Any, device: int) -> None:
        super().__init__(library, device)
        with library.cuda.Device(device):
            current = library.cuda.get_current_stream()
            self.waits = current.ptr == _PER_THREAD_STREAM
            self.run_on(device_space(device, None if self.waits else Stream(current.ptr, current)))
        self.held: list[View] = []

    def view(self, array: Array) -> View:
        if not isinstance(array, self.library.ndarray):
            return super().view(array)
        with array.device:
            self.held.append(from_dlpack(array, stream=self.space().stream or _LEGACY_STREAM))
        return self.held[-1]

    def new(self, shape: Shape, dtype: int) -> View:
        with self.library.cuda.Device(self.device):
            return self.view(self.library.empty(shape, numpy_type(dtype)))

    def note_written(self, out: Array) -> None:
        if self.waits:
            self.space().fence()

    def result(self, view: View) -> Array:
        self.note_written(view.owner)
        return view.owner


class Result:
    """A finished array that Weft allocated. Give it to any library's `from_dlpack`."""

    def __init__(self, view: View) -> None:
        self._view = view

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_CPU, 0) if self._view.device == HOST else (_CUDA, self._view.device)

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or (dl_device is not None and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError("a result of Weft's can be lent only where it lies")
        return self._view.to_capsule(max_version is not None and max_version[0] >= 1)


class _Other(_Foreign):
    """JAX, or any other library with DLPack. Weft allocates the results, and hands them over. On a
    GPU the library orders each input before a stream of Weft's, and the call waits for that."""

    def __init__(self, library: Any, device: int) -> None:
        super().__init__(library, device)
        if device != HOST:
            self.run_on(device_space(device))
        self.held: list[View] = []

    def view(self, array: Array) -> View:
        if self.device == HOST or _origin_of(array) is None:
            return super().view(array)
        self.held.append(from_dlpack(array, stream=self.space().stream))
        return self.held[-1]

    def new(self, shape: Shape, dtype: int) -> View:
        return self.space().allocate(shape, dtype)

    def check_output(self, out: Array) -> None:
        if isinstance(out, getattr(sys.modules.get("jax"), "Array", ())):
            raise ArgumentError("out is a JAX array, which cannot be changed")
        super().check_output(out)

    def note_written(self, out: Array) -> None:
        self.space().fence()

    def result(self, view: View) -> Array:
        self.space().fence()
        return Result(view) if self.library is None else self.library.from_dlpack(Result(view))


class _Origin(NamedTuple):
    kind: type[_Foreign]
    library: Any
    device: int

    def __str__(self) -> str:
        name = getattr(self.library, "__name__", "another library")
        return f"{name} on {device_name(self.device)}"


def _origin_of(array: Array) -> _Origin | None:
    """None if the array can join any library's on the CPU."""
    if isinstance(array, numpy.ndarray) or not hasattr(array, "__dlpack_device__"):
        return None
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and isinstance(array, torch.Tensor):
        if not array.is_cpu and not array.is_cuda:
            raise UnsupportedError(f"a tensor is on {array.device}; use the CPU or CUDA")
        return _Origin(_Torch, torch, array.get_device())
    if cupy and isinstance(array, cupy.ndarray):
        return _Origin(_CuPy, cupy, array.device.id)
    kind, device = array.__dlpack_device__()
    is_on_gpu = kind in (_CUDA, _MANAGED)
    namespace = array.__array_namespace__() if hasattr(array, "__array_namespace__") else None
    if namespace is None and not is_on_gpu:
        return None
    return _Origin(_Other, namespace, device if is_on_gpu else HOST)


def place_of(*arrays: Array) -> Place:
    """An operand that is left out may be None."""
    found = None
    for array in arrays:
        if type(array) in _AT_HOME_ANYWHERE:
            continue
        origin = _origin_of(array)
        if found and origin and origin != found:
            raise ArgumentError(f"one array is from {found}, and another from {origin}")
        found = found or origin
    return found.kind(found.library, found.device) if found else NUMPY
