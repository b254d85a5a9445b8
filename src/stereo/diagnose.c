/* Finding why a pair matches poorly, from where a sample of its patches really match.
 *
 * Patches are compared by the signs of their horizontal gradients, which depend on neither lighting
 * nor bit depth, so that one fixed cost separates a match from chance. Large images are read in
 * blocks, which keeps a patch above the noise and the search short. Each search widens only if the
 * one before it failed: the planned range, then more of the row, then other rows, then the whole
 * row. */
#include "core/array.h"
#include "core/base.h"
#include "lockstep/stereo.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 16,              /* of a patch, in signs: a row of them is one vector on any processor */
    BORDER = 3,             /* blocks that a row of signs reads beyond its own count */
    PIXELS_PER_SCALE = 600, /* blocks grow by a pixel for each this many columns of the image */
    MAX_SCALE = 16,
    GRID_COLUMNS = 8,
    GRID_ROWS = 6,
    MAX_PATCHES = GRID_COLUMNS * GRID_ROWS,
    TRIES = 3, /* places in a cell of the grid, of which the most textured is taken */

    /* Unrelated patches cost about SIDE * SIDE. */
    SURE_COST = SIDE * SIDE * 30 / 100,  /* too low to look any further */
    MATCH_COST = SIDE * SIDE * 45 / 100, /* low enough, if the match stands out */
    MARGIN = SIDE * SIDE * 12 / 100,     /* it stands out if every rival costs this much more */
    ROW_MARGIN = 3, /* and on another row, if its own row costs this much more */
    PEAK = 3,       /* blocks; places this near a match are not rivals */

    FAR_ROWS = 24,  /* blocks searched above and below */
    PROBE_STEP = 3, /* the far search starts on every third patch, to cover the image early */
    MIN_VOTES = 4   /* fewer patches than this prove nothing */
};

/* An inclusive range of disparities. */
typedef struct span {
    int low, high;
} span;

typedef struct match {
    int disparity, row_offset, cost;
    bool distinct;
} match;

typedef struct patch {
    int x, y;
    match best;
} patch;

typedef struct survey {
    const lk_array *left, *right;
    int width, height;
    int scale; /* the side of a block, in pixels */
    span planned, wide, whole;
    int32_t *sums; /* these three are scratch for the largest search */
    uint16_t *costs;
    uint8_t *signs;
    patch patches[MAX_PATCHES];
    int count;
} survey;

static int pixel(const void *row, lk_type type, int x) {
    return type == LK_U8 ? ((const uint8_t *)row)[x] : ((const uint16_t *)row)[x];
}

/* Sums `count` blocks from (x, y) rightwards. A block overlaps the one below by a row, so that even
 * the smallest averages some noise away. `sums` has room for a value for each column of pixels. */
static void sum_blocks(const lk_array *image, int x, int y, int scale, int count,
                       int32_t *restrict sums) {
    const lk_type type = image->type;
    memset(sums, 0, sizeof *sums * count * scale);
    for (int j = 0; j <= scale; j++) {
        const void *row = lk_array_row(image, y + j);
        for (int i = 0; i < count * scale; i++)
            sums[i] += pixel(row, type, x + i);
    }
    for (int i = 0; i < count && scale > 1; i++) {
        int32_t sum = 0;
        for (int k = 0; k < scale; k++)
            sum += sums[i * scale + k];
        sums[i] = sum;
    }
}

static int32_t gradient(const int32_t *sums) {
    return sums[3] + sums[2] - sums[1] - sums[0];
}

/* 0 where the image falls, 1 where it is level and 2 where it rises. */
static void take_signs(const survey *s, const lk_array *image, int x, int y, int scale, int columns,
                       int rows, uint8_t *restrict signs) {
    int32_t *sums = s->sums;
    for (int j = 0; j < rows; j++, signs += columns) {
        sum_blocks(image, x, y + j * scale, scale, columns + BORDER, sums);
        for (int i = 0; i < columns; i++)
            signs[i] = (uint8_t)((gradient(sums + i) > 0) + (gradient(sums + i) >= 0));
    }
}

/* Adds up the gradients' lengths in bits, so that texture all over outweighs one strong edge. */
static int texture_at(const survey *s, int x, int y) {
    int bits = 0;
    for (int j = 1; j < SIDE; j += 4) {
        sum_blocks(s->left, x, y + j * s->scale, s->scale, SIDE + BORDER, s->sums);
        for (int i = 0; i < SIDE; i++)
            bits += 31 - __builtin_clz(2 * abs(gradient(s->sums + i)) + 1);
    }
    return bits;
}

/* Takes a patch from each cell of a grid, unless the cell is flat. Patches do not overlap. */
static void choose_patches(survey *s) {
    const int side = (SIDE + BORDER) * s->scale;
    const int columns = lk_min(GRID_COLUMNS, s->width / side);
    const int rows = lk_min(GRID_ROWS, s->height / side);
    for (int cell = 0; cell < columns * rows; cell++) {
        const int width = s->width / columns, height = s->height / rows;
        int most = 0;
        for (int step = 1; step < 2 * TRIES; step += 2) {
            const int x = cell % columns * width + (width - side) * step / (2 * TRIES);
            const int y = cell / columns * height + (height - side) * step / (2 * TRIES);
            const int texture = texture_at(s, x, y);
            if (texture > most) {
                most = texture;
                s->patches[s->count] = (patch){.x = x, .y = y};
            }
        }
        s->count += most >= 2 * SIDE;
    }
}

static int cost_at(const uint8_t *signs, const uint8_t *other, int stride) {
    int cost = 0;
    for (int j = 0; j < SIDE; j++, signs += SIDE, other += stride) {
#pragma GCC unroll 1 /* kept whole, the loop becomes one sum-of-differences instruction */
        for (int i = 0; i < SIDE; i++)
            cost += abs(signs[i] - other[i]);
    }
    return cost;
}

/* Whether the lowest of a grid of costs, at index `best`, stands out. */
static bool is_distinct(const uint16_t *costs, int columns, int rows, int best) {
    if (costs[best] > MATCH_COST)
        return false;
    for (int i = 0; i < columns * rows; i++)
        if (costs[i] < costs[best] + MARGIN &&
            (abs(i % columns - best % columns) > PEAK || abs(i / columns - best / columns) > PEAK))
            return false;
    return true;
}

/* The best place for a patch, in steps of `scale` pixels, among these disparities and up to `reach`
 * steps above or below. Ties go to its own row. */
static match search(const survey *s, const patch *p, int scale, span disparities, int reach) {
    const int x = lk_max(p->x - disparities.high, 0);
    const int last_x = lk_min(p->x - disparities.low, s->width - (SIDE + BORDER) * scale);
    if (last_x < x)
        return (match){.cost = INT_MAX};
    const int above = lk_min(reach, p->y / scale);
    const int below = lk_min(reach, (s->height - 1 - p->y) / scale - SIDE);
    const int columns = (last_x - x) / scale + 1, rows = above + 1 + below;
    const int stride = columns + SIDE - 1;
    uint8_t signs[SIDE * SIDE];
    take_signs(s, s->left, p->x, p->y, scale, SIDE, SIDE, signs);
    take_signs(s, s->right, x, p->y - above * scale, scale, stride, rows + SIDE - 1, s->signs);
    int best = 0, lowest = INT_MAX;
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++) {
            const int cost = cost_at(signs, s->signs + j * stride + i, stride);
            s->costs[j * columns + i] = (uint16_t)cost;
            if (cost - (j == above) < lowest) {
                lowest = cost;
                best = j * columns + i;
            }
        }
    return (match){p->x - x - best % columns * scale, (best / columns - above) * scale, lowest,
                   is_distinct(s->costs, columns, rows, best)};
}

static match search_row(const survey *s, const patch *p, span widest) {
    const int scale = s->scale;
    match best = search(s, p, scale, s->planned, 0);
    /* At an end of the range, the cost may still be falling. */
    if (best.cost <= SURE_COST && best.disparity >= s->planned.low + scale &&
        best.disparity < s->planned.high)
        best.distinct = true;
    else
        best = search(s, p, scale, widest, 0);
    if (!best.distinct)
        return best;
    /* A patch still matches on its own row when it belongs a few rows away. */
    const span around = {best.disparity - 2 * scale, best.disparity + 2 * scale};
    const match level = search(s, p, 1, around, 0), near = search(s, p, 1, around, PEAK * scale);
    if (near.cost + ROW_MARGIN <= level.cost && near.cost <= MATCH_COST)
        best.row_offset = near.row_offset;
    return best;
}

static bool is_off_row(match m) {
    return m.distinct && abs(m.row_offset) > 1;
}

static int compare_integers(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* Lets the patches that have a distinct match vote, and returns how many there are. */
static int vote(const survey *s, lk_stereo_hints *hints) {
    int disparities[MAX_PATCHES], offsets[MAX_PATCHES];
    int votes = 0, off_row = 0, outside = 0, negative = 0;
    for (int i = 0; i < s->count; i++) {
        const match m = s->patches[i].best;
        if (!m.distinct)
            continue;
        disparities[votes++] = m.disparity;
        if (is_off_row(m))
            offsets[off_row++] = m.row_offset;
        outside +=
            m.disparity < s->planned.low - s->scale || m.disparity > s->planned.high + s->scale;
        negative += m.disparity <= lk_min(0, s->planned.low) - s->scale;
    }
    qsort(disparities, votes, sizeof(int), compare_integers);
    qsort(offsets, off_row, sizeof(int), compare_integers);
    *hints = (lk_stereo_hints){0};
    hints->unrectified = off_row >= MIN_VOTES && 2 * off_row > votes;
    if (hints->unrectified)
        hints->row_offset = offsets[off_row / 2];
    hints->swapped = negative >= MIN_VOTES && 4 * negative >= 3 * votes;
    hints->range_short = !hints->swapped && outside >= MIN_VOTES && 10 * outside >= votes;
    if (hints->swapped || hints->range_short) {
        /* The outermost vote on each side is the likeliest to be a false match. */
        hints->lowest = disparities[1];
        hints->highest = disparities[votes - 2];
    }
    return votes;
}

/* Searches other rows too, which is slow. It gives up, and returns false, if the first patches have
 * no match there either. */
static bool search_far(survey *s) {
    int found = 0;
    for (int first = 0; first < PROBE_STEP; first++) {
        for (int i = first; i < s->count; i += PROBE_STEP) {
            patch *p = &s->patches[i];
            p->best = search(s, p, s->scale, s->wide, FAR_ROWS);
            found += is_off_row(p->best);
        }
        if (found == 0)
            return false;
    }
    return true;
}

static int vote_on_rows(survey *s, span widest, lk_stereo_hints *hints) {
    for (int i = 0; i < s->count; i++)
        s->patches[i].best = search_row(s, &s->patches[i], widest);
    return vote(s, hints);
}

static void run_survey(survey *s, lk_stereo_hints *hints) {
    choose_patches(s);
    const int votes = vote_on_rows(s, s->wide, hints);
    if (3 * votes >= s->count && !hints->unrectified)
        return;
    lk_stereo_hints other;
    if ((search_far(s) && vote(s, &other) >= votes && other.unrectified) ||
        (!hints->unrectified && vote_on_rows(s, s->whole, &other) > votes))
        *hints = other;
}

static lk_status check_image(const lk_array *image, const char *role, const lk_array *like) {
    LK_TRY(lk_image_check(image, role, like->type, like->shape[0], like->shape[1]));
    if (image->memory != LK_MEMORY_HOST || (image->type != LK_U8 && image->type != LK_U16))
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s must be uint8 or uint16, in host memory", role);
    if (lk_max(image->shape[0], image->shape[1]) > LK_STEREO_MAX_SIDE)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s has a side over %d", role, LK_STEREO_MAX_SIDE);
    return LK_OK;
}

lk_status lk_stereo_diagnose(const lk_stereo_plan *plan, const lk_array *left,
                             const lk_array *right, lk_stereo_hints *hints) {
    if (!plan || !left || !hints)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a diagnosis needs a plan, a pair and a place for hints");
    LK_TRY(check_image(left, "the left image", left));
    LK_TRY(check_image(right, "the right image", left));

    const lk_stereo_options *options = lk_stereo_plan_options(plan);
    const int width = left->shape[1], height = left->shape[0];
    const int scale = lk_clamp(lk_min(width, 3 * height) / PIXELS_PER_SCALE, 1, MAX_SCALE);
    const int reach = lk_min(width / 3, scale * PIXELS_PER_SCALE);
    const span planned = {options->min_disparity,
                          options->min_disparity + options->disparities - 1};
    survey s = {.left = left,
                .right = right,
                .width = width,
                .height = height,
                .scale = scale,
                .planned = planned,
                .wide = {lk_min(planned.low, -reach), lk_max(planned.high, reach)},
                .whole = {lk_min(planned.low, -3 * reach), lk_max(planned.high, 3 * reach)}};
    const int64_t columns = s.whole.high - s.whole.low + 2 * SIDE * scale;
    const int64_t rows = 2 * lk_max(FAR_ROWS, PEAK * scale) + SIDE;
    s.sums = lk_allocate(columns * (int64_t)sizeof *s.sums);
    s.costs = lk_allocate(columns * rows * (int64_t)sizeof *s.costs);
    s.signs = lk_allocate(columns * rows);
    const lk_status status = s.sums && s.costs && s.signs ? LK_OK : LK_ERROR_MEMORY;
    if (status == LK_OK)
        run_survey(&s, hints);
    free(s.sums);
    free(s.costs);
    free(s.signs);
    return status;
}
