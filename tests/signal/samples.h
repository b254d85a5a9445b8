/* What the signal family's tests share. */
#ifndef LK_TESTS_SIGNAL_SAMPLES_H
#define LK_TESTS_SIGNAL_SAMPLES_H

#include "core/array.h"
#include "lockstep/signal.h"
#include "tests/runtime/support.h"

#define CU8 .format = {LK_SIGNAL_U8, .is_complex = true}

/* The devices on the host, of which the tuned CPU is the first. */
enum {
    HOSTS = 3
};
lk_device *open_host(int index, int threads);

/* Seeded random bytes. Release `data` with free(). */
lk_array random_bytes(int64_t count);

/* Some of the bytes of a dense array, in any memory. */
lk_array bytes_of(const lk_array *array, int64_t first, int64_t count);

/* An array in host memory with that type and shape. Release `data` with free(). */
lk_array allocate_like(lk_array like);

/* The result of one run, allocated so. */
lk_array run_once(const lk_device *device, const lk_signal_options *options, lk_array samples);

void assert_same_bits(const lk_array *found, const lk_array *expected);
void assert_near(const lk_array *found, const lk_array *expected);

#endif
