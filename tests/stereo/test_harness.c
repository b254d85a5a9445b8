/* The harness notices each way in which a kernel can be wrong. */
#include "bench/check.h"
#include "bench/measure.h"
#include "bench/stereo.h"
#include "tests/runtime/support.h"

static const lk_case scene = {"scene", LK_U8, 40, 20,
                              .options.stereo = {.window = 3, .disparities = 4, .raw = true}};

typedef enum fault {
    NO_FAULT,
    WRONG_BIT,
    UNWRITTEN_ROW,
    WRITE_BETWEEN_ROWS,
    CHANGED_INPUT,
    IGNORED_SIGN
} fault;

static fault chosen;

static lk_status run_badly(void *plan, const lk_array *arrays, const lk_run *run) {
    lk_array used[] = {arrays[0], arrays[1], arrays[2], arrays[LK_PAIR_DISPARITY]};
    uint32_t *row = lk_array_row(&arrays[LK_PAIR_DISPARITY], 7);
    uint32_t before[40];
    memcpy(before, row, sizeof before);
    if (chosen == IGNORED_SIGN && used[0].strides[0] < 0) {
        used[0].offset += (scene.rows - 1) * used[0].strides[0];
        used[0].strides[0] *= -1;
    }
    const lk_status status = lk_stereo_family.run(plan, used, run);
    if (chosen == WRONG_BIT)
        row[13] ^= 1;
    if (chosen == UNWRITTEN_ROW)
        memcpy(row, before, sizeof before);
    if (chosen == WRITE_BETWEEN_ROWS &&
        lk_array_stride(&arrays[LK_PAIR_DISPARITY], 0) != sizeof before)
        row[scene.columns] = 0;
    if (chosen == CHANGED_INPUT)
        *(uint8_t *)lk_array_row(&arrays[1], 0) ^= 1;
    return status;
}

static lk_targets targets;
static lk_family faulty;
static lk_sample sample;

static int set_up(void **) {
    faulty = lk_stereo_family;
    faulty.run = run_badly;
    if (lk_targets_list(true, 0, &targets) != LK_OK)
        return 1;
    targets.list[0].plain = false; /* so that the reference is put through every layout */
    return lk_sample_create(&faulty, &scene, 1, "reference", &sample) != LK_OK;
}

static int tear_down(void **) {
    lk_sample_destroy(&sample);
    return 0;
}

static void checking_names_each_fault(void **) {
    static const char *const words[] = {
        [NO_FAULT] = "",
        [WRONG_BIT] = "output 0: 1 of 800 elements differ; the first, at x 13, y 7",
        [UNWRITTEN_ROW] = "output 0: 40 of 800 elements differ; the first, at x 0, y 7",
        [WRITE_BETWEEN_ROWS] = "output 0: a guard was overwritten",
        [CHANGED_INPUT] = "input 1: 1 of 800",
        [IGNORED_SIGN] = "flipped: output 0",
    };
    for (chosen = NO_FAULT; chosen <= IGNORED_SIGN; chosen++) {
        assert_int_equal(lk_check_target(&targets.list[0], &sample, &sample, 0),
                         chosen == NO_FAULT);
        if (!strstr(lk_error_message(), words[chosen]))
            fail_msg("'%s' lacks '%s'", lk_error_message(), words[chosen]);
    }
}

static void timing_checks_what_it_timed(void **) {
    const lk_effort effort = {.seconds = 1e-3, .limit = 60};
    for (chosen = NO_FAULT; chosen <= WRONG_BIT; chosen++) {
        lk_measurement m;
        assert_ok(lk_measure(&targets.list[0], &sample, 1, &effort, &m));
        assert_int_equal(m.matched, chosen == NO_FAULT);
        assert_true(m.host.runs >= 3 && m.host.median > 0 && m.resident.runs == 0);
    }
}

static void a_target_is_named_by_whole_words(void **) {
    const lk_target target = {.name = "cpu:avx512"};
    assert_true(lk_target_matches(&target, "cpu") && lk_target_matches(&target, "avx512") &&
                lk_target_matches(&target, "cpu:avx512"));
    assert_false(lk_target_matches(&target, "cpu:avx") || lk_target_matches(&target, "512"));
}

int main(void) {
    isolate();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checking_names_each_fault),
        cmocka_unit_test(timing_checks_what_it_timed),
        cmocka_unit_test(a_target_is_named_by_whole_words),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
