/* What only a mock driver can show: the calls that a run makes, and each of them failing. */
#include "gpu/cache.h"
#include "gpu/nvrtc.h"
#include "gpu/program.h"
#include "lockstep/stereo.h"
#include "mock_cuda.h"
#include "shift.h"

static lk_device *gpu;

static void require_nvrtc(void) {
    if (lk_nvrtc_check(gpu->gpu->sm, INT_MAX) != LK_OK) {
        print_message("%s\n", lk_error_message());
        skip();
    }
}

static void describes_the_device(void **) {
    lk_device_info info;
    lk_device_describe(gpu, &info);
    assert_string_equal(info.name, "cuda:1");
    assert_string_equal(info.description, "Mock GPU 1");
    assert_non_null(strstr(info.detail, "sm_86"));
    assert_int_equal(info.memory_bytes, 9LL << 30);
    const lk_gpu_limits limits = {84, 1024, 48 << 10, 32};
    assert_memory_equal(lk_gpu_get_limits(gpu->gpu), &limits, sizeof limits);
}

static void resident_run_queues_only_its_kernel(void **) {
    require_nvrtc();
    lk_array array = lk_array_image(NULL, LK_U8, 8, 8);
    shift_plan plan;
    const long pinned = mock_cuda.pinned_bytes;
    assert_ok(lk_array_create(gpu, &array, &array));
    assert_ok(shift_create(gpu, &array, &plan));
    assert_int_equal(mock_cuda.pinned_bytes, pinned);
    const mock_cuda_state before = mock_cuda;
    for (int run = 0; run < 3; run++)
        assert_ok(shift_run(&plan, NULL, &array, &array, 1));
    assert_int_equal(mock_cuda.commands, before.commands + 3);
    assert_int_equal(mock_cuda.waits, before.waits);
    assert_int_equal(mock_cuda.live, before.live);
    lk_gpu_job_destroy(plan.job);
    lk_array_destroy(gpu, &array);
}

static long pinned_for(int64_t side) {
    const lk_array like = lk_array_image(NULL, LK_U8, side, side);
    const long before = mock_cuda.pinned_bytes;
    lk_gpu_job *job = NULL;
    assert_ok(lk_gpu_job_create(gpu->gpu, 1, &job));
    assert_ok(lk_gpu_job_add_port(job, &like, LK_GPU_IN));
    lk_gpu_job_destroy(job);
    return mock_cuda.pinned_bytes - before;
}

static void staging_is_small_and_bounded(void **) {
    assert_int_equal(pinned_for(10), 4096);
    assert_int_equal(pinned_for(10000), 16 << 20);
}

static void any_call_may_fail(void **) {
    require_nvrtc();
    const int live = mock_cuda.live;
    int errors = 0;
    for (int call = 1; mock_cuda.fail_in == 0; call++) {
        mock_cuda.fail_in = call;
        if (shift_small_image(gpu) != LK_OK) {
            assert_non_null(strstr(lk_error_message(), "CUDA error"));
            errors++;
        }
        assert_int_equal(mock_cuda.live, live);
        assert_int_equal(mock_cuda.contexts, 0);
    }
    mock_cuda.fail_in = 0;
    assert_true(errors > 20);
}

static void host_pointer_is_not_taken_for_a_device_pointer(void **) {
    uint8_t bytes[4] = {0};
    const lk_array host = lk_array_image(bytes, LK_U8, 2, 2);
    lk_array mislabelled = host;
    mislabelled.memory = LK_MEMORY_CUDA;
    assert_fails(lk_array_copy(gpu, &mislabelled, &host), LK_ERROR_ARGUMENT, "marked as CUDA");
}

static void a_download_changes_nothing_before_earlier_work_has_read_it(void **) {
    const int64_t bytes = 4 << 20;
    const lk_array expected = random_image(1, bytes, bytes, 1);
    lk_device threaded = *gpu;
    threaded.threads = 3;
    lk_array there;
    lk_gpu_pinned pinned;
    lk_gpu_queue queue = {.gpu = gpu->gpu};
    assert_ok(lk_array_create(gpu, &expected, &there));
    assert_ok(lk_gpu_enter(&queue));
    assert_ok(lk_cuda_backend.pin(gpu->gpu, bytes, &pinned));
    memcpy(pinned.data, expected.data, bytes);
    const lk_gpu_transfer upload = {LK_GPU_IN, {there.data, 0, bytes}, pinned.data, bytes, 1};
    assert_ok(lk_cuda_backend.copy(&queue, &upload, NULL));

    const lk_array here = lk_array_image(pinned.data, LK_U8, 1, bytes);
    mock_cuda.hides_pinned = 1;
    assert_ok(lk_array_copy(&threaded, &here, &there));
    mock_cuda.hides_pinned = 0;
    assert_shifted(&here, &expected, 0);
    lk_cuda_backend.unpin(gpu->gpu, &pinned);
    assert_ok(lk_gpu_leave(&queue, LK_OK));
    lk_array_destroy(gpu, &there);
    free(expected.data);
}

static void pinned_memory_crosses_in_one_copy(void **) {
    const lk_array expected = random_image(3000, 2000, 2000, 1);
    const int64_t bytes = (int64_t)3000 * 2000;
    lk_array there;
    lk_gpu_pinned pinned;
    lk_gpu_queue queue = {.gpu = gpu->gpu};
    assert_ok(lk_array_create(gpu, &expected, &there));
    assert_ok(lk_gpu_enter(&queue));
    assert_ok(lk_cuda_backend.pin(gpu->gpu, bytes, &pinned));
    const lk_array here =
        lk_array_image(memcpy(pinned.data, expected.data, bytes), LK_U8, 3000, 2000);
    const int before = mock_cuda.commands;
    assert_ok(lk_array_copy(gpu, &there, &here));
    memset(pinned.data, 0, bytes);
    assert_ok(lk_array_copy(gpu, &here, &there));
    assert_int_equal(mock_cuda.commands, before + 2);
    assert_shifted(&here, &expected, 0);
    lk_cuda_backend.unpin(gpu->gpu, &pinned);
    assert_ok(lk_gpu_leave(&queue, LK_OK));
    lk_array_destroy(gpu, &there);
    free(expected.data);
}

static void cache_hit_needs_no_compiler(void **) {
    require_nvrtc();
    char target[PATH_MAX];
    lk_gpu_binary cubin;
    assert_ok(lk_nvrtc_compile_source(&shift_source, 86, &cubin.data, &cubin.bytes));
    setenv("LOCKSTEP_NVRTC", scratch_path("absent.so"), 1);
    assert_fails(shift_small_image(gpu), LK_ERROR_UNAVAILABLE, "LOCKSTEP_NVRTC");
    char *text = lk_program_text(lk_cuda_prelude, 86, &shift_source);
    lk_cuda_backend.name_target(gpu->gpu, target, sizeof target);
    lk_cache_write(&(lk_cache_key){target, text}, &cubin);
    assert_ok(shift_small_image(gpu));
    free(text);
    free(cubin.data);
}

static void only_auto_retreats_from_a_gpu_that_fails(void **) {
    require_nvrtc();
    const lk_array like = lk_array_image(NULL, LK_U8, 480, 640);
    lk_device *automatic = NULL;
    lk_stereo_plan *plan = NULL;
    lk_device_info info;
    assert_ok(lk_device_open(&(lk_device_options){.name = "auto", .threads = 1, .runs = 1000000},
                             &automatic));
    mock_cuda.fail_in = 2;
    assert_ok(lk_stereo_plan_create(automatic, &like, NULL, &plan));
    assert_int_equal(mock_cuda.fail_in, 0);
    lk_device_describe(lk_stereo_plan_device(plan), &info);
    assert_string_equal(info.name, "cpu");
    lk_stereo_plan_destroy(plan);
    lk_device_close(automatic);

    mock_cuda.fail_in = 2;
    assert_int_not_equal(lk_stereo_plan_create(gpu, &like, NULL, &plan), LK_OK);
}

static void a_compiler_that_lacks_the_gpu_is_not_available(void **) {
    require_nvrtc();
    assert_fails(lk_nvrtc_check(999, INT_MAX), LK_ERROR_UNAVAILABLE, "sm_999");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(describes_the_device),
        cmocka_unit_test(resident_run_queues_only_its_kernel),
        cmocka_unit_test(staging_is_small_and_bounded),
        cmocka_unit_test(any_call_may_fail),
        cmocka_unit_test(host_pointer_is_not_taken_for_a_device_pointer),
        cmocka_unit_test(a_download_changes_nothing_before_earlier_work_has_read_it),
        cmocka_unit_test(pinned_memory_crosses_in_one_copy),
        cmocka_unit_test(only_auto_retreats_from_a_gpu_that_fails),
        cmocka_unit_test(a_compiler_that_lacks_the_gpu_is_not_available),
        cmocka_unit_test(cache_hit_needs_no_compiler), /* last: it spoils LOCKSTEP_NVRTC */
    };
    isolate();
    if (lk_device_open(&(lk_device_options){.name = "cuda:1"}, &gpu) != LK_OK) {
        print_error("%s\n", lk_error_message());
        return 1;
    }
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    lk_device_close(gpu);
    return failures;
}
