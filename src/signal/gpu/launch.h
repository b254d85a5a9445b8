/* What the host tells the signal kernels. */
#ifndef LK_SIGNAL_GPU_LAUNCH_H
#define LK_SIGNAL_GPU_LAUNCH_H

enum {
    SIGNAL_ITEMS = 256, /* the most in a group, but for a tuned transform */
    /* So that enough loads are in flight, a work-item converts this many times four numbers, */
    SIGNAL_QUADS = 4,
    SIGNAL_FOLDED = 8 /* and adds up this many ways, or samples, at once */
};

/* Where a tuned transform's points come from, and where they go. */
#define SIGNAL_FROM_SAMPLES 0
#define SIGNAL_FROM_POINTS 1
#define SIGNAL_TO_POINTS 0
#define SIGNAL_TO_FILTER 1
#define SIGNAL_TO_RESULT 2
#define SIGNAL_TO_SUMS 3

/* How a launch's frames fall to workers. Frame i of a row belongs to way i % ways, which has sums
 * of its own, so that they depend on neither the launches nor the chunks. */
typedef struct signal_split {
    signal_rows rows;
    lk_long remainder;    /* of the division that gave the first row's start */
    lk_long before;       /* the first row's frames in earlier launches */
    lk_long turns_before; /* before / ways */
    int way;              /* before % ways */
    int ways;
    int frames;
    int row_count;
    int workers; /* for each row */
    int walk;    /* if above 1, a worker takes so many whole rows instead, and writes them itself */
    int turns;   /* the most frames that one has */
    int ring, ring_first; /* how many rows' sums there is room for, and where the first row's are */
} signal_split;

typedef struct signal_launch {
    signal_coding coding;
    signal_bins bins;
    signal_split split;
    lk_long samples_first, result_first; /* bytes into their buffers */
    lk_long hop_bytes;
    int settled_first; /* floats into the sums */
    int alignment;     /* of the samples of a conversion's first quad, up to 16 */
    int count;         /* a conversion's floats, or the pieces that a frame's mean is taken in */
    int skipped;       /* a conversion's floats before the first that is aligned to 16 bytes */
    int lanes;         /* work-items that share a sum: a power of two */
    int length, radix, span;
} signal_launch;

#endif
