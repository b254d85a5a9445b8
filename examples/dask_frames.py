"""Matches a stack of frames on a Dask cluster, a few frames a task.

    python examples/dask_frames.py [SCHEDULER_ADDRESS]

Without an address it starts a cluster of processes on this machine.
"""

import sys
from typing import Any

import dask.array as da
import lockstep as lk
import numpy as np
from distributed import Client

FRAMES, ROWS, COLUMNS, DISPARITIES = 16, 240, 320, 32


def stereo_frames(left: Any, right: Any, **options: Any) -> Any:
    """Lazy disparities for two Dask arrays of shape (frames, H, W) or (frames, H, W, C)."""
    # An image must be whole in its chunk, since matching looks along rows and across windows.
    left = left.rechunk(dict.fromkeys(range(1, left.ndim), -1))
    return da.map_blocks(
        lk.stereo,
        left,
        right.rechunk(left.chunks),
        drop_axis=list(range(3, left.ndim)),
        meta=np.empty((0, 0, 0), np.float32),
        **options,
    )


def main() -> None:
    # Random dots that come a pixel nearer in each frame. Real frames could be da.from_zarr(...).
    shape = (FRAMES, ROWS, COLUMNS + FRAMES)
    dots = da.random.default_rng(1).integers(0, 256, shape, np.uint8, chunks=(4, -1, -1))
    left = dots[:, :, :COLUMNS]
    right = da.stack([dots[i, :, i : i + COLUMNS] for i in range(FRAMES)])

    # Dask keeps every core busy with a task of its own, so each task takes one thread.
    disparity = stereo_frames(left, right, disparities=DISPARITIES, threads=1)
    with Client(*sys.argv[1:2]):
        print("median disparity of each frame:", *da.nanmedian(disparity, (1, 2)).compute())


if __name__ == "__main__":
    main()
