"""Saving a Python benchmark's turns as Google Benchmark saves its own, for perf_test/report."""

import argparse
import json
from pathlib import Path

# For each case and contestant, the seconds of a call in each round.
Turns = dict[str, dict[str, list[float]]]


def add_output_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--benchmark_out", type=Path, help="a JSON file for every turn's time")


def save(turns: Turns, path: Path | None) -> None:
    runs = [
        {"run_name": f"{case}/{who}", "run_type": "iteration", "real_time": time, "time_unit": "s"}
        for case, contestants in turns.items()
        for who, times in contestants.items()
        for time in times
    ]
    if path:
        path.write_text(json.dumps({"benchmarks": runs}), encoding="utf-8")
