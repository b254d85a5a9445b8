/* Cutting up the tuned SGM kernels. */
#include "stereo/gpu/sgm_shape.h"

#include "stereo/gpu/sizes.h"

#include <stdio.h>

extern const char lk_stereo_encode_text[], lk_stereo_walk_text[];

enum {
    MOST_LANES = 32, /* that can exchange values without a barrier */
    FEWEST_LANES = 4,
    MOST_SLOTS = 128, /* whose sums a work-item's registers hold */
    /* Steps of a turn, times slots: as many loads as fit in registers. Along a row, neighbouring
     * pixels share most of theirs. */
    ROW_LOADS = 32,
    COLUMN_LOADS = 24,
    MOST_STEPS = ROW_LOADS / STEREO_QUAD,
    /* A unit holds this many work-items at 128 registers each. The rows are fewer, and take 168. */
    ITEMS_A_UNIT = 512,
    ROW_ITEMS_A_UNIT = 384,
    ROOMY_SLOTS = 12 /* with more than these, a work-item gets all the registers that it can have */
};

lk_gpu_source lk_sgm_walk_source(const lk_sgm_shape *shape) {
    return (lk_gpu_source){"stereo paths", shape->defines, lk_stereo_walk_text};
}

lk_gpu_source lk_sgm_encode_source(const stereo_settings *settings) {
    return (lk_gpu_source){"stereo census",
                           settings->pixel_bytes == 1 ? "#define PIXEL_BYTES 1\n"
                                                      : "#define PIXEL_BYTES 2\n",
                           lk_stereo_encode_text};
}

bool lk_sgm_is_tuned(const stereo_settings *settings, const lk_gpu_limits *limits) {
    return limits->group_items >= STEREO_ITEMS && settings->disparities <= MOST_LANES * MOST_SLOTS;
}

static int lanes_for(int disparities) {
    int lanes = FEWEST_LANES;
    while (lanes < MOST_LANES && lanes * STEREO_QUAD < disparities)
        lanes *= 2;
    return lanes;
}

static int slots_for(int disparities) {
    return (int)lk_round_up(lk_divide_up(disparities, lanes_for(disparities)), STEREO_QUAD);
}

static int steps_for(int loads, int slots) {
    return max(loads / slots, 1);
}

/* Kernels are built for it, so it is rounded up by as much as an eighth, for similar widths to
 * share them. A line is lengthened by less than two turns. */
static int volume_pitch(const stereo_settings *settings) {
    const unsigned least = (unsigned)settings->width + 2 * MOST_STEPS;
    return (int)lk_round_up(least,
                            lk_max((1U << (31 - __builtin_clz(least))) / 8, 2L * MOST_STEPS));
}

/* Rows share nothing, so their groups are the least that can be spread over the units. Neighbouring
 * columns share their codes. A CPU's driver builds too slowly to gain from long turns or from a
 * program for each pitch. */
lk_sgm_shape lk_sgm_shape_choose(const stereo_settings *settings, int axis, bool is_gpu) {
    const int disparities = settings->disparities;
    const bool on_rows = axis == STEREO_ROWS;
    const int items = on_rows ? MOST_LANES : STEREO_ITEMS;
    lk_sgm_shape shape = {.lanes = lanes_for(disparities), .slots = slots_for(disparities)};
    shape.lines = items / shape.lanes;
    shape.steps = steps_for(on_rows ? ROW_LOADS : COLUMN_LOADS, shape.slots);
    if (!is_gpu)
        shape.steps = shape.steps % 2 ? 1 : 2; /* which the volume's length also suits */

    const int most_parts = max(shape.lanes / (2 * shape.steps), 1);
    const int64_t part_slots = /* two blocks leave room for a part's summary */
        lk_round_up(lk_max(lk_divide_up(disparities, most_parts), 2L * STEREO_BLOCK), STEREO_BLOCK);
    const int resident = shape.slots > ROOMY_SLOTS ? ITEMS_A_UNIT / 2
                         : on_rows                 ? ROW_ITEMS_A_UNIT
                                                   : ITEMS_A_UNIT;
    char pitch[32] = "given.pitch";
    if (is_gpu)
        (void)snprintf(pitch, sizeof pitch, "%d",
                       volume_pitch(settings) + shape.lanes * shape.slots);
    (void)snprintf(shape.defines, sizeof shape.defines,
                   "#define AXIS %d\n#define DISPARITIES %d\n#define LANES %d\n#define SLOTS %d\n"
                   "#define LINES %d\n#define STEPS %d\n#define GROUPS_A_UNIT %d\n"
                   "#define MASKED %d\n#define PATH_SHIFT %d\n#define PITCH %s\n"
                   "#define NARROW 1\n#define PARTS %d\n#define PART_SLOTS %d\n",
                   min(axis, STEREO_FALLING), disparities, shape.lanes, shape.slots, shape.lines,
                   shape.steps, resident / items, settings->mask, settings->path_shift, pitch,
                   (int)lk_divide_up(disparities, part_slots), (int)part_slots);
    return shape;
}

int lk_sgm_lay_out(stereo_settings *settings, lk_stereo_sizes *sizes) {
    const int slots = slots_for(settings->disparities);
    const int64_t length = lk_round_up(settings->height, 2L * steps_for(COLUMN_LOADS, slots));
    const int64_t rows = lk_round_up(length, STEREO_PREPARE_ROWS);
    settings->reach = lanes_for(settings->disparities) * slots - 1;
    settings->pitch = volume_pitch(settings) + settings->reach + 1;
    *sizes = lk_stereo_sizes_of(settings, 0);
    sizes->bytes[LK_STEREO_RIGHT_PLANE] = rows * settings->pitch * (int64_t)sizeof(uint);
    sizes->bytes[LK_STEREO_LEFT_PLANE] = 2 * sizes->bytes[LK_STEREO_RIGHT_PLANE];
    sizes->bytes[LK_STEREO_VOLUME] =
        lk_round_up(settings->disparities, slots) * volume_pitch(settings) * length;
    sizes->bytes[LK_STEREO_LINES] = 0;
    return (int)rows;
}
