/* Copies and runs, on every GPU. */
#include "each_gpu.h"
#include "gpu/opencl_api.h"
#include "shift.h"

/* Rows, columns and a stride. The large ones go round the staging ring, or fill several slots
 * with one row. */
static const int64_t layouts[][3] = {
    {1, 1, 1},   {37, 53, 53},          {37, 53, 64},       {37, 53, -53},     {1081, 1923, -1931},
    {300, 1, 7}, {2, 2300001, 2300007}, {4201, 4099, 4099}, {4201, 4099, 4101}};

static lk_array uploaded(const lk_device *gpu, const lk_array *host) {
    lk_array array;
    assert_ok(lk_array_create(gpu, host, &array));
    assert_ok(lk_array_copy(gpu, &array, host));
    return array;
}

static void assert_holds(const lk_device *gpu, const lk_array *array, const lk_array *from,
                         int amount) {
    const lk_array back = random_image(from->shape[0], from->shape[1], from->shape[1] + 3, 9);
    assert_ok(lk_array_copy(gpu, &back, array));
    assert_shifted(&back, from, amount);
    free(back.data);
}

/* The block that a random image lies in, gaps included, as one row. */
static lk_array block_of(const lk_array *image) {
    return lk_array_image(image->data, LK_U8, 1,
                          (image->shape[0] - 1) * llabs(image->strides[0]) + image->shape[1]);
}

/* The same layout as `image`, in a device's copy of its block. */
static lk_array laid_in(const lk_array *block, lk_array image) {
    image.data = block->data;
    image.memory = block->memory;
    return image;
}

static void copies_keep_to_strided_device_rows(void **) {
    const lk_device *gpu = this_gpu();
    for (int i = 0; i < LK_COUNT(layouts); i++) {
        const lk_array model = random_image(layouts[i][0], layouts[i][1], layouts[i][2], 1);
        const lk_array fresh = random_image(layouts[i][0], layouts[i][1], layouts[i][1], 2);
        const lk_array block = block_of(&model);
        lk_array device_block = uploaded(gpu, &block);
        const lk_array view = laid_in(&device_block, model);
        assert_holds(gpu, &view, &model, 0);
        assert_ok(lk_array_copy(gpu, &view, &fresh));
        assert_ok(lk_array_copy(gpu, &model, &fresh));
        assert_holds(gpu, &device_block, &block, 0);
        lk_array_destroy(gpu, &device_block);
        free(model.data);
        free(fresh.data);
    }
}

static void copies_take_rank_1_offsets_and_repeated_rows(void **) {
    const lk_device *gpu = this_gpu();
    uint16_t words[] = {1, 2, 3, 400, 500};
    uint16_t back[3][2] = {{0}};
    lk_array array = uploaded(gpu, &(lk_array){words, LK_U16, 1, .shape = {5}});
    const lk_array repeated = {array.data, LK_U16, 2, {3, 2}, {0, 2}, array.memory, .offset = 6};
    assert_ok(lk_array_copy(gpu, &(lk_array){back, LK_U16, 2, .shape = {3, 2}}, &repeated));
    const uint16_t expected[] = {400, 500, 400, 500, 400, 500};
    assert_memory_equal(back, expected, sizeof back);
    lk_array_destroy(gpu, &array);
}

static void ports_take_any_stride_on_either_side(void **) {
    const lk_device *gpu = this_gpu();
    for (int i = 0; i < LK_COUNT(layouts); i++) {
        const lk_array from = random_image(layouts[i][0], layouts[i][1], layouts[i][2], 1);
        const lk_array to = random_image(layouts[i][0], layouts[i][1], -layouts[i][2], 2);
        const lk_array block = block_of(&from);
        lk_array device_block = uploaded(gpu, &block);
        const lk_array resident = laid_in(&device_block, from);
        shift_plan plan;
        assert_ok(shift_create(gpu, &from, &plan));
        assert_ok(shift_run(&plan, NULL, &to, &from, 1));
        assert_shifted(&to, &from, 1);
        assert_ok(shift_run(&plan, NULL, &resident, &to, 2));
        assert_ok(shift_run(&plan, NULL, &to, &resident, 4));
        assert_shifted(&to, &from, 7);
        lk_gpu_job_destroy(plan.job);
        lk_array_destroy(gpu, &device_block);
        free(from.data);
        free(to.data);
    }
}

/* A plan for an image that is on the device. */
typedef struct resident {
    const lk_device *gpu;
    lk_array host;
    lk_array array;
    shift_plan plan;
} resident;

static resident set_up(void) {
    resident r = {.gpu = this_gpu()};
    r.host = random_image(701, 1003, 1003, 1);
    r.array = uploaded(r.gpu, &r.host);
    assert_ok(shift_create(r.gpu, &r.array, &r.plan));
    return r;
}

static lk_status add_one(const resident *r, void *stream, lk_timing *timing) {
    return shift_run(&r->plan, &(lk_run){stream, .timing = timing}, &r->array, &r->array, 1);
}

static void tear_down(resident *r, int total) {
    lk_gpu_job_destroy(r->plan.job);
    assert_holds(r->gpu, &r->array, &r->host, total);
    lk_array_destroy(r->gpu, &r->array);
    free(r->host.data);
}

static void runs_follow_each_other_across_streams(void **) {
    resident r = set_up();
    void *first = create_stream(r.gpu, 0);
    void *second = create_stream(r.gpu, CL_QUEUE_PROFILING_ENABLE);
    void *const order[] = {NULL, NULL, first, first, second, NULL, first, second};
    for (int i = 0; i < LK_COUNT(order); i++)
        assert_ok(add_one(&r, order[i], NULL));
    assert_ok(lk_device_wait(r.gpu, second));
    assert_holds(r.gpu, &r.array, &r.host, 8);
    assert_ok(add_one(&r, first, NULL));
    destroy_stream(r.gpu, first);
    assert_ok(add_one(&r, second, NULL));
    tear_down(&r, 10); /* the job waits for its last run */
    destroy_stream(r.gpu, second);
}

static void timing_covers_the_phases_that_ran(void **) {
    resident r = set_up();
    void *streams[] = {NULL, create_stream(r.gpu, 0),
                       create_stream(r.gpu, CL_QUEUE_PROFILING_ENABLE)};
    shift_plan hosted;
    assert_ok(shift_create(r.gpu, &r.host, &hosted));
    for (int i = 0; i < LK_COUNT(streams); i++) {
        lk_timing t = {-1, -1, -1};
        assert_ok(add_one(&r, streams[i], NULL));
        assert_ok(add_one(&r, streams[i], &t));
        assert_true(t.upload == 0 && t.compute > 0 && t.download == 0);
        assert_holds(r.gpu, &r.array, &r.host, 2 + 2 * i);
        const double start = lk_seconds();
        assert_ok(shift_run(&hosted, &(lk_run){streams[i], .timing = &t}, &r.host, &r.host, 0));
        assert_true(t.upload > 0 && t.compute > 0 && t.download > 0);
        assert_true(t.upload + t.compute + t.download < 2 * (lk_seconds() - start));
        if (streams[i])
            destroy_stream(r.gpu, streams[i]);
    }
    lk_gpu_job_destroy(hosted.job);
    tear_down(&r, 6);
}

static void failed_launch_is_reported_and_forgotten(void **) {
    resident r = set_up();
    resident spoiled = r;
    lk_timing timing;
    spoiled.plan.group_items = 2 * lk_gpu_get_limits(r.gpu->gpu)->group_items;
    assert_fails(add_one(&spoiled, NULL, &timing), LK_ERROR_DEVICE, "launching shift on");
    spoiled.plan.group_items = 0;
    assert_fails(add_one(&spoiled, NULL, NULL), LK_ERROR_DEVICE, "the grid is empty");
    assert_ok(add_one(&r, NULL, &timing));
    tear_down(&r, 1);
}

static void arrays_that_do_not_belong_are_refused(void **) {
    resident r = set_up();
    assert_fails(shift_run(&r.plan, NULL, &r.array, &r.host, 1), LK_ERROR_ARGUMENT, "host memory");
    lk_array wrong = r.array;
    wrong.offset = 1 << 30;
    assert_fails(shift_run(&r.plan, NULL, &wrong, &r.array, 1), LK_ERROR_ARGUMENT, "does not fit");
    wrong.offset = -wrong.offset;
    assert_fails(lk_array_copy(r.gpu, &wrong, &r.host), LK_ERROR_ARGUMENT, "does not fit");
    wrong.memory = r.array.memory == LK_MEMORY_CUDA ? LK_MEMORY_OPENCL : LK_MEMORY_CUDA;
    assert_fails(lk_array_copy(r.gpu, &wrong, &r.host), LK_ERROR_ARGUMENT, "another device");
    lk_device *other = open_another_gpu();
    if (other) {
        lk_device chosen;
        assert_fails(lk_device_choose(other, &r.array, &(lk_work){0}, &chosen), LK_ERROR_ARGUMENT,
                     "another device");
        lk_device_close(other);
    }
    const lk_array vast = lk_array_image(NULL, LK_U8, 1 << 25, 1 << 25);
    assert_fails(lk_array_create(r.gpu, &vast, &wrong), LK_ERROR_MEMORY, "cannot allocate");
    tear_down(&r, 0);
}

static void auto_goes_to_the_arrays_device(void **) {
    resident r = set_up();
    lk_device *automatic = NULL;
    lk_device chosen;
    assert_ok(lk_device_open(NULL, &automatic));
    assert_ok(lk_device_choose(automatic, &r.array, &(lk_work){0}, &chosen));
    assert_int_equal(chosen.kind, LK_DEVICE_GPU);
    assert_ptr_equal(chosen.gpu, r.gpu->gpu);
    assert_ok(add_one(&r, NULL, NULL));
    assert_ok(lk_device_wait(automatic, NULL));
    assert_holds(automatic, &r.array, &r.host, 1);
    lk_device_close(automatic);
    tear_down(&r, 1);
}

static resident inherited;

static void use_inherited_plan(void) {
    assert_fails(add_one(&inherited, NULL, NULL), LK_ERROR_UNAVAILABLE, "spawn");
    assert_fails(lk_array_copy(inherited.gpu, &inherited.host, &inherited.array),
                 LK_ERROR_UNAVAILABLE, "spawn");
    lk_gpu_job_destroy(inherited.plan.job);
    lk_array_destroy(inherited.gpu, &inherited.array);
}

static void forked_child_is_told_to_spawn(void **) {
    inherited = set_up();
    assert_ok(add_one(&inherited, NULL, NULL));
    assert_ok(lk_device_wait(inherited.gpu, NULL));
    in_child(use_inherited_plan);
    tear_down(&inherited, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_keep_to_strided_device_rows),
        cmocka_unit_test(copies_take_rank_1_offsets_and_repeated_rows),
        cmocka_unit_test(ports_take_any_stride_on_either_side),
        cmocka_unit_test(runs_follow_each_other_across_streams),
        cmocka_unit_test(timing_covers_the_phases_that_ran),
        cmocka_unit_test(failed_launch_is_reported_and_forgotten),
        cmocka_unit_test(arrays_that_do_not_belong_are_refused),
        cmocka_unit_test(auto_goes_to_the_arrays_device),
        cmocka_unit_test(forked_child_is_told_to_spawn),
    };
    return run_on_each_gpu(tests, LK_COUNT(tests));
}
