import ml_dtypes
import numpy as np
import pytest
import weft
from arrays import (
    FLOATS,
    TYPES,
    assert_alike,
    batch,
    broadcastable,
    extent,
    generators,
    pick,
    random,
)


def test_shapes_strides_and_types_follow_numpy():
    for rng in generators(1500):
        stack, m, k, n = batch(rng), extent(rng), extent(rng), extent(rng)
        a = random(
            rng, pick(rng, [(k,), *[(*broadcastable(rng, stack), m, k)] * 4]), pick(rng, TYPES)
        )
        b_type = pick(rng, [a.dtype, pick(rng, TYPES)])
        b = random(rng, pick(rng, [(k,), *[(*broadcastable(rng, stack), k, n)] * 4]), b_type)
        expected = np.matmul(a, b)
        assert_alike(weft.matmul(a, b), expected, ulps=k + 2, scale=9.0 * k)
        out = random(rng, expected.shape, expected.dtype)
        assert weft.matmul(a, b, out) is out
        np.testing.assert_array_equal(out, weft.matmul(a, b))


def test_alpha_and_beta_scale_the_product_and_out():
    for rng in generators(300):
        dtype = pick(rng, [*FLOATS, "int32"])
        a, b, out = (random(rng, (2, 3, 3), dtype) for _ in range(3))
        scalars = {"f": [0, -1.5, np.float32(2)], "c": [0, 2.5, np.complex64(1 - 2j)], "i": [0, 3]}
        alpha, beta = (pick(rng, scalars[a.dtype.kind]) for _ in range(2))
        expected = alpha * (a @ b) + beta * out
        assert_alike(weft.matmul(a, b, out, alpha=alpha, beta=beta), expected, scale=10)


def test_scalars_promote_the_result_as_plain_numbers_do():
    ones = np.ones((1, 1), np.float32)
    assert_alike(weft.matmul(ones, ones, alpha=2j), 2j * ones)
    assert_alike(weft.matmul([[3]], [[1]], alpha=0.5), np.array([[1.5]]))


def test_beta_keeps_every_bit_of_a_wider_out_and_zero_ignores_it():
    ones, out = np.ones((1, 1), np.float32), np.full((1, 1), 2.0**-40)
    assert weft.matmul(ones, ones, out, beta=1)[0, 0] == 1 + 2.0**-40
    assert weft.matmul(ones, ones, np.full((1, 1), np.nan))[0, 0] == 1


def test_out_may_overlap_an_input():
    a = np.arange(18.0).reshape(2, 3, 3)
    expected = a @ a[::-1] + 2 * a
    np.testing.assert_array_equal(weft.matmul(a, a[::-1], out=a, beta=2), expected)


@pytest.mark.parametrize(
    "narrow, wide", [("int8", "int32"), ("float16", "float32"), (ml_dtypes.bfloat16, "float32")]
)
def test_narrow_operands_give_a_wide_result_on_request(narrow, wide):
    a = np.full((2, 301), 127, narrow)
    expected = np.full((2, 2), 301 * 127 * 127, wide)
    assert_alike(weft.matmul(a, a.T, dtype=wide), expected, ulps=0)
    assert_alike(weft.matmul(a, a.T, out=np.empty_like(expected)), expected, ulps=0)


def test_bfloat16_stays_bfloat16_and_promotes_as_in_ml_dtypes():
    a = np.arange(6).reshape(2, 3).astype(ml_dtypes.bfloat16)
    product = weft.matmul(a, a.T)
    assert product.dtype == a.dtype and product.tolist() == [[5, 14], [14, 50]]
    for other in TYPES:
        b = np.ones(3, other)
        assert weft.add(a, b).dtype == (a + b).dtype


def test_negative_strides_are_followed():
    assert weft.matmul(np.arange(12.0).reshape(3, 4)[:, ::-1], [1, 0, 0, 0]).tolist() == [3, 7, 11]


@pytest.mark.parametrize(
    "a, b, keywords, error, words",
    [
        ((2, 3), (2, 3), {}, ValueError, r"\(2, 3\) and \(2, 3\) cannot be multiplied"),
        ((), (2,), {}, ValueError, "cannot be multiplied"),
        ((2, 3, 3), (4, 3, 3), {}, ValueError, "cannot be broadcast"),
        ((2, 2), (2, 2), {"out": np.ones((2, 3))}, ValueError, r"out has shape \(2, 3\)"),
        ((2, 2), (2, 2), {"out": np.ones((2, 2), int)}, TypeError, "cannot cast float64 to int64"),
        ((2, 2), (2, 2), {"out": [[0, 0], [0, 0]]}, TypeError, "out is of type list"),
        ((2, 2), (2, 2), {"beta": 1}, ValueError, "no out"),
        ((2, 2), (2, 2), {"alpha": "2"}, TypeError, "must be numbers"),
        ((1,) * 9, (1, 1), {}, ValueError, "rank is 9"),
    ],
)
def test_a_bad_call_says_why(a, b, keywords, error, words):
    with pytest.raises(error, match=words):
        weft.matmul(np.ones(a), np.ones(b), **keywords)
