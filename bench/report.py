"""A figure on one line, beside its target."""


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
