/* Small helpers for integers and words, host allocation and the clock. */
#ifndef LK_CORE_BASE_H
#define LK_CORE_BASE_H

#include "core/status.h"

#include <string.h>
#include <strings.h>
#include <sys/mman.h>

#define LK_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum {
    LK_CACHE_LINE = 64
};

static inline int64_t lk_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t lk_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t lk_clamp(int64_t value, int64_t low, int64_t high) {
    return lk_min(lk_max(value, low), high);
}

static inline int64_t lk_divide_up(int64_t value, int64_t step) {
    return (value + step - 1) / step;
}

static inline int64_t lk_round_up(int64_t value, int64_t step) {
    return lk_divide_up(value, step) * step;
}

static inline bool lk_is_complex(lk_type type) {
    return type == LK_C64 || type == LK_C128;
}

static inline bool lk_is_double(lk_type type) {
    return type == LK_F64 || type == LK_C128;
}

/* The position of `length` bytes of text among words such as "tuned|basic", or -1. */
int lk_find_word(const char *words, const char *text, size_t length);

/* Whether a path ends in a dot and one of such words, in any letter case. */
static inline bool lk_has_extension(const char *path, const char *words) {
    const char *dot = strrchr(path, '.');
    for (size_t length = 0; dot && *words; words += length + (words[length] == '|')) {
        length = strcspn(words, "|");
        if (strlen(dot + 1) == length && strncasecmp(dot + 1, words, length) == 0)
            return true;
    }
    return false;
}

/* The short word at such a position. */
typedef struct lk_word {
    char text[16];
} lk_word;

lk_word lk_word_at(const char *words, int position);

/* Memory aligned to a cache line, to be released with free(); lk_allocate_zeroed() clears it too.
 * Null, with the message set, when there is none: pass on LK_ERROR_MEMORY. */
void *lk_allocate(int64_t bytes);
void *lk_allocate_zeroed(int64_t bytes);

/* Asks for huge pages for a large new block, which then takes half the time to first touch. */
static inline void *lk_advise_large(void *memory, int64_t bytes) {
    const uintptr_t huge = 2 << 20, skipped = -(uintptr_t)memory % huge;
    if (memory && bytes >= (int64_t)(2 * huge))
        (void)madvise((char *)memory + skipped, ((size_t)bytes - skipped) / huge * huge,
                      MADV_HUGEPAGE);
    return memory;
}

/* Monotonic time in seconds. */
double lk_seconds(void);

static inline void lk_timing_add(lk_timing *sum, const lk_timing *more) {
    sum->upload += more->upload;
    sum->compute += more->compute;
    sum->download += more->download;
}

#endif
