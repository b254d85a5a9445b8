/* Every way in which this machine can run a kernel: device, variant and instruction set. */
#ifndef LK_BENCH_TARGET_H
#define LK_BENCH_TARGET_H

#include "cpu/isa.h"
#include "lockstep/device.h"

enum {
    LK_MAX_DEVICES = 32,
    LK_MAX_TARGETS = 2 * LK_MAX_DEVICES + LK_ISA_COUNT
};

typedef struct lk_target {
    char name[48];       /* "cpu:avx2", "cpu:basic", "cuda:0:tuned", "reference" */
    lk_device_info info; /* of its device; if not available, with the reason */
    lk_variant variant;
    const char *isa; /* null unless it is the tuned CPU */
    bool on_host;
    bool plain; /* it runs the definition, and so takes about as many steps as the reference */
} lk_target;

typedef struct lk_targets {
    int count;
    lk_target list[LK_MAX_TARGETS];
} lk_targets;

/* Lists the reference first, and then the others, whether available or not. With `host_only` it
 * loads no GPU driver. `threads` only shows in the CPU's description. */
lk_status lk_targets_list(bool host_only, int threads, lk_targets *targets);

/* Whether `words` are whole, adjacent parts of the name, as "cuda" and "basic" are of
 * "cuda:0:basic". */
bool lk_target_matches(const lk_target *target, const char *words);

lk_status lk_target_open(const lk_target *target, int threads, lk_device **device);

#endif
