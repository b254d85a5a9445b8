"""Finds the edges of an image that no one worker holds, a tile a task.

    python examples/dask_tiles.py [SCHEDULER_ADDRESS]

Without an address it starts a cluster of processes on this machine.
"""

import sys
from functools import partial
from typing import Any

import dask.array as da
import lockstep as lk
import numpy as np
from distributed import Client

SIDE, TILE, SQUARE = 4096, 1024, 512


def sobel_tiles(image: Any, **options: Any) -> Any:
    """One lazy output of `lk.sobel` for a grey Dask array, with the bits of a single call."""
    radius = options.get("size", 3) // 2
    if options.get("border") == "valid":
        return sobel_tiles(image, **{**options, "border": "zero"})[radius:-radius, radius:-radius]
    sobel: Any = partial(lk.sobel, **options)  # Dask would take `output` for its own keyword
    meta = sobel(np.zeros((1, 1), image.dtype))[:0, :0]
    # Tiles borrow a margin from their neighbours. At the image's edge, Lockstep's border applies.
    return da.map_overlap(sobel, image, depth=radius, boundary="none", meta=meta)


def main() -> None:
    # A chessboard. A real image could be da.from_zarr(...).
    squares = da.arange(SIDE, chunks=TILE) // SQUARE
    board = ((squares[:, None] + squares[None, :]) % 2 * 255).astype(np.uint8)

    # Dask keeps every core busy with a task of its own, so each task takes one thread.
    mask = sobel_tiles(board, threshold=500, threads=1)
    with Client(*sys.argv[1:2]):
        print("pixels on an edge:", da.count_nonzero(mask).compute())


if __name__ == "__main__":
    main()
