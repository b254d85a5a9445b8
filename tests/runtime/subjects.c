/* Running a group of tests with every device, variant and instruction set open. */
#include "subjects.h"

subject subjects[LK_MAX_TARGETS + 1];

int run_with_subjects(const struct CMUnitTest *tests, int count) {
    static lk_targets targets;
    isolate();
    assert_ok(lk_targets_list(false, 0, &targets));
    bool real_gpu = false;
    for (int i = 0; i < targets.count; i++)
        real_gpu |= targets.list[i].info.available && targets.list[i].info.is_gpu;
    /* PoCL's own cache is the quicker, but a real GPU would build again for every plan. */
    if (!real_gpu)
        setenv("LOCKSTEP_CACHE", "/dev/null", 1);
    for (int i = 0, opened = 0; i < targets.count; i++)
        if (targets.list[i].info.available) {
            subjects[opened].target = targets.list[i];
            assert_ok(lk_target_open(&targets.list[i], 3, &subjects[opened++].device));
        }
    const int failures = _cmocka_run_group_tests("subjects", tests, count, NULL, NULL);
    EACH_SUBJECT (s)
        lk_device_close(s->device);
    return failures;
}
