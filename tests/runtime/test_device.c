/* Naming, listing and choosing devices. Whatever starts a driver does so in a child of its own. */
#include "cpu/pool.h"
#include "support.h"

#include <dlfcn.h>

static const lk_array host_like = {.type = LK_U8, .rank = 2, .shape = {4, 4}};
static const lk_work tiny = {.core_seconds = 1e-5, .gpu_seconds = 1e-6, .bytes = 1000};
static const lk_work frame = {.core_seconds = 0.02, .gpu_seconds = 1e-4, .bytes = 12000000};
static const lk_work huge = {.core_seconds = 1000, .gpu_seconds = 0.01, .bytes = 12000000};

static lk_device opened(lk_device_options options) {
    lk_device *device = NULL;
    assert_ok(lk_device_open(&options, &device));
    const lk_device copy = *device;
    lk_device_close(device);
    return copy;
}

static lk_status try_to_open(lk_device_options options) {
    lk_device *device = NULL;
    const lk_status status = lk_device_open(&options, &device);
    assert_true((status == LK_OK) == (device != NULL));
    lk_device_close(device);
    return status;
}

static lk_device choice(const char *name, const lk_work *work, int64_t runs) {
    const lk_device device = opened((lk_device_options){.name = name, .threads = 1, .runs = runs});
    lk_device chosen;
    assert_ok(lk_device_choose(&device, &host_like, work, &chosen));
    return chosen;
}

static bool opencl_is_loaded(void) {
    return dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

static void names_and_options_set_the_device(void **) {
    assert_int_equal(opened((lk_device_options){0}).kind, LK_DEVICE_AUTO);
    assert_int_equal(opened((lk_device_options){0}).threads, lk_pool_default_threads());
    const lk_device reference = opened((lk_device_options){.name = "reference", .threads = 8});
    assert_int_equal(reference.threads, 1);
    assert_int_equal(reference.isa, LK_ISA_SCALAR);
    assert_int_equal(reference.variant, LK_VARIANT_BASIC);
    const lk_device cpu = opened((lk_device_options){"CPU", .threads = 3, .isa = "scalar"});
    lk_device_info info;
    lk_device_describe(&cpu, &info);
    assert_string_equal(info.name, "cpu");
    assert_string_equal(info.detail, "scalar, 3 threads");
    assert_null(lk_device_context(&cpu));
    assert_ok(lk_device_wait(&cpu, NULL));
    setenv("LOCKSTEP_DEVICE", "reference", 1);
    assert_int_equal(opened((lk_device_options){0}).kind, LK_DEVICE_REFERENCE);
    assert_int_equal(opened((lk_device_options){.name = "cpu"}).kind, LK_DEVICE_CPU);
    setenv("LOCKSTEP_DEVICE", "tpu", 1);
    assert_fails(try_to_open((lk_device_options){0}), LK_ERROR_ARGUMENT, "LOCKSTEP_DEVICE 'tpu'");
    unsetenv("LOCKSTEP_DEVICE");
}

static void bad_names_and_options_are_refused(void **) {
    const char *const names[] = {
        "", "gpu", "cpu:0", "cuda:", "cuda0", "cuda:-1", "cuda:1x", "opencl ", "opencl:4294967296"};
    for (int i = 0; i < LK_COUNT(names); i++)
        assert_fails(try_to_open((lk_device_options){.name = names[i]}), LK_ERROR_ARGUMENT,
                     "is none of auto, cpu");
    assert_fails(try_to_open((lk_device_options){.threads = -1}), LK_ERROR_ARGUMENT, "threads");
    assert_fails(try_to_open((lk_device_options){.threads = 1025}), LK_ERROR_ARGUMENT, "1024");
    assert_fails(try_to_open((lk_device_options){.variant = 2}), LK_ERROR_ARGUMENT, "variant");
    assert_fails(try_to_open((lk_device_options){.runs = -1}), LK_ERROR_ARGUMENT, "runs");
    assert_fails(try_to_open((lk_device_options){.isa = "mmx"}), LK_ERROR_ARGUMENT, "'mmx'");
}

static void instruction_set_is_the_best_unless_named(void **) {
    const lk_isa best = opened((lk_device_options){0}).isa;
    for (lk_isa isa = 0; isa < LK_ISA_COUNT; isa++) {
        setenv("LOCKSTEP_ISA", lk_isa_name(isa), 1);
        if (lk_isa_supported(isa)) {
            assert_int_equal(opened((lk_device_options){0}).isa, isa);
            assert_true(isa <= best);
        } else {
            assert_fails(try_to_open((lk_device_options){0}), LK_ERROR_UNAVAILABLE, "lacks it");
        }
        assert_int_equal(opened((lk_device_options){.isa = "scalar"}).isa, LK_ISA_SCALAR);
    }
    unsetenv("LOCKSTEP_ISA");
}

static void host_arrays_are_created_and_copied(void **) {
    const lk_device cpu = opened((lk_device_options){.name = "cpu"});
    const lk_array from = random_image(9, 5, -7, 1);
    lk_array to;
    assert_ok(lk_array_create(&cpu, &from, &to));
    assert_int_equal(lk_array_stride(&to, 0), 5);
    assert_ok(lk_array_copy(&cpu, &to, &from));
    assert_shifted(&to, &from, 0);
    assert_fails(lk_array_copy(&cpu, &to, &to), LK_ERROR_ARGUMENT, "overlap");
    lk_array other = to;
    other.shape[0]--;
    assert_fails(lk_array_copy(&cpu, &other, &from), LK_ERROR_ARGUMENT, "differ in shape");
    other = to;
    other.memory = LK_MEMORY_CUDA;
    assert_fails(lk_array_copy(&cpu, &other, &from), LK_ERROR_ARGUMENT, "is on a GPU");
    assert_fails(lk_array_copy(&cpu, &other, &other), LK_ERROR_ARGUMENT, "in host memory");
    lk_array_destroy(&cpu, &to);
    assert_null(to.data);
    lk_array_destroy(&cpu, &to);
    free(from.data);
}

static void small_work_starts_no_driver(void **) {
    const lk_work all_transfer = {.core_seconds = 1, .gpu_seconds = 1e-3, .bytes = 1LL << 40};
    assert_int_equal(choice("auto", &tiny, INT64_MAX).kind, LK_DEVICE_CPU);
    assert_true(choice("auto", &tiny, 1).forgone_seconds == 0);
    assert_int_equal(choice("auto", &frame, 1).kind, LK_DEVICE_CPU);
    assert_true(choice("auto", &frame, 1).forgone_seconds > 0.01);
    assert_int_equal(choice("auto", &all_transfer, 1000).kind, LK_DEVICE_CPU);
    assert_int_equal(choice("cpu", &huge, 1).kind, LK_DEVICE_CPU);
    assert_int_equal(choice("reference", &huge, 1).kind, LK_DEVICE_REFERENCE);
    assert_false(opencl_is_loaded());
}

/* It is the first real GPU of the list, or with none the CPU, which then forgoes nothing. */
static void assert_is_best(const lk_device chosen) {
    lk_device_info list[64];
    lk_device_info info;
    int count = 0;
    assert_ok(lk_device_list(list, LK_COUNT(list), &count));
    const char *best = "cpu";
    for (int i = (int)lk_min(count, LK_COUNT(list)) - 1; i >= 0; i--)
        if (list[i].available && list[i].is_gpu)
            best = list[i].name;
    lk_device_describe(&chosen, &info);
    assert_string_equal(info.name, best);
    assert_true(chosen.forgone_seconds == 0);
}

static void after_a_gpu_started(void) {
    assert_int_equal(choice("auto", &huge, 1).kind, LK_DEVICE_CPU);
    assert_fails(try_to_open((lk_device_options){.name = "cuda"}), LK_ERROR_UNAVAILABLE, "spawn");
    assert_fails(try_to_open((lk_device_options){.name = "opencl"}), LK_ERROR_UNAVAILABLE, "spawn");
}

static void choose_for_huge_work(void) {
    const lk_device chosen = choice("auto", &huge, 1);
    assert_is_best(chosen);
    assert_int_equal(choice("auto", &tiny, 1).kind, LK_DEVICE_CPU);
    if (chosen.gpu)
        in_child(after_a_gpu_started);
}

static void choose_for_many_runs(void) {
    assert_is_best(choice("auto", &frame, 10000));
}

static void choose_after_forgoing_much(void) {
    const lk_device first = choice("auto", &frame, 1);
    lk_device_count_run(&first);
    assert_int_equal(choice("auto", &frame, 1).kind, LK_DEVICE_CPU);
    for (int run = 0; run < 100; run++)
        lk_device_count_run(&first);
    const lk_device second = choice("auto", &frame, 1);
    assert_is_best(second);
    if (second.gpu) /* the savings are spent, so they do not pay for another build */
        assert_int_equal(choice("auto", &frame, 1).kind, LK_DEVICE_CPU);
}

static void choose_for_the_definition(void) {
    const lk_device basic =
        opened((lk_device_options){.name = "auto", .variant = LK_VARIANT_BASIC});
    lk_work work = frame;
    work.plain_seconds = huge.core_seconds;
    lk_device chosen;
    assert_ok(lk_device_choose(&basic, &host_like, &work, &chosen));
    assert_is_best(chosen);
}

static void work_that_repays_the_start_goes_to_a_gpu(void **) {
    in_child(choose_for_huge_work);
    in_child(choose_for_many_runs);
    in_child(choose_after_forgoing_much);
    in_child(choose_for_the_definition);
}

static void check_list(void) {
    lk_device_info list[64];
    int count = 0;
    int counted = 0;
    assert_ok(lk_device_list(NULL, 0, &counted));
    assert_ok(lk_device_list(list, LK_COUNT(list), &count));
    assert_int_equal(count, counted);
    assert_in_range(count, 4, LK_COUNT(list));
    assert_string_equal(list[0].name, "cpu");
    assert_string_equal(list[1].name, "reference");
    assert_memory_equal(list[2].name, "cuda", 4);
    assert_memory_equal(list[count - 1].name, "opencl", 6);
    bool opencl_has_gpu = false;
    for (const lk_device_info *info = list; info < list + count; info++) {
        assert_true(strlen(info->description) > 0);
        assert_true(!info->available || (info->units > 0 && info->memory_bytes > 0));
        opencl_has_gpu |= info->name[0] == 'o' && info->available && info->is_gpu;
        if (!info->available && !strchr(info->name, ':'))
            assert_fails(try_to_open((lk_device_options){.name = info->name}), LK_ERROR_UNAVAILABLE,
                         info->description);
    }
    assert_fails(try_to_open((lk_device_options){.name = "cuda:99"}), LK_ERROR_UNAVAILABLE,
                 "cuda:99 is not available");
    if (list[count - 1].available) {
        const lk_device bare = opened((lk_device_options){.name = "opencl"});
        lk_device_describe(&bare, &list[0]);
        assert_int_equal(list[0].is_gpu, opencl_has_gpu);
    }
}

static void list_has_every_backend_or_its_reason(void **) {
    in_child(check_list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_options_set_the_device),
        cmocka_unit_test(bad_names_and_options_are_refused),
        cmocka_unit_test(instruction_set_is_the_best_unless_named),
        cmocka_unit_test(host_arrays_are_created_and_copied),
        cmocka_unit_test(small_work_starts_no_driver),
        cmocka_unit_test(work_that_repays_the_start_goes_to_a_gpu),
        cmocka_unit_test(list_has_every_backend_or_its_reason),
    };
    isolate();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
