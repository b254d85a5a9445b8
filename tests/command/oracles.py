"""The manual's definitions in NumPy, sharing nothing with the C code."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def raw_sad(left, right, window, first, count):
    """The lowest sum of |L(x+i, y+j) - R(x+i-d, y+j)|; outside is 0; ties go to the smaller d."""
    half, margin = window // 2, abs(first) + count
    left = np.pad(left.astype(np.int64), half)
    right = np.pad(right.astype(np.int64), ((half, half), (half + margin, half + margin)))
    costs = []
    for d in range(first, first + count):
        differences = np.abs(left - right[:, margin - d : margin - d + left.shape[1]])
        columns = sliding_window_view(differences, window, axis=0).sum(axis=-1)
        costs.append(sliding_window_view(columns, window, axis=1).sum(axis=-1))
    return (first + np.argmin(costs, axis=0)).astype(np.float32)


def fill(disparity):
    """Gives each hole the smaller of its nearest valid neighbours in the row."""
    filled = disparity.copy()
    for y, x in np.argwhere(np.isnan(disparity)):
        before, after = disparity[y, :x], disparity[y, x:]
        nearest = [*before[~np.isnan(before)][-1:], *after[~np.isnan(after)][:1]]
        filled[y, x] = min(nearest, default=np.nan)
    return filled


def scores(disparity, truth):
    valid = ~np.isnan(disparity)
    known = np.isfinite(truth) & (truth != 0)
    wrong = ~(np.abs(disparity.astype(np.float64) - truth) <= 2)
    return {
        "density": 100 * valid.mean(),
        "bad2": 100 * wrong[known].mean(),
        "bad2_valid": 100 * wrong[known & valid].mean(),
    }


def read_pfm(path):
    kind, size, scale, data = path.read_bytes().split(b"\n", 3)
    assert kind == b"Pf"
    columns, rows = map(int, size.split())
    return np.frombuffer(data, "<f4" if float(scale) < 0 else ">f4").reshape(rows, columns)[::-1]
