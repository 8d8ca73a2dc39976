"""NumPy's rules for shapes and axes."""

from functools import lru_cache
from operator import index

import numpy

from ._errors import ArgumentError
from ._types import Axis, Shape


@lru_cache(maxsize=256)
def broadcast(x: Shape, y: Shape) -> Shape:
    try:
        return numpy.broadcast_shapes(x, y)
    except ValueError:
        raise ArgumentError(f"the shapes {x} and {y} cannot be broadcast together") from None


def axes_of(axis: Axis, rank: int) -> Shape:
    """The axes that `axis` names, counted from 0 and in order. None names them all."""
    if axis is None:
        return tuple(range(rank))
    given = [index(one) for one in axis] if isinstance(axis, tuple) else [axis]
    for one in given:
        if not -rank <= one < rank:
            raise numpy.exceptions.AxisError(one, rank)
    axes = tuple(sorted({one % rank for one in given}))
    if len(axes) < len(given):
        raise ArgumentError(f"axis is {axis}, which names an axis twice")
    return axes
