/* Sizing the Sobel kernels' blocks, and the text that specialises them. */
#include "sobel/gpu/shape.h"

#include <stdio.h>
#include <stdlib.h>

extern const char lk_sobel_basic_text[], lk_sobel_tuned_text[];

static int knob(const char *n, int d) { return getenv(n) ? atoi(getenv(n)) : d; }

lk_sobel_shape lk_sobel_shape_choose(const sobel_settings *s, int64_t frames, lk_variant variant,
                                     const lk_gpu_limits *limits) {
    (void)frames;
    lk_sobel_shape shape = {.items = (int)lk_min(SOBEL_ITEMS, limits->group_items), .columns = 1, .rows = 1};
    int widest = s->bytes;
    for (int output = 0; output < SOBEL_OUTPUTS; output++)
        if (s->outputs >> output & 1)
            widest = (int)lk_max(widest, sobel_result_bytes(s, output));
    const int columns = widest == 4 ? 4 : 8;
    const int lines = columns * lk_sobel_pixel_bytes(s) / 4;
    const int rows = (int)lk_min(knob("ROWS", 4), lk_min(limits->local_bytes, 32 << 10) / (lines * 4 * SOBEL_ITEMS));
    if (variant != LK_VARIANT_TUNED || shape.items < SOBEL_ITEMS || rows < 1)
        return shape;
    shape = (lk_sobel_shape){true, SOBEL_ITEMS, columns, rows, ""};
    (void)snprintf(shape.defines, sizeof shape.defines,
                   "#define SOBEL_BYTES %d\n#define SOBEL_TAPS %d\n#define SOBEL_RADIUS %d\n"
                   "#define SOBEL_WANTED %d\n#define SOBEL_COLOUR %d\n#define SOBEL_L1 %d\n"
                   "#define SOBEL_SATURATE %d\n#define SOBEL_ZEROED %d\n#define SOBEL_COLUMNS %d\n"
                   "#define SOBEL_ROWS %d\n#define SOBEL_LINES %d\n#define SOBEL_GROUPS %d\n#define SOBEL_ANY_GROUPS %d\n#define SOBEL_PAIRED %d\n",
                   s->bytes, s->taps, sobel_radius(s->taps), s->outputs, s->colour, s->l1,
                   s->saturate, s->border == SOBEL_ZERO, columns, rows, rows * lines, knob("GROUPS_", 1), knob("ANY", 1), knob("P", 1) && sobel_is_narrow(s) && columns == 8);
    return shape;
}

lk_gpu_source lk_sobel_source(const lk_sobel_shape *shape) {
    return (lk_gpu_source){"sobel", shape->defines,
                           shape->tuned ? lk_sobel_tuned_text : lk_sobel_basic_text};
}
