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
    int window;
    int prefilter;
    int subpixel;
    uint texture;    /* the least sum over a window */
    uint uniqueness; /* a fraction of 2^31 */
    int left_right;
    int claim_shift; /* low bits that a cost loses to fit in a claim */
    uint speckle;
    float speckle_range;
    int fill;
    /* Planes are the images, prefiltered, and padded so that no window leaves them. With r half the
     * window, column c of row y holds pixel (c - r, y - r) in the left plane, and pixel
     * (c - r - min_disparity - reach, y - r) in the right. So pixel (x, y)'s window starts at
     * column x of row y, and that of its candidate number i at column x + reach - i. */
    int reach; /* at least disparities - 1 */
    int pitch; /* samples in a row of either plane */
} stereo_settings;

#ifndef STEREO_SAMPLE
#define STEREO_SAMPLE ushort
#endif

typedef struct stereo_image {
    LK_GLOBAL uchar *pixels;
    lk_long stride;
} stereo_image;

typedef struct stereo_frame {
    stereo_settings settings;
    stereo_image left;
    stereo_image right;
    stereo_image disparity;
    LK_GLOBAL STEREO_SAMPLE *left_plane;
    LK_GLOBAL STEREO_SAMPLE *right_plane;
    /* One word a pixel each, present only if the step that needs it is on. */
    LK_GLOBAL uint *claims;
    LK_GLOBAL uint *parents;
    LK_GLOBAL uint *sizes;
} stereo_frame;

/* The definition's passes, in order. */
enum {
    STEREO_PREPARE,
    STEREO_MATCH,
    STEREO_CHECK,
    STEREO_LINK,
    STEREO_COUNT,
    STEREO_DESPECKLE,
    STEREO_FILL,
    STEREO_PASSES
};

#endif
