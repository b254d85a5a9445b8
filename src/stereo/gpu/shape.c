/* Cutting up the tuned GPU matcher, from a count of its instructions and never from timings. */
#include "stereo/gpu/shape.h"

#include "stereo/gpu/sizes.h"

#include <math.h>
#include <stdio.h>

extern const char lk_stereo_basic_text[], lk_stereo_filter_text[], lk_stereo_match_text[];

const lk_gpu_source lk_stereo_basic_source = {"basic stereo", "", lk_stereo_basic_text};
const lk_gpu_source lk_stereo_filter_source = {"stereo filters", "", lk_stereo_filter_text};

lk_gpu_source lk_stereo_match_source(const lk_stereo_shape *shape) {
    return (lk_gpu_source){"stereo matcher", shape->defines, lk_stereo_match_text};
}

enum {
    MOST_LOCAL_BYTES = 48 << 10, /* more would leave a unit too few groups */
    MOST_ITEMS = 256,            /* as would more of these, with their registers */
    REGISTER_WORDS = 64,         /* of costs in a work-item's registers */
    SHORTEST_STRIP = 8,
    MOST_GROUPS_A_UNIT = 16, /* that every CUDA device allows */
    BANK_WORDS = 32,
    MOST_BANDS = 65535,
    /* A unit holds this many work-items at 128 registers each, and three quarters of it at the 168
     * that the longest strip needs with a window above SMALL_WINDOW. */
    ITEMS_A_UNIT = 512,
    SMALL_WINDOW = 15
};

typedef struct job {
    const stereo_settings *settings;
    const lk_gpu_limits *limits;
    int costs_a_word;
    int longest_strip;
} job;

/* An odd number of 16-byte vectors, so that neighbouring pixels are read from different banks. */
static int pixel_words(const job *j, const lk_stereo_shape *shape) {
    return shape->part_slots / j->costs_a_word | 4;
}

/* Strips that are written at once each start where the one before ends, modulo the banks. */
static int strip_skew(const job *j, const lk_stereo_shape *shape) {
    return shape->part_slots / j->costs_a_word % BANK_WORDS;
}

static int table_words(const job *j, const lk_stereo_shape *shape) {
    return shape->parts * shape->strips *
           (shape->strip * pixel_words(j, shape) + strip_skew(j, shape));
}

static double whole_lanes(const job *j, int items) {
    return (double)lk_round_up(items, j->limits->lanes);
}

/* Fills in the rest of a shape from its first five fields, and says if it fits. */
static bool complete(const job *j, lk_stereo_shape *shape) {
    const stereo_settings *settings = j->settings;
    shape->items = shape->strips * shape->parts * shape->part_slots / STEREO_QUAD;
    shape->tiles = (int)lk_divide_up(settings->width, (int64_t)shape->strips * shape->strip);

    /* Each band first sums a window of rows, so there are as few as fill the device once. */
    const bool hungry = shape->strip == j->longest_strip && settings->window > SMALL_WINDOW;
    const int resident = hungry ? ITEMS_A_UNIT * 3 / 4 : ITEMS_A_UNIT;
    shape->groups_a_unit = (int)lk_clamp(resident / lk_round_up(shape->items, j->limits->lanes), 1,
                                         MOST_GROUPS_A_UNIT);
    const int64_t bands =
        lk_clamp((int64_t)j->limits->units * shape->groups_a_unit / shape->tiles, 1, MOST_BANDS);
    shape->bands = (int)lk_divide_up(settings->height, lk_divide_up(settings->height, bands));
    return shape->items <= lk_min(j->limits->group_items, MOST_ITEMS) &&
           4L * table_words(j, shape) <= lk_min(j->limits->local_bytes, MOST_LOCAL_BYTES);
}

/* The instructions that the busiest unit issues, or could have while it waited. */
static double estimate(const job *j, const lk_stereo_shape *shape) {
    const int window = j->settings->window;
    const double sums =
        (8.0 * (shape->strip + window) + 5.0 * shape->strip) * (j->costs_a_word == 1 ? 2.5 : 1);
    const double scan = 130 + 2.2 * shape->part_slots / j->costs_a_word;
    const double items = whole_lanes(j, shape->items);
    const int tasks = shape->strips * shape->strip * shape->parts;
    const int full_rounds = (tasks - 1) / shape->items;
    /* Work-items with nothing to scan leave only part of their time to other groups. */
    const double scans =
        full_rounds + (1 + whole_lanes(j, tasks - full_rounds * shape->items) / items) / 2;
    const double rows = (double)lk_divide_up(j->settings->height, shape->bands);
    const double groups =
        (double)lk_divide_up((int64_t)shape->tiles * shape->bands, j->limits->units);
    const double barriers = 1 + items / 1500;
    return (0.7 * window * sums + rows * (sums + scans * scan)) * barriers *
           fmax(groups * items, 0.75 * ITEMS_A_UNIT);
}

static void try_strips(const job *j, lk_stereo_shape shape, lk_stereo_shape *best) {
    for (shape.strips = 1; complete(j, &shape); shape.strips++)
        if (!best->items || estimate(j, &shape) < estimate(j, best))
            *best = shape;
}

/* With as many quads in a part as pixels in a strip, each work-item has one part to scan. Longer
 * parts, and parts padded further than they need be, can come closer to that. */
static void try_parts(const job *j, int chunks, int strip, lk_stereo_shape *best) {
    const int64_t slots = lk_divide_up(j->settings->disparities, chunks);
    const int most = (int)lk_divide_up(slots, (int64_t)STEREO_QUAD * j->longest_strip);
    for (int parts = max(most - 1, 1); parts <= most; parts++)
        for (int step = STEREO_BLOCK; step <= 4 * STEREO_BLOCK; step *= 2) {
            const int part_slots = (int)lk_round_up(lk_divide_up(slots, parts), step);
            try_strips(
                j,
                (lk_stereo_shape){
                    .chunks = chunks, .parts = parts, .part_slots = part_slots, .strip = strip},
                best);
        }
}

/* Chunks cost memory for each pixel, so there are as few as let the longest strip fit. */
static bool choose(const job *j, lk_stereo_shape *best) {
    *best = (lk_stereo_shape){0};
    for (int chunks = 1; !best->items && chunks <= j->settings->disparities; chunks++)
        try_parts(j, chunks, j->longest_strip, best);
    for (int strip = j->longest_strip / 2; best->items && strip >= SHORTEST_STRIP; strip /= 2)
        try_parts(j, best->chunks, strip, best);
    return best->items != 0;
}

bool lk_stereo_shape_choose(const lk_stereo_setup *setup, const lk_gpu_limits *limits,
                            lk_stereo_shape *shape) {
    const stereo_settings *settings = &setup->settings;
    const bool narrow = setup->size != LK_STEREO_WIDE;
    const int costs_a_word = narrow ? 2 : 1;
    const job j = {settings, limits, costs_a_word, REGISTER_WORDS * costs_a_word / STEREO_QUAD};
    if (limits->group_items < STEREO_ITEMS || !choose(&j, shape))
        return false;
    /* Rounding the parts up may leave the last chunks nothing. */
    shape->chunks =
        (int)lk_divide_up(settings->disparities, (int64_t)shape->parts * shape->part_slots);
    (void)snprintf(shape->defines, sizeof shape->defines,
                   "#define STEREO_SAMPLE %s\n#define NARROW %d\n#define SMALL %d\n"
                   "#define PIXEL_BYTES %d\n#define PREFILTERED %d\n#define WINDOW %d\n"
                   "#define CHUNKS %d\n#define PARTS %d\n#define PART_SLOTS %d\n"
                   "#define STRIP %d\n#define STRIPS %d\n#define GROUPS_A_UNIT %d\n"
                   "#define PIXEL_WORDS %d\n#define STRIP_SKEW %d\n#define TABLE_WORDS %d\n",
                   narrow ? "uchar" : "ushort", narrow, setup->size == LK_STEREO_SMALL,
                   settings->pixel_bytes, settings->prefilter != 0, settings->window, shape->chunks,
                   shape->parts, shape->part_slots, shape->strip, shape->strips,
                   shape->groups_a_unit, pixel_words(&j, shape), strip_skew(&j, shape),
                   table_words(&j, shape));
    return true;
}
