/* Sizing the Sobel kernels' blocks, and the text that specialises them. */
#include "sobel/gpu/shape.h"

#include <stdio.h>

extern const char lk_sobel_basic_text[], lk_sobel_tuned_text[];

/* A block's rows, and the groups that must fit a unit at once, which bounds the registers. */
typedef struct tuning {
    int rows, groups;
} tuning;

/* Measured on Hopper. A lone dx or dy gains from fewer rows read twice, once the image has blocks
 * enough, and a magnitude from more groups to hide its arithmetic behind. The rest need their
 * registers. */
static tuning tune(const sobel_settings *s) {
    const bool large = (int64_t)s->rows * s->columns >= 1 << 23;
    if (s->bytes > 1 || s->colour || sobel_radius(s->taps) > 1)
        return (tuning){4, 4};
    if (s->outputs == 1 << SOBEL_MAGNITUDE || s->outputs == 1 << SOBEL_MASK)
        return (tuning){4, 10};
    return (tuning){large && (s->outputs == 1 << SOBEL_DX || s->outputs == 1 << SOBEL_DY) ? 8 : 4,
                    6};
}

lk_sobel_shape lk_sobel_shape_choose(const sobel_settings *s, lk_variant variant,
                                     const lk_gpu_limits *limits) {
    int widest = s->bytes;
    for (int output = 0; output < SOBEL_OUTPUTS; output++)
        if (s->outputs >> output & 1)
            widest = (int)lk_max(widest, sobel_result_bytes(s, output));
    const int columns = widest == 4 ? 4 : 8; /* at most 16 bytes, the widest access */
    const int words = columns * lk_sobel_pixel_bytes(s) / 4; /* of a row's results */
    const tuning t = tune(s);
    const int rows = (int)lk_min(t.rows, limits->local_bytes / (words * 4 * SOBEL_ITEMS));
    if (variant != LK_VARIANT_TUNED || limits->group_items < SOBEL_ITEMS || rows < 1)
        return (lk_sobel_shape){
            .items = (int)lk_min(SOBEL_ITEMS, limits->group_items), .columns = 1, .rows = 1};
    lk_sobel_shape shape = {true, SOBEL_ITEMS, columns, rows, ""};
    (void)snprintf(shape.defines, sizeof shape.defines,
                   "#define SOBEL_BYTES %d\n#define SOBEL_TAPS %d\n#define SOBEL_RADIUS %d\n"
                   "#define SOBEL_WANTED %d\n#define SOBEL_COLOUR %d\n#define SOBEL_L1 %d\n"
                   "#define SOBEL_SATURATE %d\n#define SOBEL_ZEROED %d\n#define SOBEL_COLUMNS %d\n"
                   "#define SOBEL_ROWS %d\n#define SOBEL_LINES %d\n#define SOBEL_GROUPS %d\n",
                   s->bytes, s->taps, sobel_radius(s->taps), s->outputs, s->colour, s->l1,
                   s->saturate, s->border == SOBEL_ZERO, columns, rows, rows * words, t.groups);
    return shape;
}

lk_gpu_source lk_sobel_source(const lk_sobel_shape *shape) {
    return (lk_gpu_source){"sobel", shape->defines,
                           shape->tuned ? lk_sobel_tuned_text : lk_sobel_basic_text};
}
