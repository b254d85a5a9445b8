/* A copy whose result another device will read. */
#ifndef LK_CPU_COPY_H
#define LK_CPU_COPY_H

#include "core/base.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

/* As memcpy(), but whole lines go straight to memory. A GPU reads those three times as fast as
 * lines that are spread over the cores' caches. Arm's cores do that unasked. */
static inline void lk_copy_uncached(char *to, const char *from, int64_t bytes) {
#if defined(__SSE2__)
    const int64_t least = 512, ahead = 2048, head = (int64_t)(-(uintptr_t)to % LK_CACHE_LINE);
    if (bytes >= least) {
        memcpy(to, from, (size_t)head);
        to += head, from += head, bytes -= head;
        for (; bytes >= LK_CACHE_LINE;
             to += LK_CACHE_LINE, from += LK_CACHE_LINE, bytes -= LK_CACHE_LINE) {
            __builtin_prefetch(from + ahead, 0, 2);
            for (int i = 0; i < LK_CACHE_LINE / 16; i++)
                _mm_stream_si128((__m128i *)to + i, _mm_loadu_si128((const __m128i *)from + i));
        }
    }
#endif
    memcpy(to, from, (size_t)bytes);
}

/* Orders such copies before later stores. */
static inline void lk_copy_fence(void) {
#if defined(__SSE2__)
    _mm_sfence();
#endif
}

#endif
