"""One HTML page that needs no other file. All text that is given to it stays text."""

import statistics
from html import escape

import plots
from runs import Results, ratios_of

STYLE = """
body { font: 15px/1.4 sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1em }
svg { max-width: 100%; height: auto }
table { border-collapse: collapse }
th, td { padding: 0.1em 0.8em; text-align: right }
th:first-child, td:first-child { text-align: left }
tr:nth-child(even) { background: #f3f3f3 }
.loss { color: #b00 }
pre { white-space: pre-wrap }
"""


def cells(tag: str, *texts: str) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def ratio_cell(ratio: float) -> str:
    return f'<td class="{"loss" if ratio < 1 else "win"}">{ratio:.2f}</td>'


def table_of(rows: list[str]) -> str:
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


class Page:
    def __init__(self, title: str) -> None:
        self.title = escape(title)
        self.parts: list[str] = []
        self.ratios: dict[str, dict[str, float]] = {}

    def section(self, heading: str, text: str, svg: str = "") -> None:
        self.parts.append(f"<h2>{escape(heading)}</h2><p>{escape(text)}</p>{svg}")

    def verbatim(self, summary: str, text: str) -> None:
        self.fold(summary, f"<pre>{escape(text)}</pre>")

    def fold(self, summary: str, html: str) -> None:
        self.parts.append(f"<details><summary>{escape(summary)}</summary>{html}</details>")

    def table(self, results: Results, unit: str, suite: str = "") -> None:
        """The unit is "ns", or that of a rate in billions. A named suite joins the overview."""
        is_time = unit == "ns"
        ratios = ratios_of(results, is_time)
        if suite and ratios:
            self.ratios[suite] = ratios
        names = list(dict.fromkeys(who for figures in results.values() for who in figures))
        rows = [cells("th", unit, *names, "ratio")]
        for case, figures in results.items():
            shown = {who: f"{x if is_time else x / 1e9:,.1f}" for who, x in figures.items()}
            row = cells("td", case, *(shown.get(who, "") for who in names))
            rows.append(row + (ratio_cell(ratios[case]) if case in ratios else ""))
        self.fold(f"The figures, {len(results)} cases", table_of(rows))

    def overview(self) -> str:
        if not self.ratios:
            return "<p>No peer was found, so there are no ratios.</p>"
        rows = [cells("th", "suite", "cases", "geometric mean", "worst", "worst case")]
        for suite, ratios in self.ratios.items():
            worst = min(ratios, key=ratios.__getitem__)
            mean = statistics.geometric_mean(ratios.values())
            figures = ratio_cell(mean) + ratio_cell(ratios[worst])
            rows.append(cells("td", suite, str(len(ratios))) + figures + cells("td", worst))
        text = "A dot is a case, and a diamond their geometric mean. Left of the line, a peer wins."
        chart = plots.every_suite(self.ratios)
        return f"<h2>Every suite, over its best peer</h2><p>{text}</p>{chart}{table_of(rows)}"

    def html(self) -> str:
        head = f'<meta charset="utf-8"><title>{self.title}</title><style>{STYLE}</style>'
        body = "\n".join([self.overview(), *self.parts])
        return f'<!DOCTYPE html>\n<html lang="en">{head}<h1>{self.title}</h1>\n{body}</html>\n'
