/* The linker sends the library's calls here. */
#include "allocations.h"

#include <pthread.h>

atomic_int allocations;

#define COUNTED(type, name, parameters, arguments) \
    type __real_##name parameters;                 \
    type __wrap_##name parameters;                 \
    type __wrap_##name parameters {                \
        allocations++;                             \
        return __real_##name arguments;            \
    }
// NOLINTBEGIN(bugprone-macro-parentheses)
COUNTED(void *, malloc, (size_t bytes), (bytes))
COUNTED(void *, calloc, (size_t count, size_t size), (count, size))
COUNTED(void *, realloc, (void *old, size_t bytes), (old, bytes))
COUNTED(int, posix_memalign, (void **to, size_t alignment, size_t bytes), (to, alignment, bytes))
COUNTED(int, pthread_create,
        (pthread_t * thread, const pthread_attr_t *how, void *(*body)(void *), void *context),
        (thread, how, body, context))
// NOLINTEND(bugprone-macro-parentheses)
