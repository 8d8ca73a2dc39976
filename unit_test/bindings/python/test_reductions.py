import copy
import math
import pickle

import numpy as np
import pytest
import weft
from arrays import TYPES, assert_alike, batch, broadcastable, extent, generators, pick, random


def any_axes(rng, rank):
    some = tuple(int(d) - pick(rng, [0, rank]) for d in rng.permutation(rank)[: rng.integers(3)])
    return pick(rng, [None, some, int(rng.integers(-rank, rank))])


@pytest.mark.parametrize("name", ["sum", "prod", "min", "max", "argmin", "argmax"])
def test_a_reduction_follows_numpy(name):
    is_total = name in ("sum", "prod")
    for rng in generators(500):
        types = [t for t in TYPES if is_total or not t.startswith("complex")]
        x = random(rng, (*batch(rng), extent(rng)), pick(rng, types))
        axis = any_axes(rng, x.ndim)
        keywords = {"axis": axis, "keepdims": pick(rng, [False, True])}
        if name.startswith("arg") and isinstance(axis, tuple):
            continue
        if is_total and rng.random() < 0.3:
            wide = "complex128" if x.dtype.kind == "c" else "float64"
            keywords["dtype"] = pick(rng, [x.dtype if x.dtype != bool else "int8", wide])
        try:
            with np.errstate(over="ignore", invalid="ignore"):
                expected = getattr(np, name)(x, **keywords)
        except ValueError:
            with pytest.raises(ValueError, match="no elements"):
                getattr(weft, name)(x, **keywords)
            continue
        if name == "prod" and x.dtype.kind in "iu" and expected.dtype.kind == "f" and x.size > 300:
            continue  # Whether 0 or infinity comes first depends on the order.
        count = x.size // max(expected.size, 1) if is_total else 0
        assert_alike(getattr(weft, name)(x, **keywords), expected, ulps=2 * count)
        out = random(rng, expected.shape, expected.dtype)
        assert getattr(weft, name)(x, out=out, **keywords) is out
        assert_alike(out, np.asarray(expected), ulps=2 * count)


def test_the_bits_of_a_sum_do_not_depend_on_the_layout():
    x = np.random.default_rng(0).normal(size=(70, 90, 3))
    for axis in (None, 0, (0, 1), (2, 0)):
        np.testing.assert_array_equal(weft.sum(x, axis), weft.sum(np.asfortranarray(x), axis))


def test_vecdot_and_vector_norm_follow_numpy():
    for rng in generators(400):
        stack, n = batch(rng), extent(rng)
        x, y = (random(rng, (*broadcastable(rng, stack), n), pick(rng, TYPES)) for _ in range(2))
        assert_alike(weft.vecdot(x, y), np.vecdot(x, y), ulps=n + 2, scale=9.0 * n)
        np.testing.assert_array_equal(weft.vecdot(x.T, x.T, axis=0), weft.vecdot(x, x).T)
        keywords = {"axis": pick(rng, [None, 0, -1]), "keepdims": pick(rng, [False, True])}
        norms = weft.linalg.vector_norm(x, **keywords)
        assert_alike(norms, np.linalg.vector_norm(x, **keywords), ulps=x.size)
    assert weft.linalg.vector_norm([3 * 2.0**900, 4 * 2.0**900]) == 5 * 2.0**900


def test_a_bad_axis_raises_what_numpy_raises():
    with pytest.raises(np.exceptions.AxisError):
        weft.sum(np.ones((2, 2)), axis=2)
    with pytest.raises(ValueError, match="twice"):
        weft.sum(np.ones((2, 2)), axis=(0, -2))
    with pytest.raises(TypeError):
        weft.argmax(np.ones((2, 2)), axis=(0, 1))


def test_an_exact_sum_is_fsum_however_it_is_divided_or_stored():
    for rng in generators(20):
        x = rng.normal(size=(40, 25)) * 10.0 ** rng.integers(-200, 200, (40, 25))
        expected = math.fsum(x.ravel())
        first, second = weft.ExactSum().add(x[:7].T), weft.ExactSum().add(x[7:])
        assert weft.exact_sum(x) == expected
        assert weft.ExactSum(first.words + second.words).value == expected
        assert float(pickle.loads(pickle.dumps(first)).add(second)) == expected
        assert copy.copy(first).add(second).value == expected != first.value


def test_a_bool_of_any_byte_but_zero_counts_as_one():
    mask = np.array([[0, 1, 255], [2, 0, 128]], np.uint8).view(bool)
    assert weft.sum(mask) == 4
    assert weft.sum(mask, dtype="float32") == 4
    assert weft.prod(mask[0, 1:]) == 1
    assert weft.argmax(mask[0]) == 1
    assert weft.add(mask, np.int8(1)).tolist() == [[1, 2, 2], [2, 1, 2]]
    assert weft.matmul(mask, np.ones(3)).tolist() == [2, 2]
    assert mask.view(np.uint8)[0, 2] == 255


def test_stored_words_have_the_meaning_that_they_have_in_c():
    words = np.zeros(72, ">i8")
    words[33] = 3 << 18  # units of 2^(32 * 33 - 1074)
    assert weft.ExactSum(words).value == 3
    with pytest.raises(ValueError, match="72 of int64"):
        weft.ExactSum(words.astype(float))
    with pytest.raises(TypeError, match="weft_exact_sum_add"):
        weft.exact_sum(np.ones(2, complex))
