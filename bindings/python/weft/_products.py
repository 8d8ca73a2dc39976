"""Matrix products, and the scalars and types that sparse ones share with them."""

from functools import lru_cache
from typing import Any

import numpy

from ._errors import ArgumentError
from ._libraries import place_of
from ._place import Place
from ._shapes import broadcast
from ._types import (
    BF16,
    F16,
    F32,
    FLOATING,
    I8,
    I32,
    NUMBERS,
    U8,
    Array,
    Shape,
    check_cast,
    code_of,
    promote,
    promote_by_number,
)
from ._weft import View

# The types of A, B and C where C's is the wider.
_WIDENING = {(F16, F16, F32), (BF16, BF16, F32)} | {(a, b, I32) for a in (I8, U8) for b in (I8, U8)}
_REALS = {int, float}


def as_number(scalar: Any) -> complex:
    """A scalar of any library, as a plain Python number."""
    if type(scalar) not in NUMBERS and hasattr(scalar, "item"):
        place_of(scalar).view(scalar)  # which refuses a tensor that needs a gradient
        scalar = scalar.item()
    if type(scalar) not in NUMBERS:
        raise TypeError(f"alpha and beta must be numbers, and one is {scalar!r}")
    return scalar  # type: ignore[no-any-return]


def product_types(
    a: int, b: int, given: View | None, alpha: complex, beta: complex, dtype: Any = None
) -> tuple[int, int, int]:
    """The types of A, B and C that a product is computed with."""
    c = promote(a, b)
    if beta != 0 and given is None:
        raise ArgumentError(f"beta is {beta}, but there is no out for it to multiply")
    if dtype is not None:
        check_cast(c, code_of(dtype))
        c = code_of(dtype)
    elif given is not None and (beta != 0 or (a, b, given.dtype) in _WIDENING):
        c = promote(c, given.dtype)
    for scalar in (alpha, beta):
        if not isinstance(scalar, int):
            c = promote_by_number(c, NUMBERS[type(scalar)])
    return (a, b, c) if (a, b, c) in _WIDENING else (c, c, c)


def product_target(
    place: Place, given: View | None, shape: Shape, dtype: int, beta: complex, *inputs: View
) -> View:
    target = place.target(given, shape, dtype, *inputs)
    if given is not None and target is not given and beta != 0:
        place.copy(target, given)
    return target


@lru_cache(maxsize=256)
def _shapes(a: Shape, b: Shape) -> tuple[Shape, Shape]:
    """The shape of the result, and that shape with an extent of 1 for each operand's missing one."""
    if not a or not b or a[-1] != b[-2 if len(b) > 1 else 0]:
        raise ArgumentError(f"weft.matmul: the shapes {a} and {b} cannot be multiplied")
    batch, rows, columns = broadcast(a[:-2], b[:-2]), a[-2:-1], b[-1:] if len(b) > 1 else ()
    return batch + rows + columns, batch + (rows or (1,)) + (columns or (1,))


def matmul(
    a: Array,
    b: Array,
    /,
    out: Array = None,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    dtype: Any = None,
) -> Array:
    """alpha * (a @ b) + beta * out, as numpy.matmul. If beta is 0, out is not read.

    With a `dtype` or `out` of float32, 16-bit operands give a float32 result; with int32, 8-bit
    integers give an int32 result. Neither is converted first.
    """
    place = place_of(a, b, out)
    x, y = place.view(a), place.view(b)
    given = None if out is None else place.output(out)
    shape, as_matrices = _shapes(x.shape, y.shape)
    c_type = x.dtype
    is_one_type = c_type == y.dtype and (beta == 0 if given is None else c_type == given.dtype)
    if not (
        is_one_type and c_type in FLOATING and dtype is None and {type(alpha), type(beta)} <= _REALS
    ):
        alpha, beta = as_number(alpha), as_number(beta)
        a_type, b_type, c_type = product_types(x.dtype, y.dtype, given, alpha, beta, dtype)
        x, y = place.cast(x, a_type), place.cast(y, b_type)
        if c_type == a_type and c_type not in FLOATING:
            product = numpy.matmul(place.to_numpy(x), place.to_numpy(y))
            product = product if alpha == 1 else alpha * product
            if given is not None and beta != 0:
                product = product + beta * place.to_numpy(given)
            return place.deliver_from_numpy(product, given, out)
    c = target = (
        place.new(shape, c_type)
        if given is None
        else product_target(place, given, shape, c_type, beta, x, y)
    )
    if shape != as_matrices:
        x = x.reshaped((1, *x.shape)) if len(x.shape) == 1 else x
        y = y.reshaped((*y.shape, 1)) if len(y.shape) == 1 else y
        c = target.reshaped(as_matrices)
    place.space().gemm(alpha, x, y, beta, c)
    return place.deliver(target, given, out)
