"""Races NumPy with libweft_cblas preloaded against the same NumPy without it.

docs/performance.md has the method.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

ROUNDS = 5
TURN_SECONDS = 0.1
Call = Callable[[], Any]


def workloads() -> dict[str, Call]:
    import numpy  # Here, so that only the contestants start a BLAS's threads.

    rng = numpy.random.default_rng(0)
    calls: dict[str, Call] = {}
    for size, batch, n in (("large", (), 250), ("stack", (2000,), 7)):
        a, b = rng.normal(size=(2, *batch, n, n))
        definite = a @ a.swapaxes(-1, -2) + n * numpy.eye(n)
        calls[f"matmul:{size}"] = partial(numpy.matmul, a, b)
        calls[f"gemv:{size}"] = partial(numpy.matmul, a, b[..., :1].copy())
        calls[f"solve:{size}"] = partial(numpy.linalg.solve, a, b)
        calls[f"cholesky:{size}"] = partial(numpy.linalg.cholesky, definite)
        calls[f"eigh:{size}"] = partial(numpy.linalg.eigh, definite)
        calls[f"svd:{size}"] = partial(numpy.linalg.svd, a)
        calls[f"eig:{size}"] = partial(numpy.linalg.eig, a)
    return calls


def seconds_for(call: Call) -> float:
    call()
    count, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < TURN_SECONDS:
        call()
        count += 1
    return elapsed / count


def take_turn(preloads: list[str], copies: int) -> dict[str, float]:
    """Each workload's time, as the mean over processes that run at once."""
    environment = dict(os.environ, LD_PRELOAD=" ".join(preloads))
    command = [sys.executable, __file__, "--contestant"]
    children = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(copies)]
    times = [json.loads(child.communicate()[0]) for child in children]
    return {name: statistics.mean(each[name] for each in times) for name in times[0]}


def main() -> None:
    if sys.argv[1:] == ["--contestant"]:
        print(json.dumps({name: seconds_for(call) for name, call in workloads().items()}))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libweft_cblas.so")
    parser.add_argument("beneath", nargs="*", help="libraries that both contestants preload, such as a LAPACK")
    parser.add_argument("--copies", type=int, default=1, help="processes to run at once")
    options = parser.parse_args()
    for path in (options.library, *options.beneath):
        if not os.path.isfile(path) or " " in path or ":" in path:
            parser.error(f"{path!r} is not a file that LD_PRELOAD can name")
    contestants = ([options.library, *options.beneath], options.beneath)
    rounds = [[take_turn(each, options.copies) for each in contestants] for _ in range(ROUNDS)]
    print(f"{'ms':<16}{'weft':>10}{'without':>10}{'ratio':>8}")
    ratios = []
    for name in rounds[0][0]:
        weft, without = (statistics.median(turns[who][name] for turns in rounds) for who in (0, 1))
        ratios.append(without / weft)
        print(f"{name:<16}{1e3 * weft:>10.3f}{1e3 * without:>10.3f}{ratios[-1]:>8.2f}")
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, worst {min(ratios):.2f}")


if __name__ == "__main__":
    main()
