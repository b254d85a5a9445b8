/* ISA-L, which inflates and deflates PNG's data two to four times as fast as zlib. */
#ifndef LK_IO_ISAL_H
#define LK_IO_ISAL_H

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#ifdef __x86_64__
__attribute__((target("avx"))) static inline void lk_isal_clear_registers(void) {
    __builtin_ia32_vzeroupper();
}
#endif

/* Version 2.30 returns with AVX registers in use, which halves the speed of SSE code after it. */
static inline void lk_isal_leave(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        lk_isal_clear_registers();
#endif
}

#endif
