/* The linker sends the library's calls here. */
#include "allocations.h"

#include <errno.h>
#include <pthread.h>

atomic_int allocations, releases, failing_allocation;

#define COUNTED(type, failure, name, parameters, arguments)                               \
    type __real_##name parameters;                                                        \
    type __wrap_##name parameters;                                                        \
    type __wrap_##name parameters {                                                       \
        return ++allocations == failing_allocation ? (failure) : __real_##name arguments; \
    }
// NOLINTBEGIN(bugprone-macro-parentheses)
COUNTED(void *, NULL, malloc, (size_t bytes), (bytes))
COUNTED(void *, NULL, calloc, (size_t count, size_t size), (count, size))
COUNTED(void *, NULL, realloc, (void *old, size_t bytes), (old, bytes))
COUNTED(int, ENOMEM, posix_memalign, (void **to, size_t alignment, size_t bytes),
        (to, alignment, bytes))
COUNTED(int, EAGAIN, pthread_create,
        (pthread_t * thread, const pthread_attr_t *how, void *(*body)(void *), void *context),
        (thread, how, body, context))
// NOLINTEND(bugprone-macro-parentheses)

void __real_free(void *memory);
void __wrap_free(void *memory);
void __wrap_free(void *memory) {
    releases += memory != NULL;
    __real_free(memory);
}
