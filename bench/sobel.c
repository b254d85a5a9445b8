/* The Sobel family as the harness drives it. Its arrays hold a batch's frames one below another. */
#include "bench/sobel.h"

#include "sobel/body.h"
#include "sobel/words.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    int samples, channels; /* of a pixel: stored, and seen */
} views[LK_VIEWS] = {
    [LK_VIEW_GREY] = {"grey", 1, 1},
    [LK_VIEW_MIRRORED] = {"mirrored", 1, 1},
    [LK_VIEW_TRANSPOSED] = {"transposed", 1, 1},
    [LK_VIEW_WITH_ALPHA] = {"grey and alpha", 2, 2},
    [LK_VIEW_RGB] = {"RGB", 3, 3},
    [LK_VIEW_BGR] = {"BGR", 3, 3},
    [LK_VIEW_RGBA] = {"RGBA", 4, 4},
    [LK_VIEW_BGRA] = {"BGRA", 4, 3},
    [LK_VIEW_PLANES] = {"planes", 3, 3},
};

static int frames_of(const lk_case *c) {
    return c->frames ? c->frames : 1;
}

static lk_array see_image(const lk_case *c, const lk_array *held) {
    const int64_t size = (int64_t)lk_type_size(held->type);
    const int64_t line = lk_array_stride(held, 0);
    const int64_t lines = held->shape[0] / frames_of(c);
    lk_array image = {held->data,
                      held->type,
                      4,
                      {frames_of(c), lines, c->columns, views[c->view].channels},
                      {lines * line, line, views[c->view].samples * size, size},
                      held->memory,
                      held->offset};
    if (c->view == LK_VIEW_MIRRORED || c->view == LK_VIEW_BGR || c->view == LK_VIEW_BGRA) {
        const int axis = c->view == LK_VIEW_MIRRORED ? 2 : 3;
        image.offset += (image.shape[axis] - 1) * size;
        image.strides[axis] = -size;
    } else if (c->view == LK_VIEW_TRANSPOSED) {
        image.shape[1] = c->rows;
        image.strides[1] = size;
        image.strides[2] = line;
    } else if (c->view == LK_VIEW_PLANES) {
        image.strides[2] = size;
        image.strides[3] = c->columns * size;
    }
    return image;
}

static lk_array see_result(const lk_case *c, const lk_array *held) {
    const int64_t line = lk_array_stride(held, 0);
    const int64_t rows = held->shape[0] / frames_of(c);
    return (lk_array){held->data,
                      held->type,
                      3,
                      {frames_of(c), rows, held->shape[1]},
                      {rows * line, line, lk_array_stride(held, 1)},
                      held->memory,
                      held->offset};
}

static int count_arrays(const lk_case *c) {
    return 1 + (int)lk_max(__builtin_popcount(c->options.sobel.outputs), 1);
}

static lk_array shape(const lk_case *c, int array) {
    const int64_t frames = frames_of(c);
    const lk_array held =
        c->view == LK_VIEW_TRANSPOSED
            ? lk_array_image(NULL, c->type, frames * c->columns, c->rows)
            : lk_array_image(NULL, c->type, frames * c->rows, c->columns * views[c->view].samples);
    const lk_array image = see_image(c, &held);
    lk_sobel_setup setup;
    if (array == 0 || lk_sobel_setup_create(&image, &c->options.sobel, &setup) != LK_OK)
        return held;
    unsigned outputs = setup.options.outputs;
    while (--array > 0)
        outputs &= outputs - 1;
    const lk_array result = lk_sobel_result(&setup, __builtin_ctz(outputs));
    return lk_array_image(NULL, result.type, frames * result.shape[1], result.shape[2]);
}

static uint32_t draw(const lk_case *c, uint32_t seed, int64_t x, int64_t y) {
    const uint32_t bits = lk_random_at(seed, x, y);
    const uint32_t block = lk_random_at(~seed, x / 5, y / 4);
    uint32_t level = bits >> 16;
    if (c->pattern == LK_IMAGE_GENTLE)
        level = 40 + bits % 64 / 60 + block % 2;
    else if (c->pattern != LK_IMAGE_NOISE)
        level = (c->pattern == LK_IMAGE_BINARY ? bits : block) % 2 * UINT16_MAX;
    if (c->type != LK_F32)
        return level;
    if (c->pattern == LK_IMAGE_EXTREME) /* a block shares its exponent */
        return (block & 0x7F800000) | (bits % 8 ? bits & 0x807FFFFF : 0);
    return lk_float_bits((float)level / 257 - 100);
}

static void generate(const lk_case *c, uint32_t seed, const lk_array *inputs) {
    const int size = (int)lk_type_size(c->type);
    for (int64_t y = 0; y < inputs->shape[0]; y++) {
        uchar *row = lk_array_row(inputs, y);
        for (int64_t x = 0; x < inputs->shape[1]; x++)
            repack_store(size, row + x * size, draw(c, seed, x, y));
    }
}

static double work(const lk_case *c) {
    return (double)c->columns * c->rows * frames_of(c);
}

static int size_of(const lk_case *c) {
    return c->options.sobel.size ? c->options.sobel.size : 3;
}

static double reference_steps(const lk_case *c) {
    return 4 * work(c) * size_of(c) * size_of(c);
}

/* One draw a statement: C does not order those of an initialiser. */
static void invent(lk_random *random, lk_case *c) {
    *c = (lk_case){.type = (lk_type)lk_random_between(random, LK_U8, LK_F32)};
    lk_sobel_options *o = &c->options.sobel;
    o->outputs = (unsigned)lk_random_between(random, 1, (1 << LK_SOBEL_OUTPUTS) - 1);
    o->size = 2 * lk_random_between(random, 1, 3) + 1;
    o->scharr = o->size == 3 && lk_random_between(random, 0, 2) == 0;
    o->norm = (lk_sobel_norm)lk_random_between(random, LK_SOBEL_L2, LK_SOBEL_L1);
    o->border = (lk_sobel_border)lk_random_between(random, LK_SOBEL_MIRROR, LK_SOBEL_VALID);
    o->threshold = lk_random_size(random, c->type == LK_U16 ? 16 : 8) * lk_sobel_gain(o) / 2.0;
    o->saturate = lk_random_between(random, 0, 3) == 0;
    const int least = o->border == LK_SOBEL_VALID ? o->size - 1 : 0;
    c->columns = least + lk_random_size(random, 11);
    c->columns = (int)lk_round_up(c->columns, lk_random_between(random, 0, 2) ? 1 : 8);
    c->rows = least + lk_random_size(random, 6);
    c->frames = lk_random_between(random, 0, 2) ? 1 : lk_random_between(random, 2, 5);
    c->view = lk_random_between(random, 0, 1) ? 0 : lk_random_between(random, 1, LK_VIEWS - 1);
    c->pattern = lk_random_between(random, 0, LK_IMAGE_PATTERNS - 1);
}

static void describe(const lk_case *c, char text[LK_CASE_TEXT]) {
    const lk_sobel_options *o = &c->options.sobel;
    int used = frames_of(c) > 1 ? snprintf(text, LK_CASE_TEXT, "%d of ", c->frames) : 0;
    used += snprintf(
        text + used, (size_t)(LK_CASE_TEXT - used), "%dx%d %s %s, %s %d, %s, %s%s:", c->columns,
        c->rows, lk_type_name(c->type), views[c->view].name, o->scharr ? "Scharr" : "size",
        size_of(c), lk_word_at(LK_SOBEL_BORDER_WORDS, (int)o->border).text,
        lk_word_at(LK_SOBEL_NORM_WORDS, (int)o->norm).text, o->saturate ? ", saturated" : "");
    for (int output = 0; output < LK_SOBEL_OUTPUTS; output++)
        if ((o->outputs ? o->outputs : 1) >> output & 1)
            used += snprintf(text + used, (size_t)(LK_CASE_TEXT - used), " %s",
                             lk_word_at(LK_SOBEL_OUTPUT_WORDS, output).text);
}

typedef struct case_plan {
    lk_case c;
    lk_sobel_plan *plan;
} case_plan;

static lk_status create_plan(const lk_case *c, const lk_device *device, const lk_array *like,
                             void **plan) {
    case_plan *made = *plan = lk_allocate(sizeof *made);
    if (!made)
        return LK_ERROR_MEMORY;
    *made = (case_plan){*c, NULL};
    const lk_array image = see_image(c, like);
    return lk_sobel_plan_create(device, &image, &c->options.sobel, &made->plan);
}

static lk_status run_plan(void *plan, const lk_array *arrays, const lk_run *run) {
    const case_plan *made = plan;
    const lk_array image = see_image(&made->c, &arrays[0]);
    lk_array results[LK_SOBEL_OUTPUTS];
    for (int i = 1; i < count_arrays(&made->c); i++)
        results[i - 1] = see_result(&made->c, &arrays[i]);
    return lk_sobel_run(made->plan, &image, results, run);
}

static void destroy_plan(void *plan) {
    if (plan)
        lk_sobel_plan_destroy(((case_plan *)plan)->plan);
    free(plan);
}

const lk_family lk_sobel_family = {
    .name = "sobel",
    .unit = "pixels",
    .input_count = 1,
    .checks = lk_sobel_checks,
    .benchmarks = lk_sobel_benchmarks,
    .invent = invent,
    .describe = describe,
    .work = work,
    .reference_steps = reference_steps,
    .count_arrays = count_arrays,
    .shape = shape,
    .generate = generate,
    .plan = create_plan,
    .run = run_plan,
    .destroy = destroy_plan,
};
