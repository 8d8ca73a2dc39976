"""Elementwise functions, with NumPy's names. docs/elementwise.md has their errors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import filterfalse
from typing import Any, Protocol, TypeAlias

import numpy

from ._libraries import place_of
from ._place import MINIMUM
from ._shapes import broadcast
from ._types import (
    BF16,
    BOOL,
    CF32,
    F16,
    F32,
    F64,
    FLOATING,
    I64,
    NUMBERS,
    U8,
    Array,
    Shape,
    numpy_type,
    promote,
    promote_by_number,
    real_type,
)
from ._weft import Space, View

# An array's type and shape; or a plain number's type, and None.
_Form: TypeAlias = tuple[int, Shape | None]


def _common(forms: Sequence[_Form]) -> int:
    arrays = [dtype for dtype, shape in forms if shape is not None]
    numbers = [dtype for dtype, shape in forms if shape is None]
    if not arrays:
        return reduce(promote, numbers)
    return reduce(promote_by_number, numbers, reduce(promote, arrays))


def _least_float(forms: Sequence[_Form]) -> int:
    common = _common(forms)
    if common in FLOATING:
        return common
    return reduce(promote, [common if shape is None else dtype for dtype, shape in forms], F16)


def _double_if_whole(forms: Sequence[_Form]) -> int:
    common = _common(forms)
    return common if common in FLOATING else F64


def _bytes_if_logical(forms: Sequence[_Form]) -> int:
    common = _common(forms)
    return U8 if common == BOOL else common


def _same(dtype: int) -> int:
    return dtype


@dataclass(eq=False)
class _Operation:
    code: int  # in <weft/elementwise.h>
    operand_type: Callable[[Sequence[_Form]], int] = _least_float
    result_type: Callable[[int], int] = _same  # given the operands'
    on_integers: numpy.ufunc | None = None  # stands in for the library


_CALLS: tuple[Callable[..., None], ...] = (Space.unary, Space.binary, Space.ternary)


@lru_cache(maxsize=256)
def _plan(operation: _Operation, *forms: _Form) -> tuple[int, int, Shape]:
    """The operands' type, and the result's type and shape."""
    dtype, shapes = operation.operand_type(forms), [shape or () for _, shape in forms]
    return dtype, operation.result_type(dtype), reduce(broadcast, shapes)


def _apply(operation: _Operation, out: Array, *arrays: Array) -> Array:
    place = place_of(out, *arrays)
    views: list[Any] = []
    forms: list[_Form] = []
    for array in arrays:
        number = NUMBERS.get(type(array))
        views.append(x := array if number else place.view(array))
        forms.append((number, None) if number else (x.dtype, x.shape))
    dtype, result_type, shape = _plan(operation, *forms)
    for i, x in enumerate(views):
        if type(x) is not View:
            x = views[i] = place.view(numpy.asarray(x, numpy_type(F64 if dtype == BF16 else dtype)))
        if x.dtype != dtype:
            views[i] = place.copied(x, dtype)
    given = None if out is None else place.output(out)
    shape = shape if given is None else broadcast(shape, given.shape)
    if dtype not in FLOATING and operation.on_integers is not None:
        whole = operation.on_integers(*map(place.to_numpy, views))
        return place.deliver_from_numpy(numpy.broadcast_to(whole, shape), given, out)
    others = () if given is None else filterfalse(given.is_same, views)
    target = place.target(given, shape, result_type, *others)
    _CALLS[len(views) - 1](place.space(), operation.code, *views, target)
    return place.deliver(target, given, out)


class Unary(Protocol):
    def __call__(self, x: Array, /, out: Array = None) -> Array: ...


class Binary(Protocol):
    def __call__(self, x: Array, y: Array, /, out: Array = None) -> Array: ...


def _named(function: Any, name: str, meaning: str | None) -> None:
    function.__name__ = function.__qualname__ = name
    function.__doc__ = meaning or f"As numpy.{name}."


def _unary(name: str, operation: _Operation, meaning: str | None = None) -> Unary:
    def function(x: Array, /, out: Array = None) -> Array:
        return _apply(operation, out, x)

    _named(function, name, meaning)
    return function


def _binary(name: str, operation: _Operation, meaning: str | None = None) -> Binary:
    def function(x: Array, y: Array, /, out: Array = None) -> Array:
        return _apply(operation, out, x, y)

    _named(function, name, meaning)
    return function


def _arithmetic(code: int, on_integers: numpy.ufunc) -> _Operation:
    return _Operation(code, _common, _same, on_integers)


reciprocal = _unary("reciprocal", _arithmetic(1, numpy.reciprocal))
negative = _unary("negative", _arithmetic(2, numpy.negative))
conjugate = _unary("conjugate", _arithmetic(3, numpy.conjugate))
square = _unary("square", _arithmetic(4, numpy.square))
absolute = _unary("absolute", _Operation(5, _common, real_type, numpy.absolute))
sqrt = _unary("sqrt", _Operation(9))
rsqrt = _unary("rsqrt", _Operation(10), "1 / sqrt(x).")
exp = _unary("exp", _Operation(11))
log = _unary("log", _Operation(12))
sin = _unary("sin", _Operation(13))
cos = _unary("cos", _Operation(14))
tan = _unary("tan", _Operation(15))
sinh = _unary("sinh", _Operation(16))
cosh = _unary("cosh", _Operation(17))
tanh = _unary("tanh", _Operation(18))
arcsin = _unary("arcsin", _Operation(19))
arccos = _unary("arccos", _Operation(20))
arctan = _unary("arctan", _Operation(21))
arcsinh = _unary("arcsinh", _Operation(22))
arccosh = _unary("arccosh", _Operation(23))
arctanh = _unary("arctanh", _Operation(24))

add = _binary("add", _arithmetic(101, numpy.add))
subtract = _binary("subtract", _arithmetic(102, numpy.subtract))
multiply = _binary("multiply", _arithmetic(103, numpy.multiply))
multiply_conj = _binary("multiply_conj", _arithmetic(104, numpy.multiply), "x * conj(y).")
divide = _binary("divide", _Operation(105, _double_if_whole))
power = _binary("power", _arithmetic(106, numpy.power))
polar = _binary(
    "polar",
    _Operation(107, lambda xs: promote(_common(xs), F32), lambda dtype: promote(dtype, CF32)),
    "x * exp(1j * y), for real x and y.",
)
arctan2 = _binary("arctan2", _Operation(108))
minimum = _binary("minimum", _Operation(MINIMUM, _common))
maximum = _binary("maximum", _Operation(110, _common))
add_saturating = _binary(
    "add_saturating",
    _Operation(111, _bytes_if_logical),
    "x + y, limited to an 8- or 16-bit integer's range.",
)
subtract_saturating = _binary(
    "subtract_saturating",
    _Operation(112, _bytes_if_logical),
    "x - y, limited to an 8- or 16-bit integer's range.",
)
_ANGLE = _Operation(6, lambda xs: _least_float([*xs, (I64, None)]), real_type)  # as arctan2(0, x)
_CLIP = _Operation(201, _common)


def angle(z: Array, deg: bool = False) -> Array:
    """As numpy.angle."""
    radians = _apply(_ANGLE, None, z)
    return multiply(radians, 180 / numpy.pi) if deg else radians


def _within_type(a: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """A plain integer past the range of a's integers limits nothing, so the range's end serves."""
    dtype = place_of(a).view(a).dtype
    if dtype in FLOATING or dtype == BOOL:
        return low, high
    ends = numpy.iinfo(numpy_type(dtype))
    return (
        ends.min if type(low) is int and low < ends.min else low,
        ends.max if type(high) is int and high > ends.max else high,
    )


def clip(
    a: Array,
    a_min: Array = None,
    a_max: Array = None,
    out: Array = None,
    *,
    min: Array = None,
    max: Array = None,
) -> Array:
    """As numpy.clip."""
    if (a_min is not None and min is not None) or (a_max is not None and max is not None):
        raise ValueError("give each limit of weft.clip once")
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    if int in (type(low), type(high)):
        low, high = _within_type(a, low, high)
    if high is None:
        return maximum(a, a if low is None else low, out)
    return minimum(a, high, out) if low is None else _apply(_CLIP, out, a, low, high)
