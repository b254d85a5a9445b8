/* Which vector instruction sets this build has and this CPU runs. */
#ifndef LK_CPU_ISA_H
#define LK_CPU_ISA_H

#include "core/status.h"

/* In rising order of preference. With LK_ISA_SCALAR a family runs its definition. */
typedef enum lk_isa {
    LK_ISA_SCALAR,
    LK_ISA_NEON,
    LK_ISA_SSE42,
    LK_ISA_AVX2,
    LK_ISA_AVX512,
    LK_ISA_COUNT
} lk_isa;

const char *lk_isa_name(lk_isa isa);
bool lk_isa_supported(lk_isa isa);
lk_isa lk_isa_best(void);

/* The set called `name`; for null, the one in $LOCKSTEP_ISA, else the best supported. */
lk_status lk_isa_choose(const char *name, lk_isa *isa);

/* A source that is compiled once for each set names what it exports with LK_ISA_SYMBOL(name).
 * LK_ISA_DECLARE(type, name) declares them all, and LK_ISA_TABLE(name) initialises an array of
 * pointers to them, indexed by lk_isa, with null for a set that is not built. */
#define LK_ISA_PASTE(name, suffix) name##_##suffix
#define LK_ISA_EXPAND(name, suffix) LK_ISA_PASTE(name, suffix)
#define LK_ISA_SYMBOL(name) LK_ISA_EXPAND(name, LK_ISA_SUFFIX)
#define LK_ISA_DECLARE(type, name) \
    extern const type name##_neon, name##_sse42, name##_avx2, name##_avx512
#if defined(__x86_64__)
#define LK_ISA_TABLE(name) \
    {[LK_ISA_SSE42] = &name##_sse42, [LK_ISA_AVX2] = &name##_avx2, [LK_ISA_AVX512] = &name##_avx512}
#elif defined(__aarch64__)
#define LK_ISA_TABLE(name) {[LK_ISA_NEON] = &name##_neon}
#else
#define LK_ISA_TABLE(name) {NULL}
#endif

#endif
