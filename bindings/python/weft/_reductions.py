"""Reductions along axes. Each takes its elements in the fixed order of docs/blas.md."""

import math
from functools import lru_cache
from operator import index
from typing import Any

import numpy

from ._errors import ArgumentError, UnsupportedError
from ._libraries import place_of
from ._place import Place
from ._shapes import axes_of, broadcast
from ._types import (
    BOOL,
    F64,
    FLOATING,
    I64,
    TYPES,
    U64,
    UNSIGNED,
    Array,
    Axis,
    Shape,
    code_of,
    promote,
    real_type,
)
from ._weft import View

_SUM, _PRODUCT, _MIN, _MAX, _ARGMIN, _ARGMAX = range(301, 307)  # in <weft/level1.h>


@lru_cache(maxsize=256)
def _plan(shape: Shape, axis: Axis, keepdims: bool) -> tuple[Shape, Shape, Shape]:
    """An order with the reduced axes last, the shape with those joined, and the result's shape."""
    axes = axes_of(axis, len(shape))
    others = [d for d in range(len(shape)) if d not in axes]
    kept = tuple(shape[d] for d in others)
    result = tuple(1 if d in axes else n for d, n in enumerate(shape)) if keepdims else kept
    return (*others, *axes), (*kept, math.prod(shape[d] for d in axes)), result


def _as_vectors(place: Place, view: View, axis: Axis, keepdims: bool) -> tuple[View, Shape]:
    """A vector for each element of the result, and the result's shape."""
    axis = axis if axis is None or isinstance(axis, tuple) else index(axis)
    order, vectors, shape = _plan(view.shape, axis, keepdims)
    ordered = view.permuted(order)
    try:
        return ordered.reshaped(vectors), shape
    except ArgumentError:  # No one stride steps through those axes.
        return place.copied(ordered, view.dtype).reshaped(vectors), shape


def _total(op: int, a: Array, axis: Axis, dtype: Any, out: Array, keepdims: bool) -> Array:
    place = place_of(a, out)
    x = place.view(a)
    given = None if out is None else place.output(out)
    widest = U64 if TYPES[x.dtype].kind == UNSIGNED else I64
    total_type = x.dtype if x.dtype in FLOATING else widest
    if dtype is not None:
        total_type = code_of(dtype)
    elif given is not None and given.dtype in FLOATING:
        total_type = promote(total_type, given.dtype)
    if total_type == BOOL:
        raise UnsupportedError("dtype is bool; use weft.max or weft.min")
    widens = x.dtype not in FLOATING and total_type == widest
    x = place.as_numbers(x) if widens else place.cast(x, total_type)
    x, shape = _as_vectors(place, x, axis, keepdims)
    target = place.target(given, shape, total_type, x)
    totals = target.reshaped(x.shape[:-1])
    place.space().reduce(op, x, totals.retyped(U64) if x.dtype == BOOL else totals)
    return place.deliver(target, given, out)


def _extreme(op: int, a: Array, axis: Axis, out: Array, keepdims: bool) -> Array:
    place = place_of(a, out)
    x, shape = _as_vectors(place, place.as_numbers(place.view(a)), axis, keepdims)
    if x.shape[-1] == 0:
        raise ArgumentError("an axis with no elements has no least or greatest")
    given = None if out is None else place.output(out)
    target = place.target(given, shape, I64 if op in (_ARGMIN, _ARGMAX) else x.dtype, x)
    place.space().reduce(op, x, target.reshaped(x.shape[:-1]))
    return place.deliver(target, given, out)


def sum(
    a: Array, axis: Axis = None, dtype: Any = None, out: Array = None, keepdims: bool = False
) -> Array:
    """As numpy.sum."""
    return _total(_SUM, a, axis, dtype, out, keepdims)


def prod(
    a: Array, axis: Axis = None, dtype: Any = None, out: Array = None, keepdims: bool = False
) -> Array:
    """As numpy.prod."""
    return _total(_PRODUCT, a, axis, dtype, out, keepdims)


def min(a: Array, axis: Axis = None, out: Array = None, keepdims: bool = False) -> Array:
    """As numpy.min."""
    return _extreme(_MIN, a, axis, out, keepdims)


def max(a: Array, axis: Axis = None, out: Array = None, keepdims: bool = False) -> Array:
    """As numpy.max."""
    return _extreme(_MAX, a, axis, out, keepdims)


def argmin(
    a: Array, axis: int | None = None, out: Array = None, *, keepdims: bool = False
) -> Array:
    """As numpy.argmin."""
    return _extreme(_ARGMIN, a, None if axis is None else index(axis), out, keepdims)


def argmax(
    a: Array, axis: int | None = None, out: Array = None, *, keepdims: bool = False
) -> Array:
    """As numpy.argmax."""
    return _extreme(_ARGMAX, a, None if axis is None else index(axis), out, keepdims)


def vecdot(x1: Array, x2: Array, /, out: Array = None, *, axis: int = -1) -> Array:
    """The sums of conj(x1) * x2 along an axis, as numpy.vecdot."""
    place = place_of(x1, x2, out)
    x, y = (_as_vectors(place, place.view(v), index(axis), False)[0] for v in (x1, x2))
    if x.shape[-1] != y.shape[-1]:
        raise ArgumentError(f"the vectors have {x.shape[-1]} and {y.shape[-1]} elements")
    given = None if out is None else place.output(out)
    dtype = promote(x.dtype, y.dtype)
    x, y = place.cast(x, dtype), place.cast(y, dtype)
    if dtype not in FLOATING:
        sums = numpy.einsum("...i,...i", place.to_numpy(x), place.to_numpy(y))
        return place.deliver_from_numpy(sums, given, out)
    target = place.target(given, broadcast(x.shape[:-1], y.shape[:-1]), dtype, x, y)
    place.space().dotc(x, y, target)
    return place.deliver(target, given, out)


def vector_norm(x: Array, /, *, axis: Axis = None, keepdims: bool = False, ord: int = 2) -> Array:
    """The Euclidean norm, as numpy.linalg.vector_norm. It overflows only if the true norm does."""
    if ord != 2:
        raise UnsupportedError(f"ord is {ord}, and Weft has only the Euclidean norm")
    place = place_of(x)
    view = place.view(x)
    view = view if view.dtype in FLOATING else place.cast(view, F64)
    vectors, shape = _as_vectors(place, view, axis, keepdims)
    norms = place.new(shape, real_type(view.dtype))
    place.space().nrm2(vectors, norms.reshaped(vectors.shape[:-1]))
    return place.result(norms)
