"""Races NumPy with libweft_cblas preloaded against the same NumPy without it.

docs/performance.md has the method.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from subprocess import PIPE
from typing import Any

from turns import Turns, add_output_option, save

ROUNDS = 7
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


def serve() -> None:
    """Lists the workloads, and then times each that is named on the standard input."""
    calls = workloads()
    print(*calls, flush=True)
    for line in sys.stdin:
        print(seconds_for(calls[line.strip()]), flush=True)


class Contestant:
    """Processes that preload the same libraries, and take each turn at once."""

    def __init__(self, preloads: list[str], copies: int) -> None:
        environment = dict(os.environ, LD_PRELOAD=" ".join(preloads))
        command = [sys.executable, __file__, "--serve"]
        self.children = [
            subprocess.Popen(
                command, env=environment, stdin=PIPE, stdout=PIPE, text=True, bufsize=1
            )
            for _ in range(copies)
        ]
        self.workloads = self.answers()[0].split()

    def answers(self) -> list[str]:
        return [child.stdout.readline() for child in self.children if child.stdout]

    def take_turn(self, name: str) -> float:
        time.sleep(2 * TURN_SECONDS)  # The last contestant's threads spin for a while.
        for child in self.children:
            print(name, file=child.stdin)
        return statistics.mean(map(float, self.answers()))


def main() -> None:
    if sys.argv[1:] == ["--serve"]:
        serve()
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libweft_cblas.so")
    parser.add_argument(
        "beneath", nargs="*", help="libraries that both contestants preload, such as a LAPACK"
    )
    parser.add_argument("--copies", type=int, default=1, help="processes to run at once")
    parser.add_argument("--only", default="", help="the workloads whose names contain this")
    add_output_option(parser)
    options = parser.parse_args()
    for path in (options.library, *options.beneath):
        if not os.path.isfile(path) or " " in path or ":" in path:
            parser.error(f"{path!r} is not a file that LD_PRELOAD can name")
    preloads = ([options.library, *options.beneath], options.beneath)
    contestants = [Contestant(each, options.copies) for each in preloads]
    print(f"{'ms':<16}{'weft':>10}{'without':>10}{'ratio':>8}")
    names = [name for name in contestants[0].workloads if options.only in name]
    if not names:
        parser.error(f"--only matches none of the workloads: {' '.join(contestants[0].workloads)}")
    ratios = []
    turns: Turns = {}
    for name in names:
        rounds = [[each.take_turn(name) for each in contestants] for _ in range(ROUNDS)]
        turns[name] = {"weft": [own for own, _ in rounds], "without": [x for _, x in rounds]}
        weft, without = map(statistics.median, turns[name].values())
        ratios.append(statistics.median(other / own for own, other in rounds))
        print(f"{name:<16}{1e3 * weft:>10.3f}{1e3 * without:>10.3f}{ratios[-1]:>8.2f}")
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, worst {min(ratios):.2f}")
    save(turns, options.benchmark_out)


if __name__ == "__main__":
    main()
