"""A sum with no rounding error."""

from typing import Any, Self

import numpy

from ._errors import ArgumentError
from ._libraries import place_of
from ._settings import host_space
from ._types import I64, Array
from ._weft import from_buffer

_WORDS = 72  # in <weft/exact_sum.h>


class ExactSum:
    """A sum of real floating-point numbers, whose value does not depend on their order.

    Only one thread may use a sum at a time.
    """

    def __init__(self, words: Array = None) -> None:
        """Starts from zero, or from a copy of another sum's words."""
        given = numpy.zeros(_WORDS, numpy.int64) if words is None else numpy.asarray(words)
        if given.shape != (_WORDS,) or given.dtype.name != "int64":
            raise ArgumentError(
                f"words has shape {given.shape} and type {given.dtype}; a sum has {_WORDS} of int64"
            )
        self._words = numpy.array(given, numpy.int64)
        self._view = from_buffer(self._words, I64)

    @property
    def words(self) -> numpy.ndarray[Any, Any]:
        """The words of C's weft_exact_sum, to store, or to add in place with an MPI_Allreduce."""
        return self._words

    @property
    def value(self) -> float:
        """The sum, rounded once."""
        return host_space().exact_sum_value(self._view)

    def add(self, terms: Array) -> Self:
        """Adds every element of an array, or another ExactSum."""
        if isinstance(terms, ExactSum):
            host_space().exact_sum_merge_into(terms._view, self._view)
        else:
            place = place_of(terms)
            place.space().exact_sum_add(place.view(terms), self._view)
        return self

    def __float__(self) -> float:
        return self.value

    def __reduce__(self) -> tuple[type[Self], tuple[list[int]]]:
        return type(self), (self._words.tolist(),)


def exact_sum(terms: Array) -> float:
    """The sum of every element of a real floating-point array, rounded once, as by math.fsum."""
    return ExactSum().add(terms).value
