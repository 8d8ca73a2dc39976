"""The report's figures, each as the text of an SVG."""

import io
import statistics
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, ScalarFormatter
from runs import Policy, Results

BYTES = {"f16": 2, "f32": 4, "f64": 8, "cf32": 8, "cf64": 16}


def as_svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
    )
    return text.getvalue()[text.getvalue().index("<svg") :]


def panels(count: int, width: float = 11) -> tuple[Figure, Any]:
    figure = Figure(figsize=(width, 3.6), layout="constrained")
    all_axes = figure.subplots(1, count, squeeze=False)[0]
    for axes in all_axes:
        axes.grid(alpha=0.3)
    return figure, all_axes


def plain_ticks(axis: Any) -> None:
    axis.set_major_formatter(ScalarFormatter())
    axis.set_minor_formatter(NullFormatter())


def by_type(results: Results) -> dict[str, list[tuple[int, dict[str, float]]]]:
    types: dict[str, list[tuple[int, dict[str, float]]]] = {}
    for case, speeds in results.items():
        dtype, size = case.split(":")[:2]
        if size.isdigit():
            types.setdefault(dtype, []).append((int(size), speeds))
    return types


def every_suite(suites: dict[str, dict[str, float]]) -> str:
    figure = Figure(figsize=(11, 0.9 + 0.27 * len(suites)), layout="constrained")
    axes = figure.subplots()
    for row, cases in enumerate(suites.values()):
        ratios = list(cases.values())
        colours = ["C3" if ratio < 1 else "C0" for ratio in ratios]
        axes.scatter(ratios, [row] * len(ratios), s=14, c=colours, alpha=0.4, linewidths=0)
        axes.plot(statistics.geometric_mean(ratios), row, "D", color="black", markersize=5)
    axes.axvline(1, color="black", linewidth=1)
    axes.set(xscale="log", xlabel="Weft's speed over the best peer's")
    axes.set_yticks(range(len(suites)), list(suites))
    axes.set_ylim(len(suites) - 0.5, -0.5)
    low, high = axes.get_xlim()
    ticks = [x for x in (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200) if low <= x <= high]
    axes.set_xticks(ticks, [f"{x:g}" for x in ticks])
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.3)
    return as_svg(figure)


def speed_against_size(results: Results) -> str:
    types = by_type(results)
    figure, all_axes = panels(len(types))
    names = sorted({who for speeds in results.values() for who in speeds} - {"weft"})
    for axes, (dtype, cases) in zip(all_axes, types.items()):
        for index, who in enumerate([*names, "weft"]):
            points = [(n, speeds[who] / 1e9) for n, speeds in cases if who in speeds]
            style = {"color": "black", "linewidth": 2} if who == "weft" else {"color": f"C{index}"}
            axes.plot([n for n, _ in points], [s for _, s in points], ".-", label=who, **style)
        axes.set(title=dtype, xlabel="n", ylim=(0, None))
        axes.set_xscale("log", base=2)
        plain_ticks(axes.xaxis)
    all_axes[0].set_ylabel("GFLOP/s")
    all_axes[0].legend(fontsize="small")
    return as_svg(figure)


def ratio_against_size(suites: dict[str, Results]) -> str:
    figure, all_axes = panels(len(suites))
    for axes, (title, results) in zip(all_axes, suites.items()):
        for dtype, cases in by_type(results).items():
            ratios = {
                n: speeds["weft"] / max(x for who, x in speeds.items() if who != "weft")
                for n, speeds in cases
                if len(speeds) > 1
            }
            axes.plot(list(ratios), list(ratios.values()), ".-", label=dtype)
        axes.axhline(1, color="black", linewidth=1)
        axes.set(title=title, xlabel="n", yscale="log")
        axes.set_xscale("log", base=2)
        low, high = axes.get_ylim()
        axes.set_yticks([y for y in (0.5, 0.8, 0.9, 1, 1.2, 1.5, 2, 3, 5) if low <= y <= high])
        plain_ticks(axes.xaxis)
        plain_ticks(axes.yaxis)
    all_axes[0].set_ylabel("Weft's speed over the best peer's")
    all_axes[0].legend(fontsize="small")
    return as_svg(figure)


def roofline(results: Results, bandwidth: float, peaks: dict[str, float]) -> str:
    """Each operand crosses memory once, and C both ways."""
    figure, (axes,) = panels(1, 7)
    for dtype, cases in by_type(results).items():
        flops = 8 if dtype.startswith("c") else 2
        intensities = [flops * n / (4 * BYTES[dtype]) for n, _ in cases]
        axes.plot(intensities, [speeds["weft"] / 1e9 for _, speeds in cases], "o", label=dtype)
    least, most = (
        axes.dataLim.x0 / 2,
        max(axes.dataLim.x1, *(p / bandwidth for p in peaks.values())),
    )
    for (name, peak), dashes in zip(peaks.items(), ("-", "--", ":")):
        corners = [least, max(peak / bandwidth, least), 2 * most]
        roof = [min(x * bandwidth, peak) / 1e9 for x in corners]
        label = f"{name}: {peak / 1e9:.0f} GFLOP/s, {bandwidth / 1e9:.0f} GB/s"
        axes.plot(corners, roof, dashes, color="black", label=label)
    axes.set(xscale="log", yscale="log", xlabel="FLOP for each byte", ylabel="GFLOP/s")
    axes.legend(fontsize="small")
    return as_svg(figure)


def thread_scaling(results: Results) -> str:
    figure, (axes,) = panels(1, 7)
    curves: dict[str, dict[int, float]] = {}
    for case, speeds in results.items():
        name, threads = case.split(":threads=")
        curves.setdefault(name, {})[int(threads)] = speeds["weft"]
    for name, curve in curves.items():
        counts = list(curve)
        axes.plot(counts, [speed / curve[1] for speed in curve.values()], "o-", label=name)
    axes.plot(counts, counts, ":", color="black", label="ideal")
    axes.set(xlabel="threads", ylabel="speed, over one thread's", xticks=counts, ylim=(0, None))
    axes.legend(fontsize="small")
    return as_svg(figure)


def error_against_speed(policies: list[Policy]) -> str:
    """A colour for each precision, and a marker for each way to multiply."""
    figure, (axes,) = panels(1, 7)
    precisions = list(dict.fromkeys(policy.name.split(",")[0] for policy in policies))
    ways = list(dict.fromkeys(policy.name.split(",")[1] for policy in policies))
    for policy in policies:
        precision, way = policy.name.split(",")
        marker, colour = "os^x+*"[ways.index(way)], f"C{precisions.index(precision)}"
        axes.plot(policy.gigaflops, policy.error, marker, color=colour, fillstyle="none")
    for index, precision in enumerate(precisions):
        axes.plot([], [], color=f"C{index}", linewidth=5, label=f"precision={precision}")
    for way, marker in zip(ways, "os^x+*"):
        axes.plot([], [], marker, color="black", fillstyle="none", label=way)
    axes.set(xscale="log", yscale="log", xlabel="GFLOP/s", ylabel="largest error, over |A| |B|")
    axes.legend(fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
    return as_svg(figure)
