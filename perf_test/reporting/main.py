"""Runs every benchmark on the chosen spaces, and writes a page of plots and tables."""

import argparse
import os
import re
import shutil
import sys
from pathlib import Path

import plots
from page import Page
from runs import RunError, Runner

SPACES = ("host", "serial", "openmp", "cuda")
GEMM = "weft-gemm-bench"
SPARSE = "weft-sparse-bench"
SOLVERS = "weft-solver-bench"
SCRIPTS = Path(__file__).resolve().parent.parent / "suites"

# A description, the program's arguments, and those for --quick.
SPARSE_SUITES = {
    "one": ("y += A x for one vector, in cache.", "one", "f64:5:stencil"),
    "several": ("For 3, 8 and 16 vectors, in cache.", "several", ""),
    "one-streamed": ("For one vector, from memory.", "one-streamed", ""),
    "several-streamed": ("For several vectors, from memory.", "several-streamed", ""),
}
SOLVER_SUITES = {
    "small": ("Orders 2 to 32, in cache.", "lu solve inverse cholesky qr r eigh svd", "lu:f64:5"),
    "large": ("Orders 33 to 256.", "large", ""),
    "trsm": ("Orders 5 to 11, with 1 to 4 right-hand sides.", "trsm", ""),
}


def spaces_in(text: str) -> list[str]:
    spaces = list(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not spaces or not set(spaces) <= set(SPACES):
        raise argparse.ArgumentTypeError(f'"{text}" is not a list from {", ".join(SPACES)}')
    return spaces


def program_at(text: str) -> str:
    found = shutil.which(os.path.expanduser(text))
    if not found:
        raise argparse.ArgumentTypeError(f'"{text}" is not a program')
    return os.path.abspath(found)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="perf_test/report", description=__doc__)
    parser.add_argument("--spaces", type=spaces_in, default=["host"], help="such as host,cuda")
    parser.add_argument("--label", default="Weft's performance", help="the page's title")
    parser.add_argument("--out", type=Path, default=Path("weft-report"), help="a folder for it")
    parser.add_argument("--quick", action="store_true", help="only a few cases of each kind")
    parser.add_argument("--peers", default="", help="the folder of MKL, OpenBLAS and the others")
    parser.add_argument(
        "--python", type=program_at, help="a Python that has Weft's package, for NumPy's races"
    )
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    return parser.parse_args()


def report_gemm(page: Page, runner: Runner, space: str, options: argparse.Namespace) -> None:
    race = [GEMM, "--race", f"--peers={options.peers}"]
    suites = {
        "cache": ("C += A B, with 384 KiB on one thread", ["f32:4", "f32:16", "f64:4", "f64:16"]),
        "streamed": ("192 MiB on all threads", ["f64:4:streamed", "f64:32:streamed"]),
        "narrow": ("16- and 8-bit operands, in cache", ["f16:8", "f16:32"]),
        "transposed": ("TN, NT and TT, in cache", ["f64:8:TN"]),
        "padded": ("Leading dimensions 3 longer, in cache", ["f64:8:pad=3"]),
        "applications": ("Shapes from applications, in cache", ["f64:20x9x20:shared=a"]),
        "streamed-beta0": ("C = A B, streamed", []),
        "random=1230": ("Random shapes, transposes and padding, in cache", ["cf32:7x13x5:CN"]),
        "small=1230": ("The same, with sides up to 24", []),
        "columns": ("A matrix times one column, in cache", []),
        "scattered": ("Pointers in a random order, through a plan", []),
        "scattered-plain": ("The same, with no plan", []),
        "interleaved": ("Batch stride 1, in cache", ["f32:3:interleaved"]),
        "large": ("One large product, on one thread and on all", ["f32:128"]),
    }
    results = {}
    for index, (suite, (text, few)) in enumerate(suites.items()):
        cases = few if options.quick else [suite]
        if not cases:
            continue
        results[suite] = runner.benchmark(f"{space}-{suite}", *race, *cases)
        plot = plots.speed_against_size(results[suite]) if index < 3 else ""
        page.section(f"GEMM on {space}: {suite}", f"{text}.", plot)
        page.table(results[suite], "GFLOP/s", f"GEMM on {space}: {suite}")
    ratios = plots.ratio_against_size({name: results[name] for name in ("cache", "streamed")})
    (options.out / f"{space}-ratios.svg").write_text(ratios, encoding="utf-8")
    page.section(f"GEMM on {space}, over the best peer", "Below the line, a peer wins.", ratios)

    found = re.search(r"num_threads +(\d+)", runner.output("weft-info"))
    threads = int(found[1]) if found else 1
    ceilings = runner.benchmark(f"{space}-ceilings", "weft-ceiling-bench")
    peak = threads * ceilings["multiply-adds"]["weft"]
    page.section(
        f"Roofline on {space}",
        "The streamed cases, under the measured ceilings: axpy's bandwidth, and one core's "
        f"multiply-adds times {threads}.",
        plots.roofline(
            results["streamed"], ceilings["memory"]["weft"], {"f64": peak, "f32": 2 * peak}
        ),
    )
    if threads > 1:
        counts = sorted({min(1 << power, threads) for power in range(threads.bit_length() + 1)})
        shapes = ["f64:128:batch=8"] if options.quick else ["f64:8:streamed", "f64:64:streamed"]
        shapes += [] if options.quick else ["f64:1024"]
        cases = [f"{shape}:threads={count}" for shape in shapes for count in counts]
        scaling = runner.benchmark(f"{space}-threads", GEMM, "--race", "--only=none", *cases)
        page.section(f"Threads on {space}", "Weft alone.", plots.thread_scaling(scaling))


def report_one_core(page: Page, runner: Runner, options: argparse.Namespace) -> None:
    """These programs choose their own spaces."""
    side = 16 if options.quick else 64
    page.section(
        "Error against speed",
        f"Batches of f32 {side} x {side} on the host, under each precision policy.",
        plots.error_against_speed(runner.policies(side)),
    )
    only = ["--benchmark_filter=^f64:5:each=1:"] if options.quick else []
    page.section("Grouped batches", "Random sides up to the size, and so many matrices a group.")
    grouped = runner.benchmark("grouped", "weft-grouped-bench", options.peers, *only)
    for form in ("plan", "call"):
        cases = {case: speeds for case, speeds in grouped.items() if case.endswith(form)}
        page.table(cases, "GFLOP/s", f"Grouped GEMM: by a {form}")
    for program, family, suites in (
        (SPARSE, "Block-sparse", SPARSE_SUITES),
        (SOLVERS, "Solvers", SOLVER_SUITES),
    ):
        for name, (text, cases_named, few) in suites.items():
            if words := (few if options.quick else cases_named).split():
                file = f"{family.lower()}-{name}"
                page.section(f"{family}: {name}", text)
                speeds = runner.benchmark(file, program, f"--peers={options.peers}", *words)
                page.table(speeds, "GFLOP/s", f"{family}: {name}")
    for name, heading, peers, few in (
        ("blas", "Levels 1 and 2, and trsm", [options.peers], "^dot:f64:8/"),
        ("elementwise", "Elementwise operations", [options.peers], "cf32:div/"),
        ("kernel", "Kernels, beside code written by hand", [], "axpy:L1/"),
        ("types", "Narrow types beside 32-bit ones, and the exact sum", [], "^sum:i8:cache/"),
        ("call", "One small product", [options.peers], "plan"),
    ):
        only = [f"--benchmark_filter={few}"] if options.quick else []
        page.section(heading, "docs/performance.md describes the cases.")
        times = runner.benchmark(name, f"weft-{name}-bench", *peers, *only)
        page.table(times, "ns", "" if name == "types" else heading)  # Those race Weft itself.


def report_python(page: Page, runner: Runner, options: argparse.Namespace) -> None:
    if not options.python:
        page.section("Python, and NumPy with Weft preloaded", "Not run: these need --python.")
        return
    library = str(options.programs.resolve().parent / "libweft_cblas.so")
    few = ["--sides=3", "--operations=solve", "--count=100", "--rounds=1"]
    for name, heading, text, arguments, quick in (
        ("python", "Python", "One call on a stack of small matrices.", [], few),
        ("preload", "Preloaded", "NumPy with libweft_cblas.", [library], ["--only=gemv:stack"]),
    ):
        command = ["-B", str(SCRIPTS / f"{name}_bench.py"), *arguments]
        page.section(heading, text)
        times = runner.benchmark(name, options.python, *command, *(quick if options.quick else []))
        page.table(times, "ns", heading)


def report_cuda(page: Page, runner: Runner, quick: bool) -> None:
    small = ["f32:8:gpu", "f32:32:gpu"] if quick else ["gpu"]
    large = ["f32:1024:gpu"] if quick else ["gpu-large"]
    results = runner.benchmark("cuda-gemm", GEMM, "--race", *small, *large)
    page.section("GEMM on cuda", "C += A B on 768 MiB.", plots.speed_against_size(results))
    page.table(results, "GFLOP/s", "GEMM on cuda")
    for suite in [] if quick else ["gpu-pointers", "gpu-plans", "gpu-types", "gpu-transposed"]:
        page.section(f"GEMM on cuda: {suite}", "C += A B on 768 MiB.")
        speeds = runner.benchmark(suite, GEMM, "--race", suite)
        page.table(speeds, "GFLOP/s", f"GEMM on cuda: {suite}")
    kernels = runner.benchmark("cuda-kernels", "weft-gpu-bench")
    bandwidth = max(figures["copy"] for figures in kernels.values())
    peaks = {
        dtype: max(x for _, speeds in cases for who, x in speeds.items() if who != "copy")
        for dtype, cases in plots.by_type(results).items()
    }
    text = "The ceilings are a device copy's bandwidth, and the quickest product of each type."
    page.section("Roofline on cuda", text, plots.roofline(results, bandwidth, peaks))
    page.section("Kernels on cuda", "Bytes read and written.")
    page.table(kernels, "GB/s", "Sums on cuda")
    sparse = runner.benchmark("cuda-sparse", SPARSE, "f64:5:stencil:gpu" if quick else "gpu")
    page.section("Block-sparse products on cuda", "y += A x on 768 MiB.")
    page.table(sparse, "GFLOP/s", "Block-sparse on cuda")
    solvers = runner.benchmark("cuda-solvers", SOLVERS, "lu:f64:8:gpu" if quick else "gpu")
    page.section("Solvers on cuda", "Batches of 64 MiB.")
    page.table(solvers, "GFLOP/s", "Solvers on cuda")


def main() -> None:
    options = parse_arguments()
    runner = Runner(options.programs, options.out)
    page = Page(options.label)
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        for space in options.spaces:  # so that a space that is absent is found at once
            page.verbatim(f"The machine and settings: {space}", runner.output("weft-info", space))
        for space in options.spaces:
            os.environ["WEFT_SPACE"] = space
            if space == "cuda":
                report_cuda(page, runner, options.quick)
            else:
                report_gemm(page, runner, space, options)
        if options.spaces != ["cuda"]:
            os.environ["WEFT_SPACE"] = "host"
            report_one_core(page, runner, options)
            report_python(page, runner, options)
        (options.out / "index.html").write_text(page.html(), encoding="utf-8", errors="replace")
    except (RunError, OSError) as error:
        sys.exit(f"perf_test/report: {error}")
    print(f"Wrote {options.out / 'index.html'}")


if __name__ == "__main__":
    main()
