"""The manual's definitions in NumPy, sharing nothing with the C code."""

import itertools
import math
from fractions import Fraction

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage


def window_sums(values, window):
    columns = sliding_window_view(values, window, axis=0).sum(axis=-1)
    return sliding_window_view(columns, window, axis=1).sum(axis=-1)


def cost_volume(left, right, window, first, count, outside=0):
    """The sums of |L(x+i, y+j) - R(x+i-d, y+j)|, indexed [d - first, y, x]."""
    half, margin = window // 2, abs(first) + count
    left = np.pad(left.astype(np.int64), half, constant_values=outside)
    right = np.pad(right.astype(np.int64), ((half,), (half + margin,)), constant_values=outside)
    moved = (right[:, margin - d :][:, : left.shape[1]] for d in range(first, first + count))
    return np.array([window_sums(np.abs(left - each), window) for each in moved])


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


def shifted(image, dx, dy):
    """The image as seen from (x + dx, y + dy). Edge pixels repeat."""
    rows, columns = (np.arange(side) for side in image.shape)
    return image.take(rows + dy, 0, mode="clip").take(columns + dx, 1, mode="clip")


def diamond(image, reach, spacing=1):
    """Each pixel's neighbours within `reach` steps along x and y together, on a new first axis."""
    steps = itertools.product(range(-reach, reach + 1), repeat=2)
    near = [(i, j) for i, j in steps if abs(i) + abs(j) <= reach]
    return np.array([shifted(image, spacing * i, spacing * j) for i, j in near])


def edge_strengths(left, mask):
    """The strength, from 0 to 64, of each difference in level: full beyond three mean steps."""
    rows, gaps = left.shape[0], left.shape[1] - 1
    grid = np.ix_(
        *(np.arange(min(n, most)) * n // min(n, most) for n, most in ((rows, 128), (gaps, 32)))
    )
    steps = np.abs(np.diff(left.astype(np.int64)))[grid][(mask[:, 1:] & mask[:, :-1])[grid]]
    full = 3 * int(steps.sum()) // max(steps.size, 1) + 1
    return np.minimum(np.arange(65536) * math.ceil(Fraction(64 << 16, full)) >> 16, 64)


def census(image):
    """Which neighbours are darker, once the image is blurred 1-2-1 down its columns."""
    tall = np.pad(image.astype(np.int64), ((4, 4), (0, 0)), "edge")
    levels = tall[:-2] + 2 * tall[1:-1] + tall[2:]
    return (diamond(levels, 3) < levels)[:, 3:-3]


def census_costs(left, right, first, count):
    """In how many of 24 comparisons two pixels differ, as [y, x, d - first]; at most 10 outside."""
    ours, theirs = (census(image) for image in (left, right))
    columns = np.arange(left.shape[1])[:, None] - np.arange(first, first + count)
    distances = (ours[..., None] != theirs.take(columns, 2, mode="clip")).sum(axis=0)
    return np.where(
        (columns >= 0) & (columns < left.shape[1]), distances, np.minimum(distances, 10)
    )


def path_costs(costs, jumps, p1, dx):
    """Hirschmuller's L for the paths on which (x, y) follows (x - dx, y - 1)."""
    _, columns, count = costs.shape
    change = np.abs(np.arange(count)[:, None] - np.arange(count))
    onward = np.arange(max(dx, 0), columns + min(dx, 0))
    paths = costs.copy()
    for y in range(1, len(costs)):
        before, jump = paths[y - 1, onward - dx], jumps[y, onward, None, None]
        penalties = np.where(change > 1, jump, np.minimum(change * p1, jump))
        paths[y, onward] += (before[:, None] + penalties).min(axis=2) - before.min(axis=1)[:, None]
    return paths


def sgm_costs(left, right, options, mask):
    """The own cost, and what each path adds to it, in few enough bits for a total under 255."""
    costs = census_costs(left, right, options["min_disparity"], options["disparities"])
    costs[~mask] = 0
    strengths, p2 = edge_strengths(left, mask), options["p2"]
    unit = next(2**n for n in itertools.count() if 24 + options["paths"] * (p2 // 2**n) < 255)
    totals = costs.copy()
    # Each quarter turn brings another straight direction, and another diagonal, to point down.
    for turns, dx in itertools.product(range(4), range(options["paths"] // 4)):
        own, image = np.rot90(costs, turns), np.rot90(left, turns).astype(np.int64)
        jumps = p2 - 3 * p2 * strengths[np.abs(image - shifted(image, -dx, -1))] // 256
        totals += np.rot90((path_costs(own, jumps, options["p1"], dx) - own) // unit, -turns)
    return np.moveaxis(totals, 2, 0)


def median(disparity):
    """Of 3x3 pixels, among which a hole is the lowest."""
    lowest = np.where(np.isnan(disparity), -np.inf, disparity)
    medians = ndimage.median_filter(lowest, 3, mode="nearest")
    return np.where(np.isinf(medians), np.nan, medians)


def bridge(disparity):
    """Gives each hole the smaller of its nearest valid neighbours in the row."""

    def latest(rows):
        places = np.where(np.isnan(rows), 0, np.arange(rows.shape[1]))
        return np.take_along_axis(rows, np.maximum.accumulate(places, axis=1), axis=1)

    return np.fmin(latest(disparity), latest(disparity[:, ::-1])[:, ::-1])


def fill(disparity, left, mask=None):
    """Gives each hole the lower weighted median of 13 bridged pixels, weighted by likeness."""
    mask = np.ones(left.shape, bool) if mask is None else mask
    votes = diamond(bridge(disparity), 2, 4)
    differences = np.abs(diamond(left, 2, 4).astype(np.int64) - left)
    weights = np.where(np.isnan(votes), 0, 64 - edge_strengths(left, mask)[differences])
    order = votes.argsort(axis=0)
    running = np.take_along_axis(weights, order, 0).cumsum(axis=0)
    middle = (2 * running >= running[-1]).argmax(axis=0)
    elected = np.take_along_axis(np.sort(votes, axis=0), middle[None], 0)[0]
    return np.where(np.isnan(disparity) & mask, elected, disparity)


def match(left, right, options, mask):
    """Each pixel's costs, and whether it has the texture for them to count."""
    if options["method"] == "sgm":
        return sgm_costs(left, right, options, mask), True
    window = options["window"]
    if options["prefilter"]:
        left, right = (prefilter(image, options["prefilter"]) for image in (left, right))
    costs = cost_volume(left, right, window, options["min_disparity"], options["disparities"])
    return costs, 100 * cost_volume(left, left, window, -1, 1)[0] >= options["texture"] * window**2


def stereo(left, right, options, mask=None):
    """Disparities and confidence, for `options` as --json reports them. Costs must fit 18 bits."""
    mask = np.ones(left.shape, bool) if mask is None else mask != 0
    costs, textured = match(left, right, options, mask)
    best, lowest = costs.argmin(axis=0), costs.min(axis=0)
    far = np.abs(np.arange(len(costs))[:, None, None] - best) > 1
    rival = np.where(far, costs, np.inf).min(axis=0)
    confidence = np.ceil(256 - 256 * np.where(rival, lowest / np.maximum(rival, 1), 1)) / 256
    found = (options["min_disparity"] + best).astype(np.float32)
    if options["subpixel"]:
        found += np.apply_along_axis(lambda each: subpixel(each) / 16.0, 0, costs)
    found[~(mask & textured)] = np.nan
    if options["uniqueness"]:
        found[100 * rival <= (100 + options["uniqueness"]) * lowest] = np.nan
    if options["left_right"]:
        for row, row_costs in zip(found, lowest, strict=True):
            check_left_right(row, row_costs, options["left_right"])
    if options["median"]:
        own, found = found, np.where(mask, median(found), np.nan)
        confidence[~(np.abs(found - own) <= 1)] = 0
    if options["speckle"]:
        hole = -30000
        sixteenths = np.where(np.isnan(found), hole, 16 * found).astype(np.int16)
        cv2.filterSpeckles(sixteenths, hole, options["speckle"], 16 * options["speckle_range"])
        found[sixteenths == hole] = np.nan
    confidence[np.isnan(found)] = 0
    return fill(found, left, mask) if options["fill"] else found, confidence.astype(np.float32)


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
