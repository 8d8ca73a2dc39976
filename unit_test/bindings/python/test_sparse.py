import pickle

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
import weft
from arrays import FLOATS, assert_alike, extent, generators, pick, random, values


def test_products_follow_scipy():
    for rng in generators(300):
        m, k, rows, columns = (extent(rng) or 1 for _ in range(4))
        is_kept = np.kron(rng.random((rows, columns)) < 0.4, np.ones((m, k), bool))
        dense = values(rng, is_kept.shape, pick(rng, FLOATS)) * is_kept
        matrix = scipy.sparse.bsr_array(dense, blocksize=(m, k))
        operator = weft.sparse.Operator(matrix.asformat(pick(rng, ["bsr", "bsr", "csr", "coo"])))
        assert (operator.shape, operator.dtype) == (matrix.shape, matrix.dtype)
        more, dtype = pick(rng, [(), (1,), (5,)]), pick(rng, [dense.dtype, *FLOATS])
        x, y = random(rng, (columns * k, *more), dtype), random(rng, (rows * m, *more), dtype)
        bound = {"ulps": 4, "scale": float(max(matrix.shape))}
        assert_alike(operator @ x, dense @ x, **bound)
        assert_alike(operator.H @ y, dense.conj().T @ y, **bound)
        assert_alike(operator.T @ y, dense.T @ y, **bound)
        out = y.astype(np.result_type(dense, y))
        expected = 2 * (dense @ x) - out
        assert_alike(operator.multiply(x, out, alpha=2, beta=-1), expected, **bound)


def test_scipys_solvers_take_the_operator():
    laplacian = scipy.sparse.diags_array([-1, 4, -1], offsets=[-1, 0, 1], shape=(60, 60), dtype=int)
    operator, b = weft.sparse.Operator(laplacian.tobsr((3, 3))), np.arange(60.0)
    for solver in (scipy.sparse.linalg.cg, scipy.sparse.linalg.bicg, scipy.sparse.linalg.gmres):
        x, status = solver(operator, b, rtol=1e-12)
        assert status == 0
        np.testing.assert_allclose(laplacian @ x, b, atol=1e-8)
    np.testing.assert_allclose(
        (operator @ operator + operator) @ b, laplacian @ (laplacian @ b + b)
    )


def test_unsorted_and_repeated_blocks_add_and_may_change_in_place():
    blocks = np.array([[[1, 2], [3, 4]], np.eye(2), 10 * np.eye(2)])
    operator = weft.sparse.Operator((blocks, [1, 0, 1], [0, 3, 3]), (4, 4))
    assert operator.multiply([1, 2, 3, 4], np.ones(4), beta=2).tolist() == [44, 69, 2, 2]
    blocks[2] = 0
    assert (pickle.loads(pickle.dumps(operator)) @ np.ones(4)).tolist() == [4, 8, 0, 0]
    assert (operator @ np.array([1, 2, 3, 4])).tolist() == [12, 27, 0, 0]


def test_scipy_may_reorder_its_own_matrix_afterwards():
    matrix = scipy.sparse.csr_array(([1.0, 2.0], [1, 0], [0, 2]), shape=(1, 2))
    operator = weft.sparse.Operator(matrix)
    matrix.sort_indices()
    assert (operator @ np.array([1.0, 0.0])).tolist() == [2]


def test_a_bad_matrix_or_vector_says_why():
    with pytest.raises(ValueError, match="do not make"):
        weft.sparse.Operator((np.ones((1, 2, 2)), [0], [0, 1]), (3, 2))
    with pytest.raises(ValueError, match="weft_sparsity_create: .*-1"):
        weft.sparse.Operator((np.ones(1), [-1], [0, 1]), (1, 1))
    with pytest.raises(ValueError, match="weft_spmv: .*7"):
        weft.sparse.Operator((np.ones(1), [7], [0, 1]), (1, 2)) @ np.ones(2)
    with pytest.raises(ValueError, match=r"x has shape \(3,\)"):
        weft.sparse.Operator((np.ones(1), [0], [0, 1]), (1, 2)) @ np.ones(3)
    with pytest.raises(TypeError, match="sparse array"):
        weft.sparse.Operator(np.eye(2))
