/* Tile sizes that the tuned stereo kernels and their launches agree on. */
#ifndef LK_STEREO_GPU_SIZES_H
#define LK_STEREO_GPU_SIZES_H

enum {
    STEREO_ITEMS = 128, /* in a group of every kernel but the matcher; any GPU allows this many */
    STEREO_GROUPS_A_UNIT = 8,
    /* A work-item prepares four samples, a word of bytes, in each of a few rows. */
    STEREO_PREPARE_COLUMNS = 4,
    STEREO_PREPARE_ROWS = 4,
    /* The filters' tile. A work-item has a span of one column, so that rows are read coalesced. */
    STEREO_TILE = 32,
    STEREO_SPAN = STEREO_TILE * STEREO_TILE / STEREO_ITEMS,
    STEREO_QUAD = 4,  /* candidates that a work-item of the matcher sums */
    STEREO_BLOCK = 8, /* candidates that it scans in one step: 16 bytes of narrow costs */
    STEREO_SUMMARY_WORDS = 7
};

#endif
