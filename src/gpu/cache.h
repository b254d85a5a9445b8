/* Compiled programs on disk, shared by a user's processes. Whatever goes wrong is a miss. */
#ifndef LK_GPU_CACHE_H
#define LK_GPU_CACHE_H

#include "gpu/backend.h"

enum {
    LK_CACHE_BYTES = 256 << 20 /* past this, the entries used longest ago are removed */
};

typedef struct lk_cache_key {
    const char *target; /* device, driver and options */
    const char *text;
} lk_cache_key;

/* False on a miss, which leaves `binary` as it was. */
bool lk_cache_read(const lk_cache_key *key, lk_gpu_binary *binary);

/* Makes the cache's folder, and says whether entries can be written there. */
bool lk_cache_prepare(void);

void lk_cache_write(const lk_cache_key *key, const lk_gpu_binary *binary);

#endif
