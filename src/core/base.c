/* Finding a word, host allocation and the clock. */
#include "core/base.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

int lk_find_word(const char *words, const char *text, size_t length) {
    for (int position = 0; *words; position++) {
        const size_t size = strcspn(words, "|");
        if (length == size && memcmp(words, text, size) == 0)
            return position;
        words += size + (words[size] == '|');
    }
    return -1;
}

lk_word lk_word_at(const char *words, int position) {
    for (; position > 0 && strchr(words, '|'); position--)
        words = strchr(words, '|') + 1;
    lk_word word = {{0}};
    memcpy(word.text, words, (size_t)lk_min((int64_t)strcspn(words, "|"), sizeof word.text - 1));
    return word;
}

void *lk_allocate(int64_t bytes) {
    void *memory = NULL;
    if (bytes < 0 || posix_memalign(&memory, LK_CACHE_LINE, (size_t)lk_max(bytes, 1)) != 0) {
        lk_error_set("out of host memory: %.1f MB more are needed", (double)bytes / 1e6);
        return NULL;
    }
    return lk_advise_large(memory, bytes);
}

void *lk_allocate_zeroed(int64_t bytes) {
    void *memory = lk_allocate(bytes);
    return memory ? memset(memory, 0, (size_t)bytes) : NULL;
}

double lk_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
