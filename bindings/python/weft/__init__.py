"""Quick products, solvers and reductions for stacks of small matrices, with NumPy's signatures.

The functions take the arrays of NumPy, PyTorch, JAX and CuPy, and return the same kind.
weft.linalg has the solvers. weft.sparse, which needs SciPy, has block-sparse products.
"""

import importlib
from types import ModuleType

from . import linalg
from ._elementwise import (
    absolute,
    add,
    add_saturating,
    angle,
    arccos,
    arccosh,
    arcsin,
    arcsinh,
    arctan,
    arctan2,
    arctanh,
    clip,
    conjugate,
    cos,
    cosh,
    divide,
    exp,
    log,
    maximum,
    minimum,
    multiply,
    multiply_conj,
    negative,
    polar,
    power,
    reciprocal,
    rsqrt,
    sin,
    sinh,
    sqrt,
    square,
    subtract,
    subtract_saturating,
    tan,
    tanh,
)
from ._errors import (
    ArgumentError,
    ConfigError,
    DeviceError,
    Error,
    LinAlgError,
    OutOfMemoryError,
    UnsupportedError,
)
from ._exact_sum import ExactSum, exact_sum
from ._products import matmul
from ._reductions import argmax, argmin, max, min, prod, sum, vecdot
from ._settings import current_settings, settings
from ._weft import version as _version

__version__ = _version
abs, conj = absolute, conjugate

__all__ = [
    "ArgumentError",
    "ConfigError",
    "DeviceError",
    "Error",
    "ExactSum",
    "LinAlgError",
    "OutOfMemoryError",
    "UnsupportedError",
    "abs",
    "absolute",
    "add",
    "add_saturating",
    "angle",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "argmax",
    "argmin",
    "clip",
    "conj",
    "conjugate",
    "cos",
    "cosh",
    "current_settings",
    "divide",
    "exact_sum",
    "exp",
    "linalg",
    "log",
    "matmul",
    "max",
    "maximum",
    "min",
    "minimum",
    "multiply",
    "multiply_conj",
    "negative",
    "polar",
    "power",
    "prod",
    "reciprocal",
    "rsqrt",
    "settings",
    "sin",
    "sinh",
    "sqrt",
    "square",
    "subtract",
    "subtract_saturating",
    "sum",
    "tan",
    "tanh",
    "vecdot",
]


def __getattr__(name: str) -> ModuleType:
    if name == "sparse":
        return importlib.import_module(".sparse", __name__)
    raise AttributeError(f"module 'weft' has no attribute {name!r}")
