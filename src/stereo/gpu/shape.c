/* Cutting up the tuned GPU matcher, from a count of its instructions and never from timings. */
#include "stereo/gpu/shape.h"

#include "stereo/gpu/sizes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

extern const char lk_stereo_basic_text[], lk_stereo_filter_text[], lk_stereo_match_text[];

const lk_gpu_source lk_stereo_basic_source = {"basic stereo", "", lk_stereo_basic_text};
const lk_gpu_source lk_stereo_filter_source = {"stereo filters", "", lk_stereo_filter_text};

lk_gpu_source lk_stereo_match_source(const lk_stereo_shape *shape) {
    return (lk_gpu_source){"stereo matcher", shape->defines, lk_stereo_match_text};
}

enum {
    MOST_LOCAL_BYTES = 48 << 10, /* more would leave a unit too few groups */
    MOST_ITEMS = 256,            /* as would more of these, with their registers */
    STRIP_WORDS = 64,            /* of costs in a work-item's registers */
    FEWEST_STRIP = 8,
    BANK_WORDS = 32,
    ITEMS_A_UNIT = 512, /* at 128 registers each */
    MOST_BANDS = 65535
};

static int knob(const char *name, int value) {
    const char *e = getenv(name);
    return e && atoi(e) ? atoi(e) : value;
}

static int costs_a_word(const lk_stereo_setup *setup) {
    return setup->narrow ? 2 : 1;
}

/* An odd number of 16-byte vectors, so that neighbouring pixels are read from different banks. */
static int pixel_words(const lk_stereo_setup *setup, const lk_stereo_shape *shape) {
    return shape->part_slots / costs_a_word(setup) | 4;
}

/* Strips that are written at once each start where the one before ends, modulo the banks. */
static int strip_skew(const lk_stereo_setup *setup, const lk_stereo_shape *shape) {
    return shape->part_slots / costs_a_word(setup) % BANK_WORDS;
}

static int table_words(const lk_stereo_setup *setup, const lk_stereo_shape *shape) {
    return shape->parts * shape->strips *
           (shape->strip * pixel_words(setup, shape) + strip_skew(setup, shape));
}

static bool fits(const lk_stereo_setup *setup, const lk_gpu_limits *limits,
                 const lk_stereo_shape *shape) {
    return shape->items <= lk_min(limits->group_items, MOST_ITEMS) &&
           4L * table_words(setup, shape) <= lk_min(limits->local_bytes, MOST_LOCAL_BYTES);
}

/* Fills in the rest of a shape from its chunks, strip and strips. */
static void complete(const lk_stereo_setup *setup, const lk_gpu_limits *limits,
                     lk_stereo_shape *shape) {
    const stereo_settings *settings = &setup->settings;
    const int64_t slots = lk_divide_up(settings->disparities, shape->chunks);
    /* With as many quads in a part as pixels in a strip, every work-item has one part to scan. */
    shape->parts = (int)lk_divide_up(slots, STEREO_QUAD * STRIP_WORDS / 4 * costs_a_word(setup));
    shape->part_slots = (int)lk_round_up(lk_divide_up(slots, shape->parts), STEREO_BLOCK);
    shape->items = shape->strips * shape->parts * shape->part_slots / STEREO_QUAD;
    shape->tiles = (int)lk_divide_up(settings->width, (int64_t)shape->strips * shape->strip);

    /* Each band first sums a window of rows, so there are as few as fill the device once. */
    const int64_t groups =
        limits->units *
        lk_max(knob("IU", ITEMS_A_UNIT) / lk_round_up(shape->items, limits->lanes), 1);
    const int64_t rows =
        lk_max(lk_divide_up(settings->height, lk_clamp(groups / shape->tiles, 1, MOST_BANDS)),
               knob("MR", 2));
    shape->bands = (int)lk_divide_up(settings->height, rows);
}

/* In instructions of one work-item, times the share of the device that the launch asks for. */
static double estimate(const lk_stereo_setup *setup, const lk_gpu_limits *limits,
                       const lk_stereo_shape *shape) {
    const int window = setup->settings.window;
    const double sums =
        (8.0 * (shape->strip + window) + 5.0 * shape->strip) * (setup->narrow ? 1 : 2.5);
    const double rounds =
        (double)lk_divide_up((int64_t)shape->strips * shape->strip * shape->parts, shape->items);
    const double scan = 130 + 2.2 * shape->part_slots / costs_a_word(setup);
    const double rows = (double)lk_divide_up(setup->settings.height, shape->bands);
    const double items =
        (double)lk_round_up(shape->items, limits->lanes) * shape->tiles * shape->bands;
    const double load = fmax(items / limits->units / ITEMS_A_UNIT, 0.6);
    /* Barriers cost more in a larger group. */
    return (0.7 * window * sums + rows * (sums + rounds * scan)) * load *
           (1 + shape->items / 2000.0);
}

/* The best shape with this many chunks, if there is one. */
static bool choose_strips(const lk_stereo_setup *setup, const lk_gpu_limits *limits, int chunks,
                          int fewest, lk_stereo_shape *best) {
    double lowest = INFINITY;
    for (int strip = STRIP_WORDS / 4 * costs_a_word(setup); strip >= fewest; strip /= 2)
        for (int strips = 1;; strips++) {
            lk_stereo_shape shape = {.chunks = chunks, .strip = strip, .strips = strips};
            complete(setup, limits, &shape);
            if (!fits(setup, limits, &shape))
                break;
            if (knob("SX", strip) != strip || knob("SS", strips) != strips)
                continue;
            const double cost = estimate(setup, limits, &shape);
            if (cost < lowest) {
                lowest = cost;
                *best = shape;
            }
        }
    return lowest < INFINITY;
}

bool lk_stereo_shape_choose(const lk_stereo_setup *setup, const lk_gpu_limits *limits,
                            lk_stereo_shape *shape) {
    const stereo_settings *settings = &setup->settings;
    if (limits->group_items < STEREO_ITEMS)
        return false;
    /* Chunks cost memory for each pixel, so one chunk of any shape comes first. */
    int chunks = 1;
    while (!choose_strips(setup, limits, chunks,
                          chunks == 1 ? FEWEST_STRIP : STRIP_WORDS / 4 * costs_a_word(setup),
                          shape))
        if (++chunks > settings->disparities)
            return false;
    /* Rounding the parts up may leave the last chunks nothing. */
    shape->chunks =
        (int)lk_divide_up(settings->disparities, (int64_t)shape->parts * shape->part_slots);
    (void)snprintf(
        shape->defines, sizeof shape->defines,
        "#define STEREO_SAMPLE %s\n#define NARROW %d\n#define SMALL %d\n"
        "#define PIXEL_BYTES %d\n#define PREFILTERED %d\n#define WINDOW %d\n"
        "#define CHUNKS %d\n#define PARTS %d\n#define PART_SLOTS %d\n"
        "#define STRIP %d\n#define STRIPS %d\n"
        "#define PIXEL_WORDS %d\n#define STRIP_SKEW %d\n#define TABLE_WORDS %d\n%s\n",
        setup->narrow ? "uchar" : "ushort", setup->narrow, setup->narrow && setup->spread < 64,
        settings->pixel_bytes, settings->prefilter != 0, settings->window, shape->chunks,
        shape->parts, shape->part_slots, shape->strip, shape->strips, pixel_words(setup, shape),
        strip_skew(setup, shape), table_words(setup, shape), getenv("XD") ? getenv("XD") : "");
    if (getenv("SHOW"))
        fprintf(stderr, "[strip %d x%d items %d parts %d chunks %d tiles %d bands %d] ",
                shape->strip, shape->strips, shape->items, shape->parts, shape->chunks,
                shape->tiles, shape->bands);
    return true;
}
