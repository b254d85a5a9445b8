"""Ranks the pages of a generated web. With --cupy, the ranks stay on the GPU."""

import argparse
import importlib
from typing import Any

import lockstep as lk
import numpy as np

DAMPING = 0.85


def make_links(pages: int) -> tuple[Any, Any]:
    """Each link's source and target. A few pages are popular, and a tenth link to none."""
    random = np.random.default_rng(1)
    sources = random.integers(0, pages - pages // 10, 10 * pages)
    return sources, random.permutation(pages)[(pages * random.random(10 * pages) ** 3).astype(int)]


def rank(sources: Any, targets: Any, pages: int, xp: Any = np, tolerance: float = 1e-10) -> Any:
    """The share of its time that a random surfer spends on each page, as an array of `xp`."""
    # Scaling the vector, rather than the columns, leaves a pattern, which stores no values.
    inward = lk.SparseMatrix.from_coo(targets, sources, shape=(pages, pages))
    links = xp.asarray(np.bincount(sources, minlength=pages))
    share = (links > 0) / xp.maximum(links, 1)
    ranks, change = xp.full(pages, 1 / pages), 1.0
    while change > tolerance:
        following = inward.multiply_add(ranks * share, alpha=DAMPING)
        following += (1 - following.sum()) / pages  # from jumps, and from pages without links
        ranks, change = following, float(abs(following - ranks).sum())
    return ranks


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200_000)
    parser.add_argument("--cupy", action="store_true", help="keep the vectors on the GPU")
    arguments = parser.parse_args()
    xp = importlib.import_module("cupy" if arguments.cupy else "numpy")

    ranks = rank(*make_links(arguments.pages), arguments.pages, xp)
    for page in xp.argsort(-ranks)[:5].tolist():
        print(f"page {page}: {float(ranks[page]):.6f}")
