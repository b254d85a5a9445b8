/* What the passes of a stereo run work on. Like all of this folder it is compiled as C, CUDA and
 * OpenCL; for a GPU the files are joined in order, so only the host includes anything. */
#ifndef LK_STEREO_DEFINITION_FRAME_H
#define LK_STEREO_DEFINITION_FRAME_H

/* The options in the form that the arithmetic uses. A step is off at 0. */
typedef struct stereo_settings {
    int width;
    int height;
    int pixel_bytes;
    int disparities;
    int min_disparity;
    int window; /* 1 for SGM */
    int prefilter;
    int paths; /* 0 for SAD */
    int p1;
    int p2;
    int path_shift; /* low bits that each path's share of a total loses, so that it fits a byte */
    int subpixel;
    uint texture;    /* the least sum over a window */
    uint uniqueness; /* a fraction of 2^31 */
    int left_right;
    int claim_shift; /* low bits that a cost loses to fit in a claim */
    int median;
    uint speckle;
    float speckle_range;
    int fill;
    int mask;
    int confidence;
    /* Planes are the images, prefiltered, and padded so that no window leaves them. With r half the
     * window, column c of row y holds pixel (c - r, y - r) in the left plane, and pixel
     * (c - r - min_disparity - reach, y - r) in the right. So pixel (x, y)'s window starts at
     * column x of row y, and that of its candidate number i at column x + reach - i. */
    int reach; /* at least disparities - 1 */
    int pitch; /* samples in a row of either plane */
} stereo_settings;

/* The definition's planes also hold SGM's codes. */
#ifndef STEREO_SAMPLE
#define STEREO_SAMPLE uint
#endif

typedef struct stereo_image {
    LK_GLOBAL uchar *pixels;
    lk_long stride;
} stereo_image;

/* How large a difference between two pixels of the left image makes a full edge. */
typedef struct stereo_contrast {
    uint full;
    uint gain; /* turns a difference up to that into a strength, with 16 bits of fraction */
} stereo_contrast;

typedef struct stereo_frame {
    stereo_settings settings;
    stereo_image left;
    stereo_image right;
    stereo_image disparity;
    stereo_image mask;
    stereo_image confidence;
    LK_GLOBAL STEREO_SAMPLE *left_plane;
    LK_GLOBAL STEREO_SAMPLE *right_plane;
    LK_GLOBAL stereo_contrast *contrast;
    /* One word a pixel each, present only if a step that needs it is on. */
    LK_GLOBAL uint *claims;
    LK_GLOBAL uint *parents;
    LK_GLOBAL uint *sizes;
    LK_GLOBAL float *spare; /* what the median reads, and then what the fill does */
    /* For SGM, a byte for each candidate: of each pixel, and of each line that is being walked. */
    LK_GLOBAL uchar *volume;
    LK_GLOBAL uchar *lines;
} stereo_frame;

/* The lines that SGM's paths follow, both ways: each axis has two paths. */
enum {
    STEREO_ROWS,
    STEREO_COLUMNS,
    STEREO_FALLING, /* down and to the right */
    STEREO_RISING,  /* down and to the left */
    STEREO_AXES
};

/* The definition's passes, in order. */
enum {
    STEREO_SURVEY,
    STEREO_PREPARE,
    STEREO_WALK, /* and one more for each further axis */
    STEREO_MATCH = STEREO_WALK + STEREO_AXES,
    STEREO_CHECK,
    STEREO_MEDIAN,
    STEREO_LINK,
    STEREO_COUNT,
    STEREO_DESPECKLE,
    STEREO_BRIDGE,
    STEREO_FINISH,
    STEREO_PASSES
};

#endif
