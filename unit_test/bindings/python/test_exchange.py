"""What arrays come in by: the buffer protocol, and DLPack from a producer that sets every field."""

import array
import ctypes
import gc
import sys
import weakref

import numpy as np
import pytest
import weft
from weft._libraries import Result
from weft._weft import Space

INT64S = ctypes.POINTER(ctypes.c_int64)


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", INT64S),
        ("strides", INT64S),
        ("byte_offset", ctypes.c_uint64),
    )


class Versioned(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context_and_deleter", ctypes.c_void_p * 2),
        ("flags", ctypes.c_uint64),
        ("tensor", Tensor),
    )


class Producer:
    """A 2 x 2 matrix of float64 in the numbers 0 to 4, with null strides."""

    def __init__(self, version=(1, 0), flags=0, **changes):
        self.numbers, shape = np.arange(5.0), (ctypes.c_int64 * 2)(2, 2)
        fields = {"device": (1, 0), "ndim": 2, "code": 2, "bits": 64, "lanes": 1, "shape": shape}
        tensor = Tensor(data=self.numbers.ctypes.data, **fields | changes)
        self.managed = Versioned(version=version, flags=flags, tensor=tensor)

    def __dlpack__(self, **_):
        new = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
        return new(("PyCapsule_New", ctypes.pythonapi))(
            ctypes.addressof(self.managed), b"dltensor_versioned", None
        )


class Legacy:
    def __init__(self, numbers):
        self.numbers = numbers

    def __dlpack__(self, stream=None):
        return self.numbers.__dlpack__()

    def __dlpack_device__(self):
        return 1, 0


def test_null_strides_are_dense_and_a_byte_offset_counts():
    assert np.from_dlpack(Producer(byte_offset=8)).tolist() == [[1, 2], [3, 4]]
    assert weft.matmul(Producer(byte_offset=8), np.eye(2)).tolist() == [[1, 2], [3, 4]]
    out = Producer(version=(1, 99), byte_offset=8)
    assert weft.matmul(np.eye(2), np.eye(2), out) is out
    assert out.numbers.tolist() == [0, 1, 0, 0, 1]


def test_a_legacy_capsule_is_accepted():
    a = np.arange(4.0).reshape(2, 2).T
    assert weft.matmul(Legacy(a), a.__dlpack__()).tolist() == (a @ a).tolist()


def test_an_out_that_a_write_would_not_reach_is_refused_but_may_be_an_input():
    frozen, fields = np.eye(2), np.zeros((2, 2), "f8,i1")
    frozen.flags.writeable = False
    fields["f0"] = np.eye(2)
    for out, words in (
        (frozen, "read-only"),
        (Producer(flags=1), "read-only"),
        (Producer(flags=2), "copied by its library"),
        (np.eye(2, dtype=">f8"), "swapped bytes"),
        (fields["f0"], "no whole elements"),
    ):
        before = weft.matmul(out, np.eye(2))
        assert before[0, 1] in (0, 1) and before[1, 1] in (1, 3)
        with pytest.raises(ValueError, match=words):
            weft.matmul(np.ones((2, 2)), np.ones((2, 2)), out)
        np.testing.assert_array_equal(weft.matmul(out, np.eye(2)), before)


@pytest.mark.parametrize(
    "operand, error, words",
    [
        (Producer(version=(2, 0)), BufferError, "DLPack 2"),
        (Producer(lanes=4), TypeError, "4 lanes"),
        (Producer(code=10, bits=8), TypeError, "code 10"),
        (Producer(device=(10, 0)), TypeError, "device type 10"),
        (Producer(device=(2, 1)), ValueError, "another on GPU 1"),
        (np.ones(2, np.longdouble), TypeError, "no type float128"),
        (np.ones(2, "datetime64[s]"), TypeError, "no type datetime64"),
        (None, TypeError, "no type object"),
        ("12", TypeError, "no type str"),
        (np.ma.array([1.0, 2.0], mask=[0, 1]), TypeError, "mask"),
    ],
)
def test_an_operand_that_weft_cannot_read_says_why(operand, error, words):
    with pytest.raises(error, match=words):
        weft.sum(operand)


def test_any_buffer_is_an_input_or_out():
    for buffer in (array.array("f", [1, 2]), (ctypes.c_double * 2)(1, 2), bytearray([1, 2])):
        assert weft.sum(buffer) == 3
        assert list(weft.add(buffer, buffer, out=buffer)) == [2, 4]


def test_an_array_goes_in_without_a_copy():
    huge = np.broadcast_to(np.ones((2, 2)), (2**50, 2, 2))
    assert weft.matmul(huge, np.ones((2, 0))).shape == (2**50, 2, 0)


def test_calls_keep_no_array_even_if_they_fail():
    a = np.zeros((2, 2))
    references, gone = sys.getrefcount(a), weakref.ref(weft.matmul(a, a))
    for operand in (a, Legacy(a)):
        weft.sum(operand, axis=0)
        with pytest.raises(weft.LinAlgError):
            weft.linalg.inv(operand)
    del operand
    gc.collect()
    assert sys.getrefcount(a) == references and gone() is None


def test_a_result_that_weft_allocated_outlives_its_view():
    result = Result(Space("").allocate((300, 400), 4))
    result.__dlpack__(), result.__dlpack__(max_version=(1, 0))  # and are never taken
    first, second = np.from_dlpack(result), np.from_dlpack(result)
    first[7, 9] = 5
    del result, first
    assert (second.dtype, second.shape, second.sum()) == (np.float64, (300, 400), 5)
