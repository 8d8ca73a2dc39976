"""Block-sparse products, as a LinearOperator of SciPy's."""

from functools import cached_property
from typing import Any

import numpy
from scipy.sparse.linalg import LinearOperator

from ._errors import ArgumentError
from ._libraries import place_of
from ._place import HOST
from ._products import as_number, product_target, product_types
from ._settings import device_space, host_space
from ._types import F64, FLOATING, I64, Array, check_cast, numpy_type
from ._weft import Space, View, from_buffer

__all__ = ["Operator"]


def _indices(array: Array) -> View:
    place = place_of(array)
    view = place.view(array)
    if 0 not in view.shape:  # An empty list is an array of floats.
        check_cast(view.dtype, I64)
    return from_buffer(place.to_numpy(view).astype(numpy.int64, copy=False), I64)


class Operator(LinearOperator):  # type: ignore[misc]
    """A sparse matrix of dense blocks, which multiplies vectors with the arithmetic of matmul.

    Operator(matrix) takes a sparse array or matrix of SciPy's or CuPy's, as BSR if it has that
    format and otherwise as CSR. It copies the values, since SciPy may later reorder them in place.

    Operator((blocks, indices, indptr), shape) takes the three arrays of BSR or CSR, from any
    library. It uses `blocks` where they lie, so their values may change between products.
    """

    def __init__(self, matrix: Any, shape: tuple[int, int] | None = None) -> None:
        if not isinstance(matrix, tuple):
            if not hasattr(matrix, "tocsr"):
                raise TypeError(f"give a sparse array or its three arrays, not {type(matrix)}")
            rows = matrix if matrix.format == "bsr" else matrix.tocsr()
            if shape is not None and tuple(shape) != rows.shape:
                raise ArgumentError(f"shape is {shape}, and the matrix has shape {rows.shape}")
            dtype = rows.dtype if rows.dtype.kind in "fc" else numpy.float64
            matrix, shape = (rows.data.astype(dtype), rows.indices, rows.indptr), rows.shape
        if shape is None or len(shape) != 2:
            raise ArgumentError(f"shape is {shape}; give the numbers of rows and columns")
        self.blocks, indices, indptr = matrix
        place = place_of(self.blocks)
        blocks, starts = self._as_blocks(place.view(self.blocks)), _indices(indptr)
        _, m, k = self._blocks_shape = blocks.shape
        if starts.shape != (shape[0] // m + 1,) or shape[0] % m or shape[1] % k:
            raise ArgumentError(
                f"shape is {shape}, which blocks of {m} x {k} and an indptr of shape"
                f" {starts.shape} do not make"
            )
        self._device = place.device
        columns = _indices(indices)
        self._pattern = columns.owner, starts.owner
        self._sparsity = self._space().sparsity(starts, columns)
        super().__init__(numpy_type(blocks.dtype if blocks.dtype in FLOATING else F64), shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ((self.blocks, *self._pattern), self.shape)

    @staticmethod
    def _as_blocks(view: View) -> View:
        if len(view.shape) not in (1, 3) or 0 in view.shape[1:]:
            raise ArgumentError(f"blocks has shape {view.shape}; give (count,) or (count, m, k)")
        return view if len(view.shape) == 3 else view.reshaped((*view.shape, 1, 1))

    def _space(self) -> Space:
        """A sparsity may outlive a library's stream, so it belongs to a stream of Weft's."""
        return host_space() if self._device == HOST else device_space(self._device)

    @cached_property
    def _transposed_sparsity(self) -> object:
        columns = self.shape[1] // self._blocks_shape[2]
        return self._space().transposed_sparsity(self._sparsity, columns)

    def multiply(
        self,
        x: Array,
        out: Array = None,
        *,
        alpha: complex = 1,
        beta: complex = 0,
        adjoint: bool = False,
    ) -> Array:
        """alpha * (self @ x) + beta * out, where x is a vector or has one in each column.

        With `adjoint`, the matrix is its conjugate transpose.
        """
        place = place_of(self.blocks, x, out)
        blocks, vectors = self._as_blocks(place.view(self.blocks)), place.view(x)
        rows, columns = reversed(self.shape) if adjoint else self.shape
        if blocks.shape != self._blocks_shape:
            raise ArgumentError(f"blocks has shape {blocks.shape}, and had {self._blocks_shape}")
        if vectors.shape[:1] != (columns,) or len(vectors.shape) > 2:
            raise ArgumentError(f"x has shape {vectors.shape}; give ({columns},) or ({columns}, n)")
        given = None if out is None else place.output(out)
        alpha, beta = as_number(alpha), as_number(beta)
        a_type, b_type, c_type = product_types(blocks.dtype, vectors.dtype, given, alpha, beta)
        if c_type == a_type and c_type not in FLOATING:
            a_type = b_type = c_type = F64
        blocks, vectors = place.cast(blocks, a_type), place.cast(vectors, b_type)
        shape = (rows, *vectors.shape[1:])
        y = product_target(place, given, shape, c_type, beta, blocks, vectors)
        sparsity = self._transposed_sparsity if adjoint else self._sparsity
        blocks = blocks.transposed().conjugated() if adjoint else blocks
        place.space().spmv(sparsity, alpha, blocks, vectors, beta, y)
        return place.deliver(y, given, out)

    def __matmul__(self, other: Any) -> Any:
        is_array = hasattr(other, "__dlpack__") and len(getattr(other, "shape", ())) in (1, 2)
        return self.multiply(other) if is_array else super().__matmul__(other)

    def _matvec(self, x: Array) -> Array:
        return self.multiply(x)

    def _rmatvec(self, x: Array) -> Array:
        return self.multiply(x, adjoint=True)

    _matmat, _rmatmat = _matvec, _rmatvec
