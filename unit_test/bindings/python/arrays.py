"""Seeded random arrays of any type and layout, and comparing results with NumPy's."""

import numpy as np

FLOATS = ["float32", "float64", "complex64", "complex128"]
WHOLES = ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
TYPES = ["float16", *FLOATS, *WHOLES]


def generators(count):
    for seed in range(count):
        print("seed", seed)  # pytest shows it if the test fails
        yield np.random.default_rng(seed)


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def extent(rng):
    return pick(rng, [0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 9, 17])


def batch(rng):
    return tuple(pick(rng, [0, 1, 1, 2, 2, 3, 3, 19]) for _ in range(rng.integers(3)))


def broadcastable(rng, shape):
    return tuple(1 if rng.random() < 0.2 else n for n in shape[pick(rng, [0, 0, 0, 1, 2]) :])


def values(rng, shape, dtype):
    kind = np.dtype(dtype).kind
    if kind in "biu":
        return np.asarray(
            rng.integers(-9 if kind == "i" else 0, 2 if kind == "b" else 10, shape), dtype
        )
    x = rng.uniform(-1, 1, shape)
    return np.asarray(x + 1j * rng.uniform(-1, 1, shape) if kind == "c" else x, dtype)


def scattered(rng, array):
    """The same values, with the axes in any order, reversed, spaced out, and misaligned."""
    order = rng.permutation(array.ndim)
    steps = [pick(rng, [1, 1, 1, -1, 2, -3]) for _ in order]
    shape = [array.shape[d] * abs(step) for d, step in zip(order, steps)]
    offset = pick(rng, [0, 0, 0, 1])
    room = np.zeros(int(np.prod(shape)) * array.itemsize + offset, np.uint8)[offset:]
    whole = room.view(array.dtype).reshape(shape)
    result = whole[(*(slice(None, None, step) for step in steps), ...)].transpose(np.argsort(order))
    result[...] = array
    return result


def random(rng, shape, dtype):
    return scattered(rng, values(rng, shape, dtype))


def assert_alike(got, expected, ulps=8, scale=1.0):
    """The same kind of object, type and shape; and values within ulps of their size plus `scale`."""
    assert type(got) is type(expected)
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    if got.dtype.kind in "biu":
        np.testing.assert_array_equal(got, expected)
    else:
        tolerance = ulps * float(np.finfo(got.dtype).eps)
        np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance * scale)
