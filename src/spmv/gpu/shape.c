/* Choosing the sizes of the product on slices. They were measured on an H200, and change no sum. */
#include "spmv/gpu/shape.h"

#include <stdio.h>

enum {
    SMALL_GROUP = 4,     /* bundles: a unit never waits long for a group's last one */
    SHARED_WIDTH = 8,    /* of slices on average; narrower ones make too little use of x */
    FILLING_SLOTS = 4096 /* a unit: under this, large groups would leave some units idle */
};

extern const char lk_spmv_rows_text[], lk_spmv_slices_text[];

bool lk_spmv_shares_gathers(const lk_spmv_slices *s, const lk_gpu_limits *limits) {
    int64_t slots = 0, gathered = 0;
    for (const spmv_slice *slice = s->slices; slice < s->slices + s->count; slice++) {
        slots += spmv_width(*slice);
        gathered += spmv_offset_bytes(*slice) > 0 && spmv_run(*slice) == 1 ? spmv_width(*slice) : 0;
    }
    return 2 * gathered > slots && slots >= (int64_t)FILLING_SLOTS * limits->units &&
           (s->ranks || slots >= SHARED_WIDTH * s->count);
}

lk_spmv_shape lk_spmv_shape_choose(lk_type type, const lk_gpu_limits *limits, bool has_shuffles,
                                   bool shares_gathers) {
    /* A CPU's driver gains nothing from long batches, and takes a minute to compile them. */
    if (limits->lanes < SPMV_LANES)
        return (lk_spmv_shape){1, 1, 64, 2, 2, 2};
    /* As many bundles run on a unit as leave each the registers for its batches. */
    const int at_once = type == LK_F32 ? 40 : 32;
    lk_spmv_shape shape = type == LK_F32    ? (lk_spmv_shape){.batch = 8, 4, 4}
                          : type == LK_C128 ? (lk_spmv_shape){.batch = 4, 2, 2}
                                            : (lk_spmv_shape){.batch = 8, 4, 8};
    /* The bundles of a group are neighbours, so a large one keeps one part of x in the cache. */
    shape.bundles = !has_shuffles ? 1 : shares_gathers ? at_once : SMALL_GROUP;
    while (shape.bundles > 1 && shape.bundles * SPMV_LANES > limits->group_items)
        shape.bundles /= 2;
    shape.groups = at_once / shape.bundles;
    shape.slots = shares_gathers ? 64 : 32;
    return shape;
}

lk_gpu_source lk_spmv_source(lk_type type, const lk_spmv_shape *shape, lk_spmv_defines *defines) {
    const int used = snprintf(defines->text, sizeof defines->text,
                              "#define SPMV_DOUBLE %d\n#define SPMV_PARTS %d\n",
                              lk_spmv_is_double(type), lk_spmv_is_complex(type) + 1);
    if (!shape)
        return (lk_gpu_source){"SpMV (CSR)", defines->text, lk_spmv_rows_text};
    (void)snprintf(defines->text + used, sizeof defines->text - (size_t)used,
                   "#define SPMV_BUNDLES %d\n#define SPMV_GROUPS %d\n#define SPMV_BATCH %d\n"
                   "#define SPMV_RUN_BATCH %d\n#define SPMV_STACK_BATCH %d\n",
                   shape->bundles, shape->groups, shape->batch, shape->run_batch,
                   shape->stack_batch);
    return (lk_gpu_source){"SpMV (slices)", defines->text, lk_spmv_slices_text};
}
