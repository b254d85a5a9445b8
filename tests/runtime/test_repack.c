/* lk_array_repack() on every instruction set and GPU, against a pixel-by-pixel model. */
#include "bench/random.h"
#include "core/array.h"
#include "each_gpu.h"
#include "gpu/nvrtc.h"
#include "repack/repack.h"

enum {
    CASES = 150
};

/* A view with its axes in any order, spaced out and reversed at random, and the block around it. */
typedef struct scattered {
    lk_array view, block;
} scattered;

static scattered scatter(lk_random *random, lk_array view) {
    const bool plain = lk_random_between(random, 0, 1);
    const int innermost = plain ? view.rank - 1 : lk_random_between(random, 0, view.rank - 1);
    int64_t bytes = (int64_t)lk_type_size(view.type);
    for (int i = 0; i < view.rank; i++) {
        const int axis = (innermost + view.rank - i) % view.rank;
        bytes *= plain ? 1 : lk_random_between(random, 1, 3);
        const bool reversed = lk_random_between(random, 0, 3) == 0;
        view.strides[axis] = reversed ? -bytes : bytes;
        view.offset += reversed ? (view.shape[axis] - 1) * bytes : 0;
        bytes *= view.shape[axis];
    }
    const lk_array block = random_image(1, bytes, bytes, lk_random_between(random, 0, 1 << 20));
    /* Floats are kept finite, so that their bits are comparable. */
    for (int64_t i = 3; view.type == LK_F32 && i < bytes; i += 4)
        ((uint8_t *)block.data)[i] = 0x42;
    view.data = block.data;
    return (scattered){view, block};
}

static char *element(const lk_array *image, int64_t y, int64_t x, int channel) {
    return (char *)lk_array_row(image, y) + x * image->strides[1] + channel * image->strides[2];
}

static double value_at(const lk_array *image, int64_t y, int64_t x, int channel) {
    const void *at = element(image, y, x, channel);
    if (image->type == LK_F32)
        return *(const float *)at;
    return image->type == LK_U8 ? *(const uint8_t *)at : *(const uint16_t *)at;
}

static float weigh_floats(const lk_array *from, int64_t y, int64_t x) {
    return 19595 / 65536.0F * (float)value_at(from, y, x, 0) +
           38470 / 65536.0F * (float)value_at(from, y, x, 1) +
           7471 / 65536.0F * (float)value_at(from, y, x, 2);
}

static void model(const lk_array *to, const lk_array *from) {
    const int step = from->rank == 3 && from->shape[2] >= 3;
    for (int64_t y = 0; y < to->shape[0]; y++)
        for (int64_t x = 0; x < to->shape[1]; x++) {
            const double grey =
                (19595 * value_at(from, y, x, 0) + 38470 * value_at(from, y, x, step) +
                 7471 * value_at(from, y, x, 2 * step)) /
                65536;
            void *at = element(to, y, x, 0);
            if (to->type == LK_F32)
                *(float *)at = step ? weigh_floats(from, y, x) : (float)grey;
            else if (to->type == LK_U8)
                *(uint8_t *)at = (uint8_t)(grey + 0.5);
            else
                *(uint16_t *)at = (uint16_t)(grey + 0.5);
        }
}

static lk_array upload(const lk_device *device, const scattered *host, lk_array *block) {
    assert_ok(lk_array_create(device, &host->block, block));
    assert_ok(lk_array_copy(device, block, &host->block));
    lk_array view = host->view;
    view.data = block->data;
    view.memory = block->memory;
    return view;
}

/* The whole block is compared, so a write between the view's elements shows too. */
static void check_case(const lk_device *device, uint32_t seed) {
    lk_random random = {.seed = seed};
    const int most = seed % 10 == 0 ? 700 : 70;
    const lk_type type = (lk_type)lk_random_between(&random, LK_U8, LK_F32);
    const int64_t rows = seed % 13 == 0 ? 1 : lk_random_between(&random, 1, most);
    const int64_t columns = seed % 13 == 0 ? 70001 : lk_random_between(&random, 1, most);
    lk_array shape = lk_array_image(NULL, type, rows, seed % 17 == 0 ? 1 : columns);
    const scattered to = scatter(&random, shape);
    shape.shape[2] = lk_random_between(&random, 0, 4);
    shape.rank += shape.shape[2] > 0;
    const scattered from = scatter(&random, shape);

    lk_array blocks[2];
    const lk_array there[] = {upload(device, &to, &blocks[0]), upload(device, &from, &blocks[1])};
    assert_ok(lk_array_repack(device, &there[0], &there[1], NULL));
    const lk_array got = random_image(1, to.block.shape[1], to.block.shape[1], 0);
    assert_ok(lk_array_copy(device, &got, &blocks[0]));
    model(&to.view, &from.view);
    if (memcmp(got.data, to.block.data, (size_t)got.shape[1]) != 0)
        fail_msg("case %u differs", seed);
    lk_array_destroy(device, &blocks[0]);
    lk_array_destroy(device, &blocks[1]);
    free(got.data);
    free(to.block.data);
    free(from.block.data);
}

static void any_layout_on_the_host(void **) {
    for (int isa = 0; isa < LK_ISA_COUNT; isa++) {
        const lk_device cpu = {LK_DEVICE_CPU, .threads = 3, .isa = (lk_isa)isa};
        for (uint32_t seed = 0; seed < CASES && lk_isa_supported(cpu.isa); seed++)
            check_case(&cpu, seed + isa * CASES);
    }
}

static void any_layout_on_a_gpu(void **) {
    for (uint32_t seed = 0; seed < CASES; seed++)
        check_case(this_gpu(), seed);
}

static void a_gpu_refuses_a_view_that_leaves_its_buffer(void **) {
    lk_array block = lk_array_image(NULL, LK_U8, 2, 64);
    assert_ok(lk_array_create(this_gpu(), &block, &block));
    lk_array to = block;
    to.shape[0] = 1;
    to.offset = 64;
    lk_array mirrored = to;
    mirrored.strides[1] = -1;
    mirrored.offset = 63;
    assert_ok(lk_array_repack(this_gpu(), &to, &mirrored, NULL));
    mirrored.offset = 62;
    assert_fails(lk_array_repack(this_gpu(), &to, &mirrored, NULL), LK_ERROR_ARGUMENT,
                 "does not fit");
    lk_array_destroy(this_gpu(), &block);
}

static void names_what_is_wrong(void **) {
    static uint16_t first[64];
    static uint16_t second[64];
    const lk_array to = lk_array_image(first, LK_U16, 2, 3);
    const struct {
        lk_array from;
        const char *words;
    } cases[] = {
        {{second, LK_U16, 1, .shape = {6}}, "not from 1 to 2"},
        {{second, LK_U16, 3, .shape = {2, 3, 5}}, "more than 4 channels"},
        {{second, LK_U16, 2, .shape = {3, 2}}, "type, size and memory"},
        {{second, LK_U8, 2, .shape = {2, 3}}, "type, size and memory"},
        {{NULL, LK_U16, 2, .shape = {2, 3}}, "no data"},
        {{second, LK_U16, 2, {2, 3}, .strides = {12, 3}}, "not aligned"},
        {{second, LK_U16, 2, {2, 3}, .strides = {2, INT64_MAX - 1}}, "too large"},
        {{first, LK_U16, 2, {2, 3}, {-6, -2}, .offset = 20}, "overlaps"},
    };
    for (int i = 0; i < LK_COUNT(cases); i++)
        assert_fails(lk_array_repack(NULL, &to, &cases[i].from, NULL), LK_ERROR_ARGUMENT,
                     cases[i].words);
}

static void the_kernel_compiles_for_cuda(void **) {
    void *cubin = NULL;
    size_t bytes = 0;
    const lk_status status = lk_nvrtc_compile_source(&lk_repack_source, 75, &cubin, &bytes);
    if (status == LK_ERROR_UNAVAILABLE)
        skip();
    assert_ok(status);
    free(cubin);
}

int main(void) {
    const struct CMUnitTest host[] = {
        cmocka_unit_test(any_layout_on_the_host),
        cmocka_unit_test(names_what_is_wrong),
        cmocka_unit_test(the_kernel_compiles_for_cuda),
    };
    const struct CMUnitTest gpus[] = {
        cmocka_unit_test(any_layout_on_a_gpu),
        cmocka_unit_test(a_gpu_refuses_a_view_that_leaves_its_buffer),
    };
    return cmocka_run_group_tests(host, NULL, NULL) | run_on_each_gpu(gpus, LK_COUNT(gpus));
}
