"""The manual's definitions in NumPy, sharing nothing with the C code."""

import math
from fractions import Fraction

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def window_sums(values, window):
    columns = sliding_window_view(values, window, axis=0).sum(axis=-1)
    return sliding_window_view(columns, window, axis=1).sum(axis=-1)


def cost_volume(left, right, window, first, count, outside=0):
    """The sums of |L(x+i, y+j) - R(x+i-d, y+j)|, indexed [d - first, y, x]."""
    half, margin = window // 2, abs(first) + count
    left = np.pad(left.astype(np.int64), half, constant_values=outside)
    right = np.pad(right.astype(np.int64), ((half,), (half + margin,)), constant_values=outside)
    shifted = (right[:, margin - d :][:, : left.shape[1]] for d in range(first, first + count))
    return np.array([window_sums(np.abs(left - each), window) for each in shifted])


def raw_sad(left, right, window, first, count):
    """Outside is 0, the lowest cost wins, and ties go to the smaller d."""
    costs = cost_volume(left, right, window, first, count)
    return (first + costs.argmin(axis=0)).astype(np.float32)


def prefilter(image, clip):
    around = sliding_window_view(np.pad(image.astype(np.int64), 2, mode="edge"), (5, 5))
    pairs = (((2, 3), (2, 1)), ((2, 4), (2, 0)), ((2, 2), (0, 2)), ((2, 2), (4, 2)))
    return sum(np.clip(around[(..., *a)] - around[(..., *b)], -clip, clip) for a, b in pairs)


def subpixel(costs):
    """The offset of the tip of the V through the lowest cost and its neighbours, in sixteenths."""
    best = int(costs.argmin())
    if best in (0, len(costs) - 1):
        return 0
    before, cost, after = map(int, costs[best - 1 : best + 2])
    offset = Fraction(16 * (before - after), 2 * (max(before, after) - cost))
    return math.copysign(math.floor(abs(offset) + Fraction(1, 2)), offset)


def check_left_right(row, costs, tolerance):
    landings = {x: math.floor(d + 0.5) for x, d in enumerate(row) if not np.isnan(d)}
    for x, d in landings.items():
        _, winner = min((costs[u], e) for u, e in landings.items() if u - e == x - d)
        if not 0 <= x - d < len(row) or abs(winner - d) > tolerance:
            row[x] = np.nan


def sad(left, right, options):
    """Every step, for `options` as --json reports them. Costs must fit in 18 bits."""
    window, first = options["window"], options["min_disparity"]
    if options["prefilter"]:
        left, right = (prefilter(image, options["prefilter"]) for image in (left, right))
    costs = cost_volume(left, right, window, first, options["disparities"])
    best, lowest = costs.argmin(axis=0), costs.min(axis=0)
    found = (first + best).astype(np.float32)
    if options["subpixel"]:
        found += np.apply_along_axis(lambda each: subpixel(each) / 16.0, 0, costs)
    texture = cost_volume(left, left, window, -1, 1)[0]
    found[100 * texture < options["texture"] * window**2] = np.nan
    if options["uniqueness"]:
        far = np.abs(np.arange(len(costs))[:, None, None] - best) > 1
        found[(far & (100 * costs <= (100 + options["uniqueness"]) * lowest)).any(axis=0)] = np.nan
    if options["left_right"]:
        for row, row_costs in zip(found, lowest, strict=True):
            check_left_right(row, row_costs, options["left_right"])
    if options["speckle"]:
        hole = -30000
        sixteenths = np.where(np.isnan(found), hole, 16 * found).astype(np.int16)
        cv2.filterSpeckles(sixteenths, hole, options["speckle"], 16 * options["speckle_range"])
        found[sixteenths == hole] = np.nan
    return fill(found) if options["fill"] else found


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


SMOOTH = {3: [1, 2, 1], 5: [1, 4, 6, 4, 1], 7: [1, 6, 15, 20, 15, 6, 1]}
SLOPE = {3: [-1, 0, 1], 5: [-1, -2, 0, 2, 1], 7: [-1, -4, -5, 0, 5, 4, 1]}
PADDING = {"mirror": "reflect", "reflect": "symmetric", "replicate": "edge", "zero": "constant"}


def sobel(image, size=3, border="mirror", scharr=False):
    """dx, dy and the L2 magnitude in 64 bits, from whole windows."""
    exact = image.dtype.kind == "u"
    wide = image.astype(np.int64 if exact else np.float64)
    padded = wide if border == "valid" else np.pad(wide, size // 2, PADDING[border])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (size, size))
    weights = np.outer([3, 10, 3] if scharr else SMOOTH[size], SLOPE[size])
    dx, dy = (np.einsum("yxij,ij->yx", windows, each) for each in (weights, weights.T))
    if not exact:
        return dx, dy, np.hypot(dx, dy)
    squares, root = dx * dx + dy * dy, np.rint(np.hypot(dx, dy)).astype(np.int64)
    return (
        dx,
        dy,
        root + (squares > root * (root + 1)) - ((squares <= root * (root - 1)) & (root > 0)),
    )
