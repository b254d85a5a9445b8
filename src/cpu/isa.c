/* CPU detection. Built without instruction-set flags, so that it runs anywhere. */
#include "cpu/isa.h"

#include <stdlib.h>
#include <strings.h>

static const char *const names[LK_ISA_COUNT] = {"scalar", "neon", "sse4.2", "avx2", "avx512"};

const char *lk_isa_name(lk_isa isa) {
    return names[isa];
}

#if defined(__x86_64__)
static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
}
#endif

/* Each test covers the flags that cmake/InstructionSets.cmake compiles that set with. */
bool lk_isa_supported(lk_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case LK_ISA_SSE42:
        return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
    case LK_ISA_AVX2:
        return has_avx2();
    case LK_ISA_AVX512:
        return has_avx2() && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
    case LK_ISA_NEON:
#endif
    case LK_ISA_SCALAR:
        return true;
    default:
        return false;
    }
}

lk_isa lk_isa_best(void) {
    int best = LK_ISA_COUNT - 1;
    while (!lk_isa_supported((lk_isa)best))
        best--;
    return (lk_isa)best;
}

lk_status lk_isa_choose(const char *name, lk_isa *isa) {
    const char *wanted = name ? name : getenv("LOCKSTEP_ISA");
    const char *source = name ? "instruction set" : "LOCKSTEP_ISA";
    *isa = lk_isa_best();
    if (!wanted || !*wanted)
        return LK_OK;
    for (int candidate = 0; candidate < LK_ISA_COUNT; candidate++) {
        *isa = (lk_isa)candidate;
        if (strcasecmp(wanted, names[candidate]) != 0)
            continue;
        if (lk_isa_supported(*isa))
            return LK_OK;
        return LK_FAIL(LK_ERROR_UNAVAILABLE, "%s '%s': this CPU lacks it", source, wanted);
    }
    return LK_FAIL(LK_ERROR_ARGUMENT, "%s '%s' is none of scalar, sse4.2, avx2, avx512 and neon",
                   source, wanted);
}
