import numpy as np
import pytest
import weft
from arrays import TYPES, assert_alike, batch, broadcastable, extent, generators, pick, random

UFUNCS = [name for name in weft.__all__ if isinstance(getattr(np, name, None), np.ufunc)]


def operand(rng, shape):
    if rng.random() < 0.2:
        return pick(rng, [True, 2, 0.3, 1.5 - 0.5j, np.float32(0.5), [[0.25]]])
    return random(rng, broadcastable(rng, shape), pick(rng, TYPES))


@pytest.mark.filterwarnings("ignore:.*in reciprocal")  # of an integer zero, which NumPy computes
@pytest.mark.parametrize("name", [name for name in UFUNCS if not getattr(np, name).signature])
def test_a_function_follows_numpy(name):
    ours, theirs = getattr(weft, name), getattr(np, name)
    for rng in generators(150):
        shape = (*batch(rng), extent(rng))
        operands = [operand(rng, shape) for _ in range(theirs.nin)]
        is_complex = any(map(np.iscomplexobj, operands))
        try:
            with np.errstate(all="ignore"):
                expected = theirs(*operands)
        except (TypeError, ValueError) as error:
            with pytest.raises(TypeError if isinstance(error, TypeError) else ValueError):
                ours(*operands)
            continue
        if is_complex and name in ("minimum", "maximum"):
            with pytest.raises(TypeError):
                ours(*operands)
            continue
        got = ours(*operands)
        if is_complex:  # Weft follows C at a pole, and NumPy does not.
            got, expected = (np.where(np.isfinite(expected), x, 0) for x in (got, expected))
        size = np.abs(np.nan_to_num(expected, posinf=0, neginf=0).astype(complex)).max(initial=0)
        assert_alike(
            got, expected, ulps=64 if name == "power" else 8, scale=size * is_complex + 1e-3
        )


def test_clip_and_angle_follow_numpy():
    for rng in generators(200):
        x = random(rng, (4, 3), pick(rng, ["float32", "float64", "int16", "uint8"]))
        low, high = (
            pick(rng, [None, 1, -70000, -0.5, x[0]]),
            pick(rng, [None, 5, 70000, 0.5, x[:, :1]]),
        )
        assert_alike(weft.clip(x, low, high), np.clip(x, low, high), ulps=0)
        assert_alike(weft.clip(x, min=low, max=high), np.clip(x, low, high), ulps=0)
        z, deg = random(rng, (5,), pick(rng, TYPES)), pick(rng, [False, True])
        assert_alike(weft.angle(z, deg), np.angle(z, deg))


def test_the_functions_that_numpy_lacks():
    z, small = np.array([1 + 2j, 3 - 1j]), np.array([100, -100], np.int8)
    assert_alike(weft.multiply_conj(z, z[::-1]), z * z[::-1].conj())
    assert_alike(weft.rsqrt(np.array([4.0, 0.25])), np.array([0.5, 2]))
    assert_alike(weft.polar(np.abs(z), np.angle(z)), z)
    assert weft.add_saturating(small, small).tolist() == [127, -128]
    assert weft.subtract_saturating(small, 50).tolist() == [50, -128]


def test_out_may_be_an_input_overlap_one_be_larger_or_have_another_type():
    for function in ("add", "maximum"):
        for dtype in ("float64", "int64"):
            ours, theirs = np.arange(9, 0, -1, dtype=dtype), np.arange(9, 0, -1, dtype=dtype)
            for module, x in ((weft, ours), (np, theirs)):
                call = getattr(module, function)
                call(x, 3, out=x)
                call(x[:-1], x[0], out=x[1:])
                call(x[:3], 1, out=x.reshape(3, 3))
            np.testing.assert_array_equal(ours, theirs)
    assert weft.sqrt([4.0], out=np.zeros(1, np.complex64)).tolist() == [2]
    assert weft.add([200], [100], out=np.zeros(1, np.int8)).tolist() == [44]
    with pytest.raises(ValueError, match="out has shape"):
        weft.sqrt(np.ones((2, 2)), out=np.ones(2))
