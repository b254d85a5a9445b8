/* Running a group of tests with every device, variant and instruction set open. */
#ifndef LK_TESTS_RUNTIME_SUBJECTS_H
#define LK_TESTS_RUNTIME_SUBJECTS_H

#include "bench/target.h"
#include "support.h"

/* An available device, variant and instruction set, open with three threads. */
typedef struct subject {
    lk_target target;
    lk_device *device;
} subject;

/* The first is the reference, and the last has no device. */
extern subject subjects[LK_MAX_TARGETS + 1];
#define EACH_SUBJECT(s) \
    for (const subject *s = subjects; (s)->device; (s)++) // NOLINT(*-parentheses)

/* The whole of a main(). */
int run_with_subjects(const struct CMUnitTest *tests, int count);

#endif
