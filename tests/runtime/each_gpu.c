/* Running a group of tests on every CUDA and OpenCL device. */
#include "each_gpu.h"

enum {
    FIRST_GPU = 2 /* after the CPU and the reference */
};

static lk_device_info list[64];
static int listed;
static int turn;
static lk_device *device;

static lk_device *open_entry(int index) {
    lk_device *opened = NULL;
    assert_ok(lk_device_open(&(lk_device_options){list[index].name, .threads = 3}, &opened));
    return opened;
}

const lk_device *this_gpu(void) {
    if (!list[turn].available)
        skip();
    if (!device)
        device = open_entry(turn);
    return device;
}

lk_device *open_another_gpu(void) {
    for (int i = listed - 1; i >= FIRST_GPU; i--)
        if (i != turn && list[i].available)
            return open_entry(i);
    return NULL;
}

int run_on_each_gpu(const struct CMUnitTest *tests, int count) {
    isolate();
    if (lk_device_list(list, LK_COUNT(list), &listed) != LK_OK || listed > LK_COUNT(list))
        return 1;
    int failures = 0;
    for (turn = FIRST_GPU; turn < listed; turn++) {
        print_message("%s: %s\n", list[turn].name, list[turn].description);
        failures += _cmocka_run_group_tests(list[turn].name, tests, count, NULL, NULL);
        lk_device_close(device);
        device = NULL;
    }
    return failures != 0;
}
