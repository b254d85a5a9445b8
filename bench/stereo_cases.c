/* The stereo cases.
 *
 * Each type, window, count of disparities and prefilter is another GPU program to build, so checks
 * share them where they can. None takes the reference much over 1e8 steps. */
#include "bench/stereo.h"

#define CASE(name, type, columns, rows, pattern, window_side, count, ...)             \
    {                                                                                 \
        name,                                                                         \
        LK_##type,                                                                    \
        columns,                                                                      \
        rows,                                                                         \
        LK_PAIR_##pattern,                                                            \
        .options.stereo = {.window = window_side, .disparities = count, __VA_ARGS__}, \
    }
#define RAW .raw = true
/* The steps that OpenCV's StereoBM also runs on a GPU. */
#define LEAN .texture = LK_OFF, .left_right = LK_OFF, .speckle = LK_OFF
/* Leaves nearly every winner in the result, where a wrong one shows. */
#define KEEP LEAN, .uniqueness = LK_OFF
#define SGM .method = LK_STEREO_SGM
#define RATED .confidence = true
/* Every winner stays, and shows its neighbours' totals and its rival's. */
#define BARE SGM, RAW, .subpixel = LK_ON, RATED
/* The steps that libSGM runs. */
#define LEAN_SGM SGM, .speckle = LK_OFF
#define CLIP .prefilter = LK_STEREO_MAX_PREFILTER

const lk_case lk_stereo_checks[] = {
    CASE("raw", U8, 67, 35, SCENE, 5, 16, RAW),
    CASE("default", U8, 67, 35, SCENE, 5, 16, ),
    CASE("raw-16-bit", U16, 67, 35, SCENE, 5, 16, RAW),
    CASE("default-16-bit", U16, 67, 35, SCENE, 5, 16, ),

    CASE("only-prefilter", U8, 67, 35, SCENE, 5, 16, KEEP, .subpixel = LK_OFF),
    CASE("only-subpixel", U8, 67, 35, TERRACES, 5, 16, RAW, .subpixel = LK_ON),
    CASE("only-texture", U8, 67, 35, FADING, 5, 16, RAW, .texture = 500),
    CASE("only-uniqueness", U8, 67, 35, NOISE, 5, 16, RAW, .uniqueness = 5),
    CASE("only-left-right", U8, 67, 35, NOISE, 5, 16, RAW, .left_right = 1),
    CASE("only-speckle", U8, 67, 35, NOISE, 5, 16, RAW, .speckle = 9),
    CASE("only-fill", U8, 67, 35, NOISE, 5, 16, RAW, .fill = true),

    CASE("no-prefilter", U8, 67, 35, SCENE, 5, 16, .prefilter = LK_OFF),
    CASE("no-prefilter-16-bit", U16, 67, 35, FADING, 5, 16, .prefilter = LK_OFF),
    CASE("no-subpixel", U8, 67, 35, SCENE, 5, 16, .subpixel = LK_OFF),
    CASE("no-texture", U8, 67, 35, FADING, 5, 16, .texture = LK_OFF),
    CASE("no-uniqueness", U8, 67, 35, SCENE, 5, 16, .uniqueness = LK_OFF),
    CASE("no-left-right", U8, 67, 35, SCENE, 5, 16, .left_right = LK_OFF),
    CASE("no-speckle", U8, 67, 35, SCENE, 5, 16, .speckle = LK_OFF),

    CASE("least-prefilter", U8, 67, 35, SCENE, 5, 16, .prefilter = 1),
    CASE("most-prefilter", U16, 150, 21, TERRACES, 3, 129, CLIP, .speckle = 5),
    CASE("most-prefilter-checkers", U8, 67, 35, CHECKERS, 5, 16, CLIP, KEEP),
    CASE("least-texture", U8, 67, 35, FADING, 5, 16, .texture = 1),
    CASE("high-texture", U16, 67, 35, FADING, 5, 16, .texture = 800),
    CASE("most-texture", U16, 67, 35, FADING, 5, 16, RAW, .texture = LK_STEREO_MAX_TEXTURE),
    CASE("least-uniqueness", U8, 67, 35, NOISE, 5, 16, LEAN, .uniqueness = 1),
    CASE("most-uniqueness", U8, 67, 35, SCENE, 5, 16, LEAN, .uniqueness = 100),
    CASE("most-left-right", U8, 67, 35, NOISE, 5, 16, RAW, .left_right = LK_STEREO_MAX_DISPARITIES),
    CASE("least-speckle", U8, 67, 35, NOISE, 5, 16, RAW, .speckle = 1),
    CASE("most-speckle", U8, 67, 35, SCENE, 5, 16, .speckle = LK_STEREO_MAX_PIXELS, .fill = true),
    CASE("most-speckle-range", U8, 67, 35, NOISE, 5, 16,
         .speckle_range = LK_STEREO_MAX_DISPARITIES),
    CASE("fill", U8, 131, 35, SCENE, 5, 16, .fill = true),
    CASE("fill-long-holes", U8, 1301, 9, FADING, 5, 16, .texture = 700, .fill = true),

    CASE("flat-raw", U8, 67, 19, FLAT, 5, 70, RAW, .min_disparity = -9),
    CASE("flat-default", U8, 67, 19, FLAT, 5, 16, ),
    CASE("flat-kept", U8, 150, 9, FLAT, 3, 129, KEEP),
    CASE("flat-left-right", U16, 67, 19, FLAT, 5, 16, RAW, .left_right = 1, .subpixel = LK_ON),
    CASE("periodic-raw", U8, 97, 19, PERIODIC, 5, 70, RAW, .subpixel = LK_ON),
    CASE("periodic-default", U8, 97, 19, PERIODIC, 7, 70, ),
    CASE("periodic-left-right", U8, 290, 7, PERIODIC, 3, 257, RAW, .left_right = 1),
    CASE("binary", U8, 97, 23, BINARY, 5, 70, RAW, .uniqueness = 10, .left_right = 2),

    CASE("1-disparity", U8, 67, 35, SCENE, 3, 1, ),
    CASE("1-disparity-shifted", U8, 67, 35, TERRACES, 3, 1, .min_disparity = 5),
    CASE("2-disparities", U8, 67, 35, NOISE, 13, 2, RAW, .subpixel = LK_ON, .uniqueness = 5),
    CASE("3-disparities", U8, 67, 35, TERRACES, 7, 3, ),
    CASE("17-disparities", U8, 83, 41, TERRACES, 9, 17, ),
    CASE("70-disparities", U8, 131, 37, TERRACES, 7, 70, ),
    CASE("70-disparities-16-bit", U16, 101, 29, TERRACES, 11, 70, ),
    CASE("128-disparities", U8, 190, 33, SCENE, 11, 128, ),
    CASE("128-disparities-lean", U8, 170, 19, TERRACES, 11, 128, LEAN),
    CASE("129-disparities", U8, 211, 29, TERRACES, 3, 129, .speckle = 10),
    CASE("257-disparities", U8, 333, 15, TERRACES, 3, 257, RAW, .uniqueness = 15),
    CASE("257-disparities-16-bit", U16, 333, 9, NOISE, 3, 257, RAW, .subpixel = LK_ON),
    CASE("512-disparities", U8, 601, 11, TERRACES, 5, 512, .speckle = 10),
    CASE("512-disparities-noise", U8, 601, 5, NOISE, 5, 512, KEEP),
    CASE("1100-disparities", U8, 1201, 7, TERRACES, 3, 1100, .speckle = LK_OFF),
    CASE("1100-disparities-noise", U8, 700, 4, NOISE, 3, 1100, KEEP, .min_disparity = -500),
    CASE("1100-disparities-rivals", U8, 1201, 7, NOISE, 3, 1100, LEAN, .uniqueness = 20),
    CASE("most-disparities", U16, 150, 3, NOISE, 3, LK_STEREO_MAX_DISPARITIES, RAW,
         .min_disparity = -9000, .subpixel = LK_ON, .uniqueness = 10, .left_right = 1),

    /* Windows on both sides of the one whose sum outgrows 16 bits, and the largest. */
    CASE("window-15-opposite", U8, 61, 47, OPPOSITE, 15, 17, RAW, .subpixel = LK_ON),
    CASE("window-15-uniqueness", U8, 61, 47, OPPOSITE, 15, 17, RAW, .uniqueness = 15),
    CASE("window-17-opposite", U8, 61, 47, OPPOSITE, 17, 16, RAW, .subpixel = LK_ON),
    CASE("window-23-checkers", U8, 61, 47, CHECKERS, 23, 16, CLIP, KEEP),
    CASE("window-23-uniqueness", U8, 61, 47, CHECKERS, 23, 16, CLIP, .uniqueness = 100),
    CASE("window-25-checkers", U8, 61, 47, CHECKERS, 25, 17, CLIP, KEEP),
    CASE("window-31-checkers", U8, 53, 64, CHECKERS, 31, 16, CLIP, .speckle = LK_OFF),
    CASE("window-31-scene", U8, 71, 39, SCENE, 31, 16, CLIP),
    CASE("window-31-opposite", U8, 53, 64, OPPOSITE, 31, 17, RAW, .left_right = 1),
    CASE("window-31-opposite-16-bit", U16, 53, 64, OPPOSITE, 31, 17, RAW, .subpixel = LK_ON),
    CASE("window-31-binary-16-bit", U16, 53, 37, BINARY, 31, 17, RAW, .uniqueness = 2),
    CASE("window-31-texture-16-bit", U16, 53, 37, FADING, 31, 17, RAW, .texture = 90000,
         .uniqueness = 100),
    CASE("window-27-range-70", U8, 79, 15, TERRACES, 27, 70, ),

    CASE("negative-minimum", U8, 97, 23, TERRACES, 7, 70, .min_disparity = -33),
    CASE("negative-range", U8, 67, 35, TERRACES, 5, 16, .min_disparity = -29, .fill = true),
    CASE("negative-raw-16-bit", U16, 67, 35, NOISE, 5, 16, RAW, .min_disparity = -7),
    CASE("positive-minimum", U8, 131, 23, TERRACES, 5, 16, .min_disparity = 75),
    CASE("range-leaves-image", U8, 67, 23, NOISE, 5, 16, KEEP, .min_disparity = 60),
    CASE("range-beyond-left", U8, 67, 23, NOISE, 5, 16, .min_disparity = 67, .fill = true),
    CASE("range-beyond-right", U8, 67, 23, NOISE, 5, 16, KEEP, .min_disparity = -83),
    CASE("farthest-left", U8, 67, 9, NOISE, 5, 16, RAW, .min_disparity = LK_STEREO_MAX_SHIFT),
    CASE("farthest-right", U16, 67, 9, NOISE, 5, 16, KEEP, .min_disparity = -LK_STEREO_MAX_SHIFT),

    CASE("1-pixel", U8, 1, 1, NOISE, 5, 16, ),
    CASE("1-pixel-raw", U16, 1, 1, NOISE, 31, 17, RAW),
    CASE("1-row", U8, 257, 1, TERRACES, 5, 16, .speckle = 3, .fill = true),
    CASE("1-column", U8, 1, 131, NOISE, 5, 16, RAW, .min_disparity = -3, .speckle = 2),
    CASE("2-columns", U16, 2, 67, NOISE, 5, 16, KEEP),
    CASE("narrower-than-range", U8, 23, 31, TERRACES, 11, 128, KEEP),
    CASE("narrower-than-range-raw", U8, 23, 31, NOISE, 3, 257, RAW, .min_disparity = -100),
    CASE("smaller-than-window", U8, 13, 11, NOISE, 31, 16, CLIP, KEEP),
    CASE("whole-vectors", U8, 128, 64, SCENE, 5, 16, ),
    CASE("tall", U8, 19, 1103, TERRACES, 5, 16, .speckle = 30),
    CASE("wide", U8, 4133, 6, TERRACES, 5, 16, .speckle = 30),

    CASE("tiles", U8, 301, 149, SCENE, 5, 16, .fill = true),
    CASE("tiles-16-bit", U16, 299, 151, SCENE, 5, 16, ),
    CASE("tiles-129-disparities", U8, 303, 147, TERRACES, 3, 129, .speckle = 20),
    CASE("spiral-kept", U8, 301, 149, SPIRAL, 5, 16, .speckle = 19000),
    CASE("spiral-half-dropped", U8, 301, 149, SPIRAL, 5, 16, .speckle = 20200),
    CASE("ragged-regions", U8, 301, 149, NOISE, 5, 16, RAW, .speckle = 400, .speckle_range = 2),
    CASE("one-region-kept", U8, 301, 149, FLAT, 5, 16, RAW, .speckle = 301 * 149 - 1),
    CASE("one-region-dropped", U8, 301, 149, FLAT, 5, 16, RAW, .speckle = 301 * 149),

    CASE("only-median", U8, 67, 35, NOISE, 5, 16, RAW, .median = LK_ON),
    CASE("only-confidence", U8, 67, 35, PERIODIC, 5, 16, RAW, RATED),
    CASE("only-mask", U8, 67, 35, SCENE, 5, 16, RAW, .mask = true),
    CASE("every-step", U8, 131, 75, SCENE, 5, 16, .median = LK_ON, .fill = true, .mask = true,
         RATED),
    CASE("every-step-16-bit", U16, 131, 75, SCENE, 5, 16, .median = LK_ON, .fill = true,
         .mask = true, RATED),
    CASE("confidence-no-rival", U8, 67, 35, TERRACES, 7, 3, RATED),
    CASE("confidence-wide-costs", U16, 53, 37, BINARY, 31, 17, RAW, RATED),
    CASE("confidence-long-range", U8, 700, 4, NOISE, 3, 1100, KEEP, RATED),

    /* For SGM each count of disparities is two more programs, and so is a mask or a penalty that
     * shifts the tolls. With 8 paths there are three. */
    CASE("sgm", U8, 131, 75, SCENE, 0, 16, SGM),
    CASE("sgm-16-bit", U16, 131, 75, SCENE, 0, 16, SGM, .fill = true),
    CASE("sgm-bare", U8, 67, 35, NOISE, 0, 16, BARE),
    CASE("sgm-lean", U8, 67, 35, TERRACES, 0, 16, LEAN_SGM, RATED),
    CASE("sgm-flat", U8, 67, 19, FLAT, 0, 16, BARE),
    CASE("sgm-periodic", U8, 97, 19, PERIODIC, 0, 16, BARE),
    CASE("sgm-fading", U16, 97, 35, FADING, 0, 16, BARE),
    CASE("sgm-least-penalties", U8, 67, 35, NOISE, 0, 16, BARE, .p2 = 1),
    CASE("sgm-largest-totals", U8, 67, 35, TERRACES, 0, 16, BARE, .p1 = 57),
    CASE("sgm-negative-range", U8, 67, 35, TERRACES, 0, 16, BARE, .min_disparity = -29),
    CASE("sgm-range-leaves-image", U8, 67, 23, NOISE, 0, 16, BARE, .min_disparity = 60),
    CASE("sgm-farthest-left", U8, 67, 9, NOISE, 0, 16, BARE, .min_disparity = LK_STEREO_MAX_SHIFT),
    CASE("sgm-farthest-right", U16, 67, 9, NOISE, 0, 16, SGM,
         .min_disparity = -LK_STEREO_MAX_SHIFT),
    CASE("sgm-1-pixel", U8, 1, 1, NOISE, 0, 16, BARE),
    CASE("sgm-1-row", U8, 257, 1, TERRACES, 0, 16, SGM, .speckle = 3, .fill = true),
    CASE("sgm-whole-turns", U8, 192, 48, SCENE, 0, 16, BARE),
    CASE("sgm-wide", U8, 4133, 6, TERRACES, 0, 16, SGM, .speckle = 30),
    CASE("sgm-1-disparity", U8, 67, 35, SCENE, 0, 1, BARE),
    CASE("sgm-8-paths", U8, 331, 75, SCENE, 0, 70, SGM, .paths = 8, .mask = true, .fill = true,
         RATED),
    CASE("sgm-8-paths-bare", U16, 101, 53, NOISE, 0, 70, BARE, .paths = 8, .mask = true,
         .min_disparity = -33),
    CASE("sgm-8-paths-tall", U8, 19, 403, TERRACES, 0, 70, BARE, .paths = 8, .mask = true),
    CASE("sgm-8-paths-1-column", U8, 1, 37, NOISE, 0, 70, BARE, .paths = 8, .mask = true),
    CASE("sgm-most-penalties", U8, 97, 35, TERRACES, 0, 33, BARE, .p1 = LK_STEREO_MAX_PENALTY),
    CASE("sgm-128-disparities", U8, 303, 47, TERRACES, 0, 128, SGM, RATED),
    CASE("sgm-257-disparities", U8, 333, 29, TERRACES, 0, 257, BARE, .uniqueness = 15),
    CASE("sgm-1100-disparities", U8, 1201, 7, TERRACES, 0, 1100, BARE),
    CASE("sgm-most-disparities", U16, 150, 3, NOISE, 0, LK_STEREO_MAX_DISPARITIES, BARE,
         .min_disparity = -9000),
    {0},
};

const lk_case lk_stereo_benchmarks[] = {
    CASE("small", U8, 384, 288, SCENE, 5, 16, ),
    CASE("road", U8, 1242, 375, SCENE, 11, 128, ),
    CASE("full-hd-lean", U8, 1920, 1080, SCENE, 11, 128, LEAN),
    CASE("full-hd", U8, 1920, 1080, SCENE, 11, 128, ),
    CASE("road-sgm", U8, 1242, 375, SCENE, 0, 128, LEAN_SGM),
    CASE("full-hd-sgm", U8, 1920, 1080, SCENE, 0, 128, LEAN_SGM),
    CASE("full-hd-sgm-8-paths", U8, 1920, 1080, SCENE, 0, 128, LEAN_SGM, .paths = 8),
    {0},
};
