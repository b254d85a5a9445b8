/* The stereo family as the harness drives it. */
#include "bench/stereo.h"

#include "core/base.h"

#include <stdio.h>

static double work(const lk_case *c) {
    return (double)c->columns * c->rows * c->options.stereo.disparities;
}

static double reference_steps(const lk_case *c) {
    const lk_stereo_options *o = &c->options.stereo;
    return work(c) * (o->method == LK_STEREO_SGM ? 4 * lk_max(o->paths, 4) : o->window * o->window);
}

/* The default, off, or a value: equally often. */
static int invent_step(lk_random *random, int most) {
    const int choice = lk_random_between(random, LK_OFF, 1);
    return choice == 1 ? lk_random_between(random, 1, most) : choice;
}

/* One draw a statement: C does not order those of an initialiser. */
static void invent(lk_random *random, lk_case *c) {
    const double most_steps = 3e7;
    lk_stereo_options *o = &c->options.stereo;
    do {
        *c = (lk_case){.type = lk_random_between(random, 0, 2) ? LK_U8 : LK_U16};
        c->columns = lk_random_between(random, 1, 400);
        c->rows = lk_random_size(random, 8);
        o->method = lk_random_between(random, LK_STEREO_SAD, LK_STEREO_SGM);
        if (o->method == LK_STEREO_SGM)
            o->paths = 4 * lk_random_between(random, 1, 2);
        else
            o->window = 2 * lk_random_between(random, 1, LK_STEREO_MAX_WINDOW / 2) + 1;
        o->disparities = lk_random_size(random, 10);
    } while (reference_steps(c) > most_steps);
    c->pattern = lk_random_between(random, 0, LK_PAIR_COUNT - 1);
    if (lk_random_between(random, 0, 1))
        o->min_disparity = lk_random_between(random, -o->disparities - 8, c->columns / 2);
    o->raw = lk_random_between(random, 0, 2) == 0;
    if (o->method == LK_STEREO_SAD) {
        o->prefilter = invent_step(random, LK_STEREO_MAX_PREFILTER);
        o->texture = invent_step(random, lk_random_size(random, 12));
    } else if (lk_random_between(random, 0, 1)) {
        o->p2 = lk_random_between(random, 1, LK_STEREO_MAX_PENALTY);
        o->p1 = lk_random_between(random, 1, o->p2);
    }
    o->subpixel = invent_step(random, LK_ON);
    o->median = invent_step(random, LK_ON);
    o->uniqueness = invent_step(random, LK_STEREO_MAX_UNIQUENESS / 2);
    o->left_right = invent_step(random, 4);
    o->speckle = invent_step(random, 60);
    o->speckle_range = lk_random_between(random, 0, 4);
    o->fill = lk_random_between(random, 0, 3) == 0;
    o->mask = lk_random_between(random, 0, 3) == 0;
    o->confidence = lk_random_between(random, 0, 2) == 0;
}

static void describe(const lk_case *c, char text[LK_CASE_TEXT]) {
    const lk_stereo_options *o = &c->options.stereo;
    const struct {
        const char *name;
        int value;
    } steps[] = {{"window", o->window},
                 {"paths", o->paths},
                 {"p1", o->p1},
                 {"p2", o->p2},
                 {"prefilter", o->prefilter},
                 {"subpixel", o->subpixel},
                 {"texture", o->texture},
                 {"uniqueness", o->uniqueness},
                 {"left-right", o->left_right},
                 {"median", o->median},
                 {"speckle", o->speckle},
                 {"speckle-range", o->speckle_range}};
    int used =
        snprintf(text, LK_CASE_TEXT, "%dx%d %s %s, %s, %d disparities from %d%s%s%s%s", c->columns,
                 c->rows, lk_type_name(c->type), lk_stereo_pattern_name(c->pattern),
                 o->method == LK_STEREO_SGM ? "sgm" : "sad", o->disparities, o->min_disparity,
                 o->raw ? ", raw" : "", o->fill ? ", fill" : "", o->mask ? ", mask" : "",
                 o->confidence ? ", confidence" : "");
    for (int i = 0; i < LK_COUNT(steps) && used < LK_CASE_TEXT; i++) {
        const size_t room = (size_t)(LK_CASE_TEXT - used);
        if (steps[i].value == LK_OFF)
            used += snprintf(text + used, room, ", no %s", steps[i].name);
        else if (steps[i].value != 0)
            used += snprintf(text + used, room, ", %s %d", steps[i].name, steps[i].value);
    }
}

/* The mask is there whether the plan takes it or not, as a family has one count of inputs. */
static int count_arrays(const lk_case *c) {
    return c->options.stereo.confidence ? LK_PAIR_CONFIDENCE + 1 : LK_PAIR_DISPARITY + 1;
}

static lk_array shape(const lk_case *c, int array) {
    const lk_type other = array == LK_PAIR_MASK ? LK_U8 : LK_F32;
    return lk_array_image(NULL, array < LK_PAIR_MASK ? c->type : other, c->rows, c->columns);
}

static lk_status create_plan(const lk_case *c, const lk_device *device, const lk_array *like,
                             void **plan) {
    lk_stereo_plan *created = NULL;
    const lk_status status = lk_stereo_plan_create(device, like, &c->options.stereo, &created);
    *plan = created;
    return status;
}

static lk_status run_plan(void *plan, const lk_array *arrays, const lk_run *run) {
    const lk_stereo_options *o = lk_stereo_plan_options(plan);
    const lk_stereo_maps maps = {o->mask ? &arrays[LK_PAIR_MASK] : NULL,
                                 o->confidence ? &arrays[LK_PAIR_CONFIDENCE] : NULL};
    return lk_stereo_run_maps(plan, &arrays[0], &arrays[1], &arrays[LK_PAIR_DISPARITY], &maps, run);
}

static void destroy_plan(void *plan) {
    lk_stereo_plan_destroy(plan);
}

const lk_family lk_stereo_family = {
    .name = "stereo",
    .unit = "cells",
    .input_count = LK_PAIR_DISPARITY,
    .checks = lk_stereo_checks,
    .benchmarks = lk_stereo_benchmarks,
    .invent = invent,
    .describe = describe,
    .work = work,
    .reference_steps = reference_steps,
    .count_arrays = count_arrays,
    .shape = shape,
    .generate = lk_stereo_generate,
    .plan = create_plan,
    .run = run_plan,
    .destroy = destroy_plan,
};
