"""One HTML page that needs no other file. All text that is given to it stays text."""

from html import escape

from runs import Results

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


class Page:
    def __init__(self, title: str) -> None:
        self.title = escape(title)
        self.parts: list[str] = []

    def section(self, heading: str, text: str, svg: str = "") -> None:
        self.parts.append(f"<h2>{escape(heading)}</h2><p>{escape(text)}</p>{svg}")

    def verbatim(self, summary: str, text: str) -> None:
        self.fold(summary, f"<pre>{escape(text)}</pre>")

    def fold(self, summary: str, html: str) -> None:
        self.parts.append(f"<details><summary>{escape(summary)}</summary>{html}</details>")

    def table(self, results: Results, unit: str) -> None:
        """The unit is "ns", or that of a rate in billions. The ratio is to the best peer."""
        is_time = unit == "ns"
        names = list(dict.fromkeys(who for figures in results.values() for who in figures))
        rows = ["".join(f"<th>{escape(word)}</th>" for word in (unit, *names, "ratio"))]
        for case, figures in results.items():
            shown = {who: f"{x if is_time else x / 1e9:,.1f}" for who, x in figures.items()}
            row = "".join(
                f"<td>{escape(x)}</td>" for x in (case, *(shown.get(w, "") for w in names))
            )
            speeds = {who: 1 / x if is_time else x for who, x in figures.items() if who != "copy"}
            if "weft" in speeds and len(speeds) > 1:
                ratio = speeds.pop("weft") / max(speeds.values())
                row += f'<td class="{"loss" if ratio < 1 else "win"}">{ratio:.2f}</td>'
            rows.append(row)
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        self.fold(f"The figures, {len(results)} cases", f"<table>{body}</table>")

    def html(self) -> str:
        head = f'<meta charset="utf-8"><title>{self.title}</title><style>{STYLE}</style>'
        body = "\n".join(self.parts)
        return f'<!DOCTYPE html>\n<html lang="en">{head}<h1>{self.title}</h1>\n{body}</html>\n'
