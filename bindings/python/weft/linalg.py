"""Solvers for stacks of small matrices, with the signatures of numpy.linalg.

A matrix that a call cannot finish raises LinAlgError. With `return_info=True` the call returns
(result, info) instead, where info has a code for each matrix, and a bad matrix's results are NaN.
docs/solvers.md has the methods and their errors.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy

from ._errors import ArgumentError, LinAlgError
from ._libraries import place_of
from ._place import HOST, Place
from ._products import matmul
from ._reductions import vecdot, vector_norm
from ._shapes import broadcast
from ._types import F32, F64, FLOATING, I32, Array, Shape, promote, real_type
from ._weft import View

__all__ = [
    "EighResult",
    "LinAlgError",
    "QRResult",
    "SVDResult",
    "SlogdetResult",
    "cholesky",
    "det",
    "eigh",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "vecdot",
    "vector_norm",
]

_UPPER, _LOWER = 121, 122  # in <weft/level2.h>
_SQUARE = 4  # in <weft/elementwise.h>
_SINGULAR = "is singular or not finite"
_UNFINISHED = "is not finite, or did not converge"


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _matrices(place: Place, a: Array, must_be_square: bool = True) -> View:
    view = place.view(a)
    shape = view.shape
    if len(shape) < 2 or (must_be_square and shape[-1] != shape[-2]):
        kind = "a square matrix" if must_be_square else "a matrix"
        raise LinAlgError(f"a has shape {shape}; give {kind}, or a stack of them")
    return view if view.dtype in FLOATING else place.copied(view, F64)


def _system(place: Place, a: View, b: Array) -> tuple[View, View, Shape]:
    """a and b with one type, where a has the whole stack; and the shape of the solutions."""
    sides = place.view(b)
    if a.dtype != sides.dtype:
        dtype = promote(a.dtype, sides.dtype if sides.dtype in FLOATING else F64)
        a, sides = place.cast(a, dtype), place.cast(sides, dtype)
    left, right = a.shape, sides.shape
    if not right or right[-2 if len(right) > 1 else 0] != left[-2]:
        raise LinAlgError(
            f"a has shape {left} and b has {right}; b must be one vector of {left[-2]}, or matrices"
            f" of {left[-2]} rows. For a stack of vectors, pass b[..., None]"
        )
    if len(right) == 1:
        return a, sides, left[:-2] + left[-1:]
    batch = left[:-2]
    if batch != right[:-2]:
        batch = broadcast(batch, right[:-2])
        a = a.broadcast(batch + left[-2:])
    return a, sides, (*batch, left[-1], right[-1])


def _raise_for_first(codes: Array, fault: str) -> None:
    if codes.any():
        index = tuple(map(int, numpy.unravel_index(numpy.argmax(codes != 0), codes.shape)))
        error = LinAlgError(
            f"{f'matrix {list(index)} of the stack' if index else 'the matrix'} {fault};"
            " pass return_info=True to get a code for each matrix in place of this error"
        )
        error.index, error.info = index, int(codes[index])
        raise error


def _run(
    place: Place, a: View, fault: str, return_info: bool, call: Callable[..., None], *operands: Any
) -> View | None:
    """Runs a solver, and returns its codes if they are wanted."""
    if place.device == HOST and not return_info:
        try:
            call(*operands, None)
            return None
        except LinAlgError:  # which does not say what the matrix's code is
            pass
    info = place.new(a.shape[:-2], I32)
    call(*operands, info)
    if return_info:
        return info
    _raise_for_first(place.to_numpy(info), fault)
    return None


def _with_info(place: Place, result: Any, info: View | None) -> Any:
    return result if info is None else (result, place.result(info))


def solve(a: Array, b: Array, *, return_info: bool = False) -> Array:
    """x such that a @ x = b, as numpy.linalg.solve. b is one vector only if b.ndim is 1."""
    place = place_of(a, b)
    left, right, shape = _system(place, _matrices(place, a), b)
    x = place.new(shape, left.dtype)
    info = _run(place, left, _SINGULAR, return_info, place.space().solve, left, right, x)
    return _with_info(place, place.result(x), info)


def inv(a: Array, *, return_info: bool = False) -> Array:
    """As numpy.linalg.inv."""
    place = place_of(a)
    view = _matrices(place, a)
    out = place.new(view.shape, view.dtype)
    info = _run(place, view, _SINGULAR, return_info, place.space().inverse, view, out)
    return _with_info(place, place.result(out), info)


def det(a: Array) -> Array:
    """As numpy.linalg.det. A matrix that is not finite gives NaN."""
    place = place_of(a)
    view = _matrices(place, a)
    out = place.new(view.shape[:-2], view.dtype)
    place.space().determinant(view, out, None, None, place.new(out.shape, I32))
    return place.result(out)


def slogdet(a: Array) -> SlogdetResult:
    """As numpy.linalg.slogdet. A matrix that is not finite gives NaN."""
    place = place_of(a)
    view = _matrices(place, a)
    batch = view.shape[:-2]
    sign, logarithm = place.new(batch, view.dtype), place.new(batch, real_type(view.dtype))
    place.space().determinant(view, None, sign, logarithm, place.new(batch, I32))
    return SlogdetResult(place.result(sign), place.result(logarithm))


def cholesky(a: Array, /, *, upper: bool = False, return_info: bool = False) -> Array:
    """As numpy.linalg.cholesky. It reads only the triangle that it returns."""
    place = place_of(a)
    view = _matrices(place, a)
    out = place.new(view.shape, view.dtype)
    call, fault = place.space().cholesky_factor, "is not positive definite, or not finite"
    info = _run(place, view, fault, return_info, call, _UPPER if upper else _LOWER, view, out)
    return _with_info(place, place.result(out), info)


def qr(a: Array, mode: str = "reduced", *, return_info: bool = False) -> Any:
    """A QRResult, as numpy.linalg.qr. `mode` is "reduced", "complete", or "r" for R alone."""
    if mode not in ("reduced", "complete", "r"):
        raise ArgumentError(f"mode is {mode!r}; use 'reduced', 'complete' or 'r'")
    place = place_of(a)
    view = _matrices(place, a, must_be_square=False)
    *batch, m, n = view.shape
    k = m if mode == "complete" else min(m, n)
    q = None if mode == "r" else place.new((*batch, m, k), view.dtype)
    r = place.new((*batch, k, n), view.dtype)
    info = _run(place, view, "is not finite", return_info, place.space().qr, view, q, r)
    result = place.result(r) if q is None else QRResult(place.result(q), place.result(r))
    return _with_info(place, result, info)


def _eigh(a: Array, uplo: str, wants_vectors: bool, return_info: bool) -> Any:
    if uplo.upper() not in ("L", "U"):
        raise ArgumentError(f"UPLO is {uplo!r}; use 'L' or 'U'")
    place = place_of(a)
    view = _matrices(place, a)
    values = place.new(view.shape[:-1], real_type(view.dtype))
    vectors = place.new(view.shape, view.dtype) if wants_vectors else None
    call, triangle = place.space().eigh, _LOWER if uplo in "Ll" else _UPPER
    info = _run(place, view, _UNFINISHED, return_info, call, triangle, view, values, vectors)
    if vectors is None:
        return _with_info(place, place.result(values), info)
    return _with_info(place, EighResult(place.result(values), place.result(vectors)), info)


def eigh(a: Array, UPLO: str = "L", *, return_info: bool = False) -> Any:
    """An EighResult, as numpy.linalg.eigh."""
    return _eigh(a, UPLO, True, return_info)


def eigvalsh(a: Array, UPLO: str = "L", *, return_info: bool = False) -> Array:
    """As numpy.linalg.eigvalsh."""
    return _eigh(a, UPLO, False, return_info)


def _complete(place: Place, thin: View, square: View) -> None:
    """Fills `square` with the orthonormal columns of `thin`, and with more that span the rest."""
    space = place.space()
    space.qr(thin, square, None, place.new(thin.shape[:-2], I32))
    space.deep_copy(square.first_columns(thin.shape[-1]), thin)


@lru_cache(maxsize=256)
def _thin_shapes(shape: Shape) -> tuple[Shape, Shape, Shape]:
    *batch, m, n = shape
    k = min(m, n)
    return (*batch, m, k), (*batch, k), (*batch, k, n)


def svd(
    a: Array,
    full_matrices: bool = True,
    compute_uv: bool = True,
    hermitian: bool = False,
    *,
    return_info: bool = False,
) -> Any:
    """An SVDResult, or the values alone, as numpy.linalg.svd. `hermitian` changes nothing."""
    place = place_of(a)
    view = _matrices(place, a, must_be_square=False)
    u_shape, s_shape, vh_shape = _thin_shapes(view.shape)
    dtype, call = view.dtype, place.space().svd
    s = place.new(s_shape, real_type(dtype))
    if not compute_uv:
        info = _run(place, view, _UNFINISHED, return_info, call, view, None, s, None)
        return _with_info(place, place.result(s), info)
    u, vh = place.new(u_shape, dtype), place.new(vh_shape, dtype)
    info = _run(place, view, _UNFINISHED, return_info, call, view, u, s, vh)
    if full_matrices and u_shape != vh_shape:
        *batch, m, n = view.shape
        square = place.new((*batch, max(m, n), max(m, n)), dtype)
        _complete(place, *((u, square) if m > n else (vh.transposed(), square.transposed())))
        u, vh = (square, vh) if m > n else (u, square)
    return _with_info(place, SVDResult(place.result(u), place.result(s), place.result(vh)), info)


def svdvals(x: Array, /, *, return_info: bool = False) -> Array:
    """As numpy.linalg.svdvals."""
    return svd(x, compute_uv=False, return_info=return_info)


def _residuals(place: Place, a: View, b: View, x: View) -> View:
    """The squared norm of each column of b - a @ x. Unlike gemm, gemv ignores `precision`."""
    space, (*batch, m, n), k = place.space(), a.shape, b.shape[-1]
    rows = place.copied(b.broadcast((*batch, m, k)).transposed(), a.dtype)
    space.gemv(-1, a.reshaped((*batch, 1, m, n)), x.transposed(), 1, rows)
    norms = place.new((*batch, k), real_type(a.dtype))
    space.nrm2(rows, norms)
    space.unary(_SQUARE, norms, norms)
    return norms


def lstsq(a: Array, b: Array, rcond: float | None = None, *, return_info: bool = False) -> Any:
    """(x, residuals, rank, singular values), as numpy.linalg.lstsq, and for stacks too.

    The residuals are empty unless each matrix has more rows than columns, and full rank.
    """
    place = place_of(a, b)
    left, right, shape = _system(place, _matrices(place, a, must_be_square=False), b)
    *batch, m, n = left.shape
    space, part = place.space(), real_type(left.dtype)
    cutoff = -1.0 if rcond is None else float(rcond)
    if rcond is not None and (cutoff <= 0 or cutoff >= 1):  # LAPACK's rule, and so NumPy's
        cutoff = 2.0**-24 if part == F32 else 2.0**-53
    s = place.new((*batch, min(m, n)), part)
    info = _run(place, left, _UNFINISHED, return_info, space.svd, left, None, s, None)
    x, rank = place.new(shape, left.dtype), place.new((*batch,), I32)
    space.least_squares_truncated(cutoff, left, right, x, rank)
    ranks = place.to_numpy(rank)
    if m <= n or ((0 <= ranks) & (ranks < n)).any():
        residuals = place.new((0,), part)
    elif len(right.shape) == 1:
        residuals = _residuals(place, left, right.reshaped((m, 1)), x.reshaped((*shape, 1)))
    else:
        residuals = _residuals(place, left, right, x)
    return _with_info(place, tuple(map(place.result, (x, residuals, rank, s))), info)
