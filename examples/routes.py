"""Finds routes between named towns, and what the modules of a large program depend on."""

import lockstep as lk
import numpy as np

ROADS = [
    ("Ashby", "Brook", 7),
    ("Ashby", "Cole", 9),
    ("Ashby", "Fenn", 15),
    ("Brook", "Dale", 16),
    ("Cole", "Dale", 12),
    ("Cole", "Fenn", 3),
    ("Dale", "Eyre", 5),
    ("Fenn", "Eyre", 8),
]


def show_routes() -> None:
    """A small graph's distances fit in a matrix."""
    distances = lk.shortest_paths(edges=ROADS, undirected=True)
    central = lk.nodes(edges=ROADS)[distances.sum(axis=1).argmin()]
    print(f"the most central town is {central}")
    paths = lk.Paths(edges=ROADS, undirected=True)
    print(f"Ashby to Eyre is {paths.distance('Ashby', 'Eyre'):g} km:", paths.path("Ashby", "Eyre"))


def show_dependencies(modules: int = 1_000_000) -> None:
    """Here a matrix would take a terabyte. Each module imports one with a tenth of its number."""
    importers = np.arange(1, modules)
    imports = np.vstack([np.column_stack([importers, importers // 10]), [(4, 42)]])
    closure = lk.Closure(edges=imports)
    print(f"{closure.reachable_pairs} dependencies, with cycles among {closure.cycles()}")
    print(f"4213 needs {closure.descendants(4213)}, and 4 is {closure.link(4213, 4)}")


if __name__ == "__main__":
    show_routes()
    show_dependencies()
