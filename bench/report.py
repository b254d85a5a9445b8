"""Figures beside their targets, on one line or in a table."""

import math


def show(label: str, figures: str, value: float, bound: str, target: float, unit: str) -> None:
    met = value >= target if bound == ">=" else value <= target
    verdict = "met" if met else "MISSED"
    print(
        f"  {label:<24}{figures:<40}{value:8.2f}{unit:<3} {bound} {target:<5g} {verdict}",
        flush=True,
    )


def show_times(
    label: str, ours: float, other_name: str, other: float, bound: str, target: float
) -> None:
    """A speed-up over the other where `bound` is ">=", and otherwise a slow-down."""
    figures = f"{1e3 * ours:9.4f} ms  {other_name:<8}{1e3 * other:9.4f} ms"
    show(label, figures, other / ours if bound == ">=" else ours / other, bound, target, "x")


class Table:
    """Prints its rows as they come. `formats` has each column's title and format."""

    def __init__(self, title: str, formats: dict[str, str]) -> None:
        self._formats = formats
        self._rows: dict[str, dict[str, float]] = {}
        print(f"\n{title}")
        self._print("", list(formats))

    def _print(self, name: str, cells: list[str]) -> None:
        widths = (max(len(title), 7) + 2 for title in self._formats)
        print(f"  {name:<24}" + "".join(map(str.rjust, cells, widths)), flush=True)

    def add(self, name: str, figures: dict[str, float]) -> None:
        """A figure that is left out shows as a dash."""
        self._rows[name] = figures
        formats = self._formats.items()
        self._print(name, [format(figures[c], f) if c in figures else "-" for c, f in formats])

    def _column(self, title: str) -> dict[str, float]:
        return {name: row[title] for name, row in self._rows.items() if title in row}

    def show_mean(self, title: str, target: float) -> None:
        if column := self._column(title):
            mean = math.prod(column.values()) ** (1 / len(column))
            show(title, "geometric mean", mean, ">=", target, "x")

    def show_worst(self, title: str, bound: str, target: float) -> None:
        if column := self._column(title):
            name = (min if bound == ">=" else max)(column, key=column.__getitem__)
            show(title, f"worst: {name}", column[name], bound, target, "x")
