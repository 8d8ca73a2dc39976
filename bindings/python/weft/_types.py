"""The types of elements, by the library's numbers for them, and NumPy's rules of promotion."""

import importlib
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy

from ._errors import UnsupportedError

Array: TypeAlias = Any  # of NumPy, PyTorch, JAX or CuPy, or whatever numpy.asarray takes
Shape: TypeAlias = tuple[int, ...]
Axis: TypeAlias = int | tuple[int, ...] | None

F16, BF16, F32, F64, CF32, CF64, I8, U8, I16, U16, I32, U32, I64, U64, BOOL = range(1, 16)

# Under NumPy's rule "same_kind", a type may be cast to any of its own kind or a later one.
LOGICAL, UNSIGNED, SIGNED, REAL, COMPLEX = range(5)


class Type(NamedTuple):
    name: str  # in NumPy and in PyTorch
    kind: int
    size: int


TYPES = {
    F16: Type("float16", REAL, 2),
    BF16: Type("bfloat16", REAL, 2),
    F32: Type("float32", REAL, 4),
    F64: Type("float64", REAL, 8),
    CF32: Type("complex64", COMPLEX, 8),
    CF64: Type("complex128", COMPLEX, 16),
    I8: Type("int8", SIGNED, 1),
    U8: Type("uint8", UNSIGNED, 1),
    I16: Type("int16", SIGNED, 2),
    U16: Type("uint16", UNSIGNED, 2),
    I32: Type("int32", SIGNED, 4),
    U32: Type("uint32", UNSIGNED, 4),
    I64: Type("int64", SIGNED, 8),
    U64: Type("uint64", UNSIGNED, 8),
    BOOL: Type("bool", LOGICAL, 1),
}
FLOATING = frozenset(code for code, row in TYPES.items() if row.kind >= REAL)
_BY_NAME = {row.name: code for code, row in TYPES.items()}

# A plain Python number takes the type of the arrays beside it, unless that is of an earlier kind.
NUMBERS: dict[type, int] = {bool: BOOL, int: I64, float: F64, complex: CF64}


def code_of(dtype: Any) -> int:
    """Takes a type of NumPy, PyTorch, JAX or CuPy."""
    name = str(dtype).removeprefix("torch.")
    name = name if name in _BY_NAME else numpy.dtype(dtype).name
    if name not in _BY_NAME:
        raise UnsupportedError(f"Weft has no type {name}; use one of {', '.join(_BY_NAME)}")
    return _BY_NAME[name]


@cache
def numpy_type(code: int) -> numpy.dtype[Any]:
    if code == BF16:
        importlib.import_module("ml_dtypes")  # which teaches NumPy the name
    return numpy.dtype(TYPES[code].name)


@cache
def promote(x: int, y: int) -> int:
    if x == y:
        return x
    if BF16 not in (x, y):
        return code_of(numpy.promote_types(numpy_type(x), numpy_type(y)))
    other = y if x == BF16 else x
    return BF16 if TYPES[other].size == 1 else promote(F32, other)


@cache
def promote_by_number(dtype: int, number: int) -> int:
    kind = TYPES[dtype].kind
    if max(kind, SIGNED) >= TYPES[number].kind and kind != LOGICAL:
        return dtype
    return promote(dtype, CF32) if kind == REAL else number


def real_type(dtype: int) -> int:
    return F32 if dtype == CF32 else F64 if dtype == CF64 else dtype


def check_cast(source: int, target: int) -> None:
    if TYPES[source].kind > TYPES[target].kind:
        raise UnsupportedError(
            f"cannot cast {TYPES[source].name} to {TYPES[target].name} by the rule 'same_kind'"
        )
