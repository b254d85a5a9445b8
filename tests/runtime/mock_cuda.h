/* The controls of the mock libcuda.so.1. */
#ifndef LK_TESTS_RUNTIME_MOCK_CUDA_H
#define LK_TESTS_RUNTIME_MOCK_CUDA_H

typedef struct mock_cuda_state {
    int fail_in;       /* if positive, that many fallible calls from now one fails */
    int live;          /* allocations, modules and events */
    int commands;      /* ever put on a stream */
    int waits;         /* of the host */
    int contexts;      /* pushed and not yet popped */
    long pinned_bytes; /* ever */
    int hides_pinned;  /* if set, pinned memory is described as any other of the host's */
    int sm;            /* the compute capability, if it is set before a device opens; else 86 */
} mock_cuda_state;

extern mock_cuda_state mock_cuda;

/* If it is set, kernels of any name are found, and a launch does nothing but call it. New
 * memory is then zero, since no kernel will fill it. */
extern void (*mock_cuda_spy)(void *context, void *stream);

#endif
