/* Counts the library's allocations and new threads, in a test that links `counted_allocations`. */
#ifndef LK_TESTS_RUNTIME_ALLOCATIONS_H
#define LK_TESTS_RUNTIME_ALLOCATIONS_H

#include <stdatomic.h>

extern atomic_int allocations, releases;

/* The allocation that brings the count to this fails; 0 is none. */
extern atomic_int failing_allocation;

#endif
