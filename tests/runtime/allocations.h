/* Counts the library's allocations and new threads, in a test that links `counted_allocations`. */
#ifndef LK_TESTS_RUNTIME_ALLOCATIONS_H
#define LK_TESTS_RUNTIME_ALLOCATIONS_H

#include <stdatomic.h>

extern atomic_int allocations, releases;

/* The allocation that brings the count to this fails; 0 is none. */
extern atomic_int failing_allocation;

/* Makes each allocation of a call fail in turn. The call must say so, and release all the others.
 */
#define assert_each_allocation_may_fail(call)                     \
    do {                                                          \
        allocations = 0;                                          \
        assert_ok(call);                                          \
        for (int failing = allocations; failing > 0; failing--) { \
            allocations = releases = 0;                           \
            failing_allocation = failing;                         \
            const lk_status outcome = (call);                     \
            failing_allocation = 0;                               \
            assert_fails(outcome, LK_ERROR_MEMORY, "memory");     \
            assert_int_equal(releases, allocations - 1);          \
        }                                                         \
    } while (0)

#endif
