/* Choosing the sizes of the product on slices, which were measured on an H200, and the forms that
 * get code of their own. Code for them all would take many seconds to build. */
#include "spmv/gpu/shape.h"

#include <stdio.h>

enum {
    FORMS = 3 * 3 * 3,
    SMALL_SLOTS = 128,    /* a unit: a smaller matrix takes a few microseconds with any code */
    SMALL_GROUP = 4,      /* bundles: a unit never waits long for a group's last one */
    FILLING_SLOTS = 4096, /* a unit: under this, large groups would leave some units idle */
    SHARED_WIDTH = 8      /* of slices on average; narrower ones make too little use of x */
};

extern const char lk_spmv_rows_text[], lk_spmv_slices_text[];

typedef struct census {
    spmv_form forms[FORMS];
    int64_t slots[FORMS];
    int64_t all, gathered; /* the latter with an offset for each entry */
} census;

static void take_census(const lk_spmv_slices *s, lk_type type, census *c) {
    for (const spmv_slice *slice = s->slices; slice < s->slices + s->count; slice++) {
        const spmv_form f = spmv_form_of(*slice, (int)lk_type_size(type));
        const int index = (f.offset_bytes / 2 * 3 + f.run - 1) * 3 + min(f.value_bytes, 2);
        c->forms[index] = f;
        c->slots[index] += spmv_width(*slice);
        c->all += spmv_width(*slice);
        c->gathered += f.offset_bytes && f.run == 1 ? spmv_width(*slice) : 0;
    }
}

/* Even rare forms, since a group waits for its slowest slice. */
static void choose_forms(const census *c, lk_spmv_shape *shape) {
    shape->general = 0;
    for (int i = 0; i < FORMS; i++) {
        int ahead = 0;
        for (int other = 0; other < FORMS; other++)
            ahead += c->slots[other] > c->slots[i] - (other < i);
        if (c->slots[i] && ahead < LK_SPMV_MOST_FORMS)
            shape->forms[shape->form_count++] = c->forms[i];
        else if (c->slots[i])
            shape->general = 1;
    }
    shape->stacks = c->slots[0] > c->all / 8;
}

/* A CPU's driver builds slowly, so it gets one program for all matrices. */
static lk_spmv_shape shape_for_a_cpu(int size) {
    const spmv_form forms[] = {{0, 1, 0, 1},    {0, 1, size, 1}, {2, 1, 1, 1},
                               {2, 3, size, 1}, {4, 1, 0, 1},    {4, 2, 1, 1}};
    lk_spmv_shape shape = {
        .bundles = 1, .groups = 1, .slots = 64, .batch = 4, .stacks = 1, .general = 1};
    shape.form_count = LK_COUNT(forms);
    memcpy(shape.forms, forms, sizeof forms);
    return shape;
}

lk_spmv_shape lk_spmv_shape_choose(const lk_spmv_slices *s, lk_type type,
                                   const lk_gpu_limits *limits, bool has_shuffles) {
    const int size = (int)lk_type_size(type);
    if (limits->lanes < SPMV_LANES)
        return shape_for_a_cpu(size);
    census c = {0};
    take_census(s, type, &c);
    /* The bundles of a group are neighbours, so a large one keeps one part of x in the cache. */
    const bool shares = 2 * c.gathered > c.all && c.all >= (int64_t)FILLING_SLOTS * limits->units &&
                        (s->ranks || c.all >= SHARED_WIDTH * s->count);
    /* As many bundles run on a unit as leave each the registers for its batches. */
    const int at_once = type != LK_F32 ? 32 : shares ? 40 : 48;
    lk_spmv_shape shape = {.bundles = 1, .slots = shares ? 64 : 32, .general = 1};
    shape.batch = size == 4 ? 8 : size == 8 ? 6 : 4;
    if (has_shuffles)
        shape.bundles = shares ? at_once : SMALL_GROUP;
    while (shape.bundles > 1 && shape.bundles * SPMV_LANES > limits->group_items)
        shape.bundles /= 2;
    shape.groups = at_once / shape.bundles;
    if (c.all >= (int64_t)SMALL_SLOTS * limits->units)
        choose_forms(&c, &shape);
    return shape;
}

lk_gpu_source lk_spmv_source(lk_type type, const lk_spmv_shape *shape, lk_spmv_defines *defines) {
    char *end = defines->text;
    end += sprintf(end, "#define SPMV_DOUBLE %d\n#define SPMV_PARTS %d\n", lk_is_double(type),
                   lk_is_complex(type) + 1);
    if (!shape)
        return (lk_gpu_source){"SpMV (CSR)", defines->text, lk_spmv_rows_text};
    /* A step of a run or a stack has several loads, so their batches have fewer steps. */
    const int few = shape->batch > 4 ? 4 : 2;
    int most = shape->stacks ? few * SPMV_STACK : shape->batch;
    end = stpcpy(end, "#define SPMV_EACH_FORM(form)");
    for (const spmv_form *f = shape->forms; f < shape->forms + shape->form_count; f++) {
        end += sprintf(end, " form(%d, %d, %d, %d)", f->offset_bytes, f->run, f->value_bytes,
                       f->run > 1 ? few : shape->batch);
        most = max(most, few * f->run);
    }
    (void)sprintf(end,
                  "\n#define SPMV_BUNDLES %d\n#define SPMV_GROUPS %d\n#define SPMV_MOST %d\n"
                  "#define SPMV_STACK_BATCH %d\n#define SPMV_ANY_BATCH %d\n",
                  shape->bundles, shape->groups, most, shape->stacks ? few : 0,
                  !shape->general     ? 0
                  : shape->form_count ? few
                                      : shape->batch);
    return (lk_gpu_source){"SpMV (slices)", defines->text, lk_spmv_slices_text};
}
