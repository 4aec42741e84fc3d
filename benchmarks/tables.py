"""Figures as Markdown tables."""

from collections.abc import Iterable, Mapping

type Row = Mapping[str, object]


def print_table(caption: str, rows: Iterable[Row]) -> None:
    """Each row maps headings to cells, and may leave some out. A float is a score, and gets three decimals."""
    rows = list(rows)
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    body = [[row.get(heading, "") for heading in headings] for row in rows]
    print(caption, "", _line(headings), "|---" * len(headings) + "|", *map(_line, body), "", sep="\n", flush=True)


def figure(value: float) -> str:
    """A rate or a ratio, to about the precision that timing has."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.1f}"


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{figure(1000 * seconds)} ms"


def _line(cells: Iterable[object]) -> str:
    return f"| {' | '.join(f'{cell:.3f}' if isinstance(cell, float) else str(cell) for cell in cells)} |"
