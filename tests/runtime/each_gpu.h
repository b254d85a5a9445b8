/* Running a group of tests on every CUDA and OpenCL device. */
#ifndef LK_TESTS_RUNTIME_EACH_GPU_H
#define LK_TESTS_RUNTIME_EACH_GPU_H

#include "support.h"

/* The whole of a main(). */
int run_on_each_gpu(const struct CMUnitTest *tests, int count);

/* The device whose turn it is. For a backend without one, it skips the test. */
const lk_device *this_gpu(void);

/* Another of them, or null. Close it afterwards. */
lk_device *open_another_gpu(void);

#endif
