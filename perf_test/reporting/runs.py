"""Running the benchmark programs, and reading what they measured."""

import json
import re
import statistics
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

NO_GPU = 77
COUNTERS = ("FLOP/s", "bytes/s", "rate")
CEILINGS = ("copy", "memory")  # They only move the bytes, so they are not peers.
NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}

# For each case and contestant, a rate, or nanoseconds if there is no rate.
Results = dict[str, dict[str, float]]


def beside_weft(own: list[float], weft: list[float]) -> float:
    """The median of the rounds' ratios to Weft, on the scale of Weft's median, as a race prints."""
    if len(own) != len(weft):
        return statistics.median(own)
    return statistics.median(x / w for x, w in zip(own, weft)) * statistics.median(weft)


def ratios_of(results: Results, is_time: bool) -> dict[str, float]:
    """Weft's speed over the best peer's, for each case that has a peer."""
    ratios = {}
    for case, figures in results.items():
        speeds = {who: 1 / x if is_time else x for who, x in figures.items() if who not in CEILINGS}
        if "weft" in speeds and len(speeds) > 1:
            ratios[case] = speeds.pop("weft") / max(speeds.values())
    return ratios


class RunError(Exception):
    pass


@dataclass
class Policy:
    name: str
    gigaflops: float
    error: float


@dataclass
class Runner:
    programs: Path
    folder: Path

    def output(self, program: str, *arguments: str) -> str:
        """`program` is one of the benchmarks, or an absolute path."""
        done = subprocess.run(
            [self.programs / program, *arguments],
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        if done.returncode == NO_GPU:
            raise RunError(f"the cuda space was chosen, but: {done.stdout.strip()}")
        if done.returncode != 0:
            raise RunError(f"{program} failed: {done.stderr.strip()}")
        return done.stdout

    def benchmark(self, name: str, program: str, *arguments: str) -> Results:
        """Google Benchmark's own JSON stays in the folder, as name.json."""
        print(f"Running {name}", flush=True)
        path = self.folder / f"{name}.json"
        self.output(program, *arguments, f"--benchmark_out={path}")
        samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for run in json.loads(path.read_text(errors="replace"))["benchmarks"]:
            if run["run_type"] != "iteration" or run.get("error_occurred"):
                continue
            case, *rest = run["run_name"].split("/")
            who = rest[0] if rest and ":" not in rest[0] else "weft"
            time = run["real_time"] * NANOSECONDS[run["time_unit"]]
            samples[case][who].append(next((run[key] for key in COUNTERS if key in run), time))
        return {
            case: {who: beside_weft(own, turns.get("weft", [])) for who, own in turns.items()}
            for case, turns in samples.items()
        }

    def policies(self, side: int) -> list[Policy]:
        print("Running policies", flush=True)
        text = self.output("weft-policy-bench", str(side))
        flops = 2 * int(text.split()[0]) * side**3
        rows = re.findall(r"^precision=(\S+) +\w+ +\w+ +([\d.]+) +(\S+) +\S+$", text, re.MULTILINE)
        return [Policy(name, flops / float(ms) / 1e6, float(error)) for name, ms, error in rows]
