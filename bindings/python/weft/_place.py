"""Where a call runs: whose arrays it takes and makes, and on which device and stream."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy

from ._errors import ArgumentError, UnsupportedError
from ._settings import host_space
from ._types import BF16, BOOL, FLOATING, TYPES, Array, Shape, check_cast, code_of, numpy_type
from ._weft import Space, View, from_buffer, from_capsule

HOST = -1
MINIMUM = 109  # in <weft/elementwise.h>
_CODES = {numpy_type(code): code for code in TYPES if code != BF16}


def from_dlpack(array: Array, **stream: int) -> View:
    try:
        capsule = array.__dlpack__(max_version=(1, 3), **stream)
    except TypeError:  # The library is older than DLPack 1.
        capsule = array.__dlpack__(**stream)
    return from_capsule(capsule, array)


def _from_numpy(array: numpy.ndarray[Any, Any]) -> View:
    dtype = code_of(array.dtype)
    if array.dtype.isnative:
        with suppress(BufferError):  # A field of a record may have strides of no whole elements.
            return from_buffer(array, dtype)
    return from_buffer(numpy.array(array, numpy_type(dtype)), dtype)


def _lends(array: Array) -> bool:
    return hasattr(array, "__dlpack__") or type(array).__name__ == "PyCapsule"


def _from_anything(array: Array) -> View:
    if isinstance(array, numpy.ndarray):
        if isinstance(array, numpy.ma.MaskedArray):
            raise UnsupportedError("Weft would ignore a masked array's mask; pass its filled()")
        return _from_numpy(array)
    if not _lends(array):
        return _from_numpy(numpy.asarray(array))
    return from_dlpack(array) if hasattr(array, "__dlpack__") else from_capsule(array, array)


def device_name(device: int) -> str:
    return "the CPU" if device == HOST else f"GPU {device}"


class Place:
    """NumPy's arrays on the CPU. Another library's Place overrides the first five methods."""

    device = HOST
    space: Callable[[], Space] = staticmethod(host_space)

    def view(self, array: Array) -> View:
        if type(array) is numpy.ndarray and self.device == HOST:
            try:
                return from_buffer(array, _CODES[array.dtype])
            except (BufferError, KeyError):
                pass
        view = _from_anything(array)
        if view.device == self.device:
            return view
        if view.device == HOST and not view.shape:
            return self.copied(view, view.dtype)
        raise ArgumentError(
            f"one array is on {device_name(self.device)}, and another on {device_name(view.device)}"
        )

    def new(self, shape: Shape, dtype: int) -> View:
        return from_buffer(numpy.empty(shape, numpy_type(dtype)), dtype)

    def result(self, view: View) -> Array:
        """The array of a View from `new`, once the calls that write it are queued."""
        return view.owner if view.shape else view.owner[()]

    def check_output(self, out: Array) -> None:
        """Refuses an array that a View of it would not change."""
        if isinstance(out, numpy.ndarray) or _lends(out):
            return
        try:
            is_writable = not memoryview(out).readonly
        except TypeError:
            is_writable = False
        if not is_writable:
            raise UnsupportedError(f"out is of type {type(out).__name__}; give a writable array")

    def note_written(self, out: Array) -> None:
        """Runs once the calls that write `out` are queued."""

    def output(self, out: Array) -> View:
        if type(out) is not numpy.ndarray or self.device != HOST:
            self.check_output(out)
        view = self.view(out)
        if view.refusal:
            raise ArgumentError(f"out {view.refusal}")
        if view.owner is not out and isinstance(out, numpy.ndarray):
            raise ArgumentError("out has swapped bytes, or strides that are no whole elements")
        return view

    def as_numbers(self, view: View) -> View:
        """A bool may be any byte, as Pillow's 255 is, and counts as 1 unless it is 0."""
        if view.dtype != BOOL:
            return view
        ones = self.copied(view, BOOL)
        self.space().binary(MINIMUM, ones, self.view(numpy.array(True)), ones)
        return ones

    def copy(self, target: View, source: View) -> None:
        if target.dtype != BOOL:
            source = self.as_numbers(source)
        are_whole = target.dtype not in FLOATING and source.dtype not in FLOATING
        if are_whole and TYPES[target.dtype].size <= TYPES[source.dtype].size:
            source = source.retyped(target.dtype)  # It wraps, as in NumPy.
        self.space().deep_copy(target, source)

    def copied(self, view: View, dtype: int) -> View:
        target = self.new(view.shape, dtype)
        self.copy(target, view)
        return target

    def cast(self, view: View, dtype: int) -> View:
        return view if view.dtype == dtype else self.copied(view, dtype)

    def to_numpy(self, view: View) -> numpy.ndarray[Any, Any]:
        array = numpy.empty(view.shape, numpy_type(view.dtype))
        self.space().deep_copy(from_buffer(array, view.dtype), view)
        return array

    def target(self, given: View | None, shape: Shape, dtype: int, *inputs: View) -> View:
        """Where a call can put its result: in `given` unless an input or the type prevents that."""
        if given is not None:
            if given.shape != shape:
                raise ArgumentError(f"out has shape {given.shape}, and the result has {shape}")
            if given.dtype == dtype and not any(map(given.may_overlap, inputs)):
                return given
            check_cast(dtype, given.dtype)
        return self.new(shape, dtype)

    def deliver(self, target: View, given: View | None, out: Array) -> Array:
        """What the call returns, once the work on a View from `target` is queued."""
        if given is None:
            return self.result(target)
        if target is not given:
            self.copy(given, target)
        self.note_written(out)
        return out

    def deliver_from_numpy(self, array: Array, given: View | None, out: Array) -> Array:
        """The same for integer arithmetic, which the library lacks, and NumPy has done."""
        view = _from_numpy(numpy.asarray(array))
        target = self.target(given, view.shape, view.dtype)
        self.copy(target, view)
        return self.deliver(target, given, out)


NUMPY = Place()
