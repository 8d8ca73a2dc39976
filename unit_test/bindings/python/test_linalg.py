import pickle

import numpy as np
import pytest
from arrays import (
    FLOATS,
    assert_alike,
    batch,
    broadcastable,
    extent,
    generators,
    pick,
    random,
    scattered,
    values,
)
from weft import linalg


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def dominant(rng, stack, n):
    a = values(rng, (*stack, n, n), pick(rng, [*FLOATS, "int32"]))
    return scattered(rng, (a + 10 * n * np.eye(n)).astype(a.dtype))


def any_matrices(rng):
    return random(rng, (*batch(rng), extent(rng), extent(rng)), pick(rng, FLOATS))


def assert_orthonormal_columns(q):
    identity = np.broadcast_to(
        np.eye(q.shape[-1], dtype=q.dtype), (*q.shape[:-2], *q.shape[-1:] * 2)
    )
    assert_alike(adjoint(q) @ q, identity, ulps=8 * q.shape[-2])


def layouts(arrays):
    return [(x.dtype, x.shape) for x in arrays]


def test_solve_follows_numpy():
    for rng in generators(500):
        stack, n = batch(rng), extent(rng)
        a = dominant(rng, broadcastable(rng, stack), n)
        shape = pick(rng, [(n,), *[(*broadcastable(rng, stack), n, extent(rng))] * 2])
        b = random(rng, shape, pick(rng, [a.dtype, *FLOATS, "int8"]))
        assert_alike(linalg.solve(a, b), np.linalg.solve(a, b), ulps=4 * n)


def test_inverses_determinants_and_cholesky_follow_numpy():
    for rng in generators(300):
        n = extent(rng)
        a, upper = dominant(rng, batch(rng), n), pick(rng, [False, True])
        assert_alike(linalg.inv(a), np.linalg.inv(a), ulps=4 * n)
        assert_alike(
            linalg.cholesky(a, upper=upper), np.linalg.cholesky(a, upper=upper), ulps=4 * n
        )
        for got, expected in zip(linalg.slogdet(a), np.linalg.slogdet(a), strict=True):
            assert_alike(got, expected, ulps=8 * n)
        small = a / (10 * n or 1)
        assert_alike(linalg.det(small), np.linalg.det(small), ulps=8 * n)


def test_eigh_reads_one_triangle_and_follows_numpy():
    for rng in generators(300):
        n, uplo = extent(rng), pick(rng, "LUlu")
        a = random(rng, (*batch(rng), n, n), pick(rng, FLOATS))
        got, expected = linalg.eigh(a, uplo), np.linalg.eigh(a, uplo)
        assert got._fields == expected._fields and layouts(got) == layouts(expected)
        assert_alike(got.eigenvalues, expected.eigenvalues, ulps=8 * n, scale=n)
        np.testing.assert_array_equal(linalg.eigvalsh(a, uplo), got.eigenvalues)
        assert_orthonormal_columns(got.eigenvectors)
        rebuilt = [(v * w[..., None, :]) @ adjoint(v) for w, v in (got, expected)]
        assert_alike(*rebuilt, ulps=8 * n, scale=n)


def test_qr_has_numpys_shapes_in_each_mode():
    for rng in generators(300):
        a, mode = any_matrices(rng), pick(rng, ["reduced", "complete"])
        got, expected = linalg.qr(a, mode), np.linalg.qr(a, mode)
        assert got._fields == expected._fields and layouts(got) == layouts(expected)
        assert_orthonormal_columns(got.Q)
        assert_alike(got.Q @ got.R, a, ulps=8 * max(a.shape[-2:]))
        np.testing.assert_array_equal(np.triu(got.R), got.R)
        np.testing.assert_array_equal(linalg.qr(a, "r"), linalg.qr(a).R)


def test_svd_is_full_unless_asked_to_be_thin():
    for rng in generators(300):
        a, keywords = any_matrices(rng), pick(rng, [{}, {"full_matrices": False}])
        got, expected = linalg.svd(a, **keywords), np.linalg.svd(a, **keywords)
        side, k = max(a.shape[-2:]), min(a.shape[-2:])
        assert got._fields == expected._fields and layouts(got) == layouts(expected)
        assert_alike(got.S, expected.S, ulps=8 * side, scale=side)
        assert_alike(linalg.svdvals(a), expected.S, ulps=8 * side, scale=side)
        assert_orthonormal_columns(got.U)
        assert_orthonormal_columns(adjoint(got.Vh))
        assert_alike((got.U[..., :k] * got.S[..., None, :]) @ got.Vh[..., :k, :], a, ulps=8 * side)


def test_lstsq_follows_numpy_for_each_matrix_of_a_stack():
    for rng in generators(300):
        m, n, dtype = extent(rng) or 1, extent(rng) or 1, pick(rng, ["float64", "complex128"])
        a, rcond = random(rng, (2, m, n), dtype), pick(rng, [None, None, 0.3])
        b = random(rng, pick(rng, [(m,), (m, 3)]), pick(rng, ["float64", dtype]))
        stacked = linalg.lstsq(a, b, rcond)
        for i in range(2):
            got, expected = linalg.lstsq(a[i], b, rcond), np.linalg.lstsq(a[i], b, rcond)
            condition = expected[3][0] / expected[3][expected[2] - 1]
            for ours, theirs, all_of in zip(got, expected, stacked, strict=True):
                assert_alike(ours, theirs, ulps=8 * max(m, n) * condition**2)
                if all_of.size:
                    np.testing.assert_array_equal(all_of[i], ours)


@pytest.mark.parametrize("rcond", [None, -1, 0, 1e-30, 1e-3, 1, 5])
def test_lstsq_reads_rcond_as_numpy_does(rcond):
    a = np.diag([1, 0.5, 1e-4, 5e-16, 1e-20])
    assert linalg.lstsq(a, np.ones(5), rcond)[2] == np.linalg.lstsq(a, np.ones(5), rcond)[2]


def test_a_failed_matrix_is_named_or_coded():
    a = np.tile(np.eye(3), (2, 4, 1, 1))
    a[1, 2, 2, 2] = a[1, 3, 0, 0] = 0
    for call in (linalg.inv, linalg.cholesky, lambda a, **kept: linalg.solve(a, np.eye(3), **kept)):
        with pytest.raises(np.linalg.LinAlgError, match=r"matrix \[1, 2\] of the stack") as caught:
            call(a)
        error = pickle.loads(pickle.dumps(caught.value))
        assert (error.index, error.info) == ((1, 2), 3)
        result, info = call(a, return_info=True)
        assert info.dtype == np.int32 and info.tolist() == [[0, 0, 0, 0], [0, 0, 3, 1]]
        np.testing.assert_array_equal(result[info == 0], a[info == 0])
        assert np.isnan(result[info != 0][:, -1]).all()


def test_a_nan_is_a_failure_except_in_a_determinant():
    a = np.array([[1, 0], [np.nan, 1]])
    for call in (linalg.eigh, linalg.eigvalsh, linalg.svd, linalg.qr, linalg.inv):
        with pytest.raises(linalg.LinAlgError, match="the matrix .*not finite"):
            call(a)
        assert call(a, return_info=True)[1] != 0
    with pytest.raises(linalg.LinAlgError):
        linalg.lstsq(a, [1, 1])
    assert np.isnan([linalg.det(a), *linalg.slogdet(a)]).all()
    assert linalg.slogdet(np.ones((2, 2))) == (0, -np.inf)


def test_bad_operands_raise_what_numpy_raises():
    for a in (np.ones(3), np.ones((2, 3))):
        with pytest.raises(np.linalg.LinAlgError, match="square"):
            linalg.inv(a)
    with pytest.raises(ValueError, match=r"b\[\.\.\., None\]"):
        linalg.solve(np.ones((5, 3, 3)), np.ones((5, 3)))
    with pytest.raises(TypeError, match="weft_inverse: a is f16"):
        linalg.inv(np.eye(2, dtype=np.float16))
    with pytest.raises(ValueError, match="'raw'"):
        linalg.qr(np.eye(2), "raw")
    with pytest.raises(ValueError, match="UPLO"):
        linalg.eigh(np.eye(2), "")
