"""Races the installed package against NumPy, and against PyTorch if that is installed.

docs/performance.md has the method.
"""

import argparse
import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy
import weft
from turns import Turns, add_output_option, save

OPERATIONS = ("matmul", "solve", "inv", "cholesky", "eigh", "svd")
Call = Callable[[], Any]


def seconds_for(call: Call, least_seconds: float) -> float:
    time.sleep(least_seconds)  # The last contestant's threads spin for a while.
    call()
    count, start = 0, time.perf_counter()
    for repeats in (2**power for power in range(64)):
        for _ in range(repeats):
            call()
        count, elapsed = count + repeats, time.perf_counter() - start
        if elapsed >= least_seconds:
            break
    return elapsed / count


def contestants(
    libraries: dict[str, ModuleType], operation: str, dtype: str, shape: tuple[int, ...]
) -> dict[str, Call]:
    """Each library's call on the same operands, with its result checked against NumPy's."""
    rng = numpy.random.default_rng(0)
    a, b = rng.uniform(-1, 1, (2, *shape)).astype(dtype)
    if operation not in ("matmul", "svd"):
        a = a @ a.swapaxes(-1, -2) + numpy.eye(shape[-1], dtype=dtype)
    operands = {"matmul": (a, b), "solve": (a, b[..., :1].copy())}.get(operation, (a,))
    calls: dict[str, Call] = {}
    for name, library in libraries.items():
        function = getattr(library if operation == "matmul" else library.linalg, operation)
        calls[name] = partial(
            function, *map(getattr(library, "from_numpy", numpy.asarray), operands)
        )
        got, expected = calls[name](), calls["numpy"]()
        part = {"eigh": 0, "svd": 1}.get(operation, ...)  # Vectors may differ in their signs.
        numpy.testing.assert_allclose(got[part], expected[part], atol=1000 * numpy.finfo(dtype).eps)
    return calls


def race(calls: dict[str, Call], rounds: int, seconds: float) -> dict[str, list[float]]:
    turns = [[seconds_for(call, seconds) for call in calls.values()] for _ in range(rounds)]
    return {name: [turn[i] for turn in turns] for i, name in enumerate(calls)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000, help="matrices in a stack")
    parser.add_argument("--sides", type=int, nargs="+", default=range(3, 9))
    parser.add_argument("--types", nargs="+", default=["float32", "float64"])
    parser.add_argument("--operations", nargs="+", choices=OPERATIONS, default=OPERATIONS)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.02, help="the least for one timing")
    add_output_option(parser)
    options = parser.parse_args()
    turns: Turns = {}
    libraries: dict[str, ModuleType] = {"numpy": numpy, "weft": weft}
    if importlib.util.find_spec("torch"):
        libraries["torch"] = importlib.import_module("torch")
    print(*(f"{name} {library.__version__}" for name, library in libraries.items()), sep=", ")

    print(f"\nWeft's speed over each peer's, on {options.count} matrices of side", *options.sides)
    every: dict[str, list[float]] = {name: [] for name in libraries if name != "weft"}
    for operation in options.operations:
        for dtype in options.types:
            ratios: dict[str, list[float]] = {peer: [] for peer in every}
            for side in options.sides:
                calls = contestants(libraries, operation, dtype, (options.count, side, side))
                times = race(calls, options.rounds, options.seconds)
                turns[f"{operation}:{dtype}:{side}"] = times
                for peer, row in ratios.items():
                    row.append(statistics.median(numpy.divide(times[peer], times["weft"])))
            for peer, row in ratios.items():
                every[peer] += row
                print(f"{operation:9}{dtype:9}{peer:6}", *(f"{x:6.1f}" for x in row), flush=True)
    for peer, row in every.items():
        print(f"{peer}: geometric mean {statistics.geometric_mean(row):.1f}, worst {min(row):.2f}")
    save(turns, options.benchmark_out)

    print("\nMicroseconds for one float64 matrix of 1 x 1, which is all overhead")
    for operation in options.operations:
        calls = contestants(libraries, operation, "float64", (1, 1))
        times = race(calls, options.rounds, options.seconds)
        print(
            f"{operation:9}",
            *(f"{who} {1e6 * statistics.median(times[who]):5.2f}" for who in times),
        )


if __name__ == "__main__":
    main()
