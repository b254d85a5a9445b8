/* Building programs, on every GPU. */
#include "each_gpu.h"
#include "gpu/opencl_bounds.h"
#include "shift.h"

#include <sys/stat.h>

static lk_status build(const char *defines, const char *text) {
    lk_gpu_job *job = NULL;
    lk_gpu_program *program = NULL;
    assert_ok(lk_gpu_job_create(this_gpu()->gpu, 1, &job));
    const lk_status status =
        lk_gpu_job_build(job, &(lk_gpu_source){"demo", defines, text}, &program);
    lk_gpu_job_destroy(job);
    return status;
}

static void failure_holds_the_log(void **) {
    assert_fails(build(NULL, "LK_KERNEL k(LK_GLOBAL int *p) { *p = never_declared; }"),
                 LK_ERROR_DEVICE, "never_declared");
    assert_non_null(strstr(lk_error_message(), "building demo for"));
}

static void missing_kernel_is_named(void **) {
    const lk_array like = lk_array_image(NULL, LK_U8, 1, 1);
    shift_plan plan;
    assert_ok(shift_create(this_gpu(), &like, &plan));
    assert_fails(lk_gpu_job_kernel(plan.job, plan.program, "absent", &plan.kernel), LK_ERROR_DEVICE,
                 "kernel absent");
    lk_gpu_job_destroy(plan.job);
}

static void ptx_is_offered_on_nvidia_unless_portable(void **) {
    const lk_gpu *gpu = this_gpu()->gpu;
    const char *text = "#if LK_PTX != EXPECTED\n#error wrong\n#endif\n"
                       "LK_KERNEL k(LK_GLOBAL int *p) { *p = 1; }";
    char defines[32];
    assert_int_equal(gpu->sm > 0,
                     gpu->backend == &lk_cuda_backend || strstr(gpu->info.detail, "NVIDIA"));
    (void)snprintf(defines, sizeof defines, "#define EXPECTED %d", gpu->sm);
    assert_ok(build(defines, text));
    setenv("LOCKSTEP_PORTABLE", "1", 1);
    const lk_status status = build("#define EXPECTED 0", text);
    unsetenv("LOCKSTEP_PORTABLE");
    assert_ok(status);
}

/* Runs the kernel, and identifies the cache's only entry, which a miss replaces. */
static ino_t entry_after_run(char path[PATH_MAX]) {
    struct stat file;
    assert_ok(shift_small_image(this_gpu()));
    assert_int_equal(list_cache(path), 1);
    assert_int_equal(stat(path, &file), 0);
    return file.st_ino;
}

static void cache_is_used_and_repaired(void **) {
    char path[PATH_MAX];
    use_new_cache();
    const ino_t first = entry_after_run(path);
    assert_int_equal(entry_after_run(path), first);
    flip_byte(path, 100);
    const ino_t second = entry_after_run(path);
    assert_int_not_equal(second, first);
    assert_int_equal(entry_after_run(path), second);
}

static void unwritable_cache_is_a_miss(void **) {
    write_scratch("a-file", "");
    setenv("LOCKSTEP_CACHE", scratch_path("a-file/cache"), 1);
    assert_ok(shift_small_image(this_gpu()));
    use_new_cache();
}

static void ptx_gets_the_bounds_that_its_kernels_ask_for(void **) {
    char text[] = "a .reqntid 32\n{ } b .reqntid 640\n{ // groups a unit: 12\n }";
    lk_gpu_binary binary = {text, sizeof text};
    assert_true(lk_opencl_add_bounds(&binary));
    assert_string_equal(text, "a .reqntid 32\n{ } b .minnctapersm 12   \n.reqntid 640\n{ \n }");
    assert_false(lk_opencl_add_bounds(&binary));
    assert_false(lk_opencl_add_bounds(&(lk_gpu_binary){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failure_holds_the_log),
        cmocka_unit_test(missing_kernel_is_named),
        cmocka_unit_test(ptx_is_offered_on_nvidia_unless_portable),
        cmocka_unit_test(cache_is_used_and_repaired),
        cmocka_unit_test(unwritable_cache_is_a_miss),
        cmocka_unit_test(ptx_gets_the_bounds_that_its_kernels_ask_for),
    };
    return run_on_each_gpu(tests, LK_COUNT(tests));
}
