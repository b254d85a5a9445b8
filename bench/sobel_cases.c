/* The Sobel cases.
 *
 * Each type, size, set of outputs and norm is another GPU program to build, as are colour,
 * saturation and the zero border, so checks share them where they can. */
#include "bench/sobel.h"

#define CASE(name, type, columns, rows, count, seen, pattern, ...)           \
    {                                                                        \
        name, LK_##type, columns, rows, LK_IMAGE_##pattern, .frames = count, \
            .view = LK_VIEW_##seen, .options.sobel = {__VA_ARGS__}           \
    }
#define ONLY(output) .outputs = 1 << LK_SOBEL_##output
#define BOTH .outputs = (1 << LK_SOBEL_DX | 1 << LK_SOBEL_DY)
#define ALL(limit) .outputs = (1 << LK_SOBEL_OUTPUTS) - 1, .threshold = (limit)
#define EDGE(name) .border = LK_SOBEL_##name
#define L1 .norm = LK_SOBEL_L1

const lk_case lk_sobel_checks[] = {
    CASE("default", U8, 67, 35, 1, GREY, NOISE, ONLY(MAGNITUDE)),
    CASE("aligned", U8, 1040, 37, 1, GREY, NOISE, ONLY(MAGNITUDE)),
    CASE("largest", U8, 264, 61, 1, GREY, BINARY, ONLY(MAGNITUDE)),
    CASE("gentle", U8, 131, 30, 1, GREY, GENTLE, ONLY(MAGNITUDE)),
    CASE("many-pieces", U8, 1203, 401, 1, GREY, NOISE, ONLY(MAGNITUDE), EDGE(REFLECT)),
    CASE("many-aligned-pieces", U8, 1200, 401, 1, GREY, NOISE, ONLY(MAGNITUDE)),
    CASE("many-valid-pieces", U8, 1202, 401, 1, GREY, NOISE, ONLY(MAGNITUDE), EDGE(VALID)),
    CASE("very-wide", U8, 140001, 3, 1, GREY, NOISE, ONLY(MAGNITUDE)),
    CASE("very-tall", U8, 2, 70001, 1, GREY, NOISE, ONLY(MAGNITUDE)),
    CASE("batch", U8, 24, 13, 7, GREY, NOISE, ONLY(MAGNITUDE)),
    CASE("batch-in-pieces", U8, 37, 29, 400, GREY, NOISE, ONLY(MAGNITUDE), EDGE(VALID)),
    CASE("batch-of-pixels", U8, 1, 1, 300, GREY, NOISE, ONLY(MAGNITUDE)),
    CASE("mirrored", U8, 2100, 70, 1, MIRRORED, NOISE, ONLY(MAGNITUDE)),
    CASE("transposed", U8, 72, 90, 2, TRANSPOSED, NOISE, ONLY(MAGNITUDE)),
    CASE("with-alpha", U8, 64, 20, 1, WITH_ALPHA, NOISE, ONLY(MAGNITUDE), EDGE(REPLICATE)),
    CASE("only-dx", U8, 136, 19, 1, GREY, BINARY, ONLY(DX), EDGE(ZERO)),
    CASE("only-dx-odd", U8, 133, 19, 1, GREY, BINARY, ONLY(DX), EDGE(ZERO)),
    CASE("only-dx-large", U8, 2904, 2903, 1, GREY, NOISE, ONLY(DX)),
    CASE("only-dy", U8, 136, 19, 1, GREY, BINARY, ONLY(DY), .scharr = true),
    CASE("only-mask", U8, 136, 19, 1, GREY, NOISE, ONLY(MASK), .threshold = 300.5),
    CASE("only-mask-odd", U8, 1031, 9, 1, GREY, GENTLE, ONLY(MASK)),
    CASE("all", U8, 132, 35, 1, GREY, GENTLE, ALL(3)),
    CASE("all-odd", U8, 77, 35, 2, GREY, NOISE, ALL(400), EDGE(REFLECT)),
    CASE("all-unreachable", U8, 77, 9, 1, GREY, BINARY, ALL(1e30)),
    CASE("saturated-l1", U8, 144, 21, 1, GREY, GENTLE, ALL(4), L1, .saturate = true, .size = 5),
    CASE("saturated-l1-odd", U8, 75, 21, 1, GREY, NOISE, ALL(4e3), L1, .saturate = true, .size = 5),
    CASE("size-5", U8, 136, 33, 1, GREY, BINARY, ONLY(MAGNITUDE), .size = 5),
    CASE("size-5-blocks", U8, 99, 33, 1, GREY, EXTREME, ONLY(MAGNITUDE), .size = 5, EDGE(VALID)),
    CASE("size-7", U8, 132, 33, 1, GREY, EXTREME, ALL(5e4), .size = 7),
    CASE("size-7-one-pixel", U8, 1, 1, 1, GREY, NOISE, ALL(0), .size = 7),
    CASE("size-7-mirror-2x3", U8, 2, 3, 1, GREY, NOISE, ALL(0), .size = 7),
    CASE("size-7-reflect-2x2", U8, 2, 2, 1, GREY, NOISE, ALL(0), .size = 7, EDGE(REFLECT)),
    CASE("size-7-replicate-4x1", U8, 4, 1, 1, GREY, NOISE, ALL(0), .size = 7, EDGE(REPLICATE)),
    CASE("size-7-valid-7x7", U8, 7, 7, 1, GREY, NOISE, ALL(0), .size = 7, EDGE(VALID)),
    CASE("16-bit", U16, 132, 33, 1, GREY, BINARY, ONLY(MAGNITUDE)),
    CASE("16-bit-odd", U16, 131, 33, 1, GREY, NOISE, ONLY(MAGNITUDE)),
    CASE("16-bit-7", U16, 132, 47, 1, GREY, EXTREME, ALL(1e7), .size = 7, EDGE(ZERO)),
    CASE("16-bit-7-odd", U16, 261, 47, 1, GREY, NOISE, ALL(1e6), .size = 7, EDGE(ZERO)),
    CASE("16-bit-7-gentle", U16, 3, 47, 1, GREY, GENTLE, ALL(9), .size = 7, EDGE(ZERO)),
    CASE("16-bit-saturated", U16, 136, 12, 1, GREY, GENTLE, BOTH, .saturate = true, .size = 5),
    CASE("float", F32, 132, 33, 1, GREY, NOISE, ALL(300.25)),
    CASE("float-gentle", F32, 67, 33, 1, GREY, GENTLE, ALL(0)),
    CASE("float-extreme", F32, 303, 200, 1, GREY, EXTREME, ALL(1e-30)),
    CASE("float-7", F32, 69, 30, 2, GREY, NOISE, BOTH, .size = 7, EDGE(REPLICATE)),
    CASE("float-saturated", F32, 200, 90, 1, GREY, EXTREME, ALL(1), L1, .saturate = true),
    CASE("rgb", U8, 2100, 110, 1, RGB, NOISE, BOTH),
    CASE("bgr", U8, 67, 21, 1, BGR, NOISE, BOTH, EDGE(VALID)),
    CASE("rgba", U8, 64, 21, 3, RGBA, NOISE, BOTH),
    CASE("bgra", U8, 67, 21, 1, BGRA, NOISE, BOTH),
    CASE("planes", U8, 67, 21, 2, PLANES, NOISE, BOTH),
    CASE("bgr-16-bit", U16, 67, 21, 1, BGR, NOISE, ONLY(DX), EDGE(ZERO)),
    CASE("rgb-float", F32, 67, 21, 1, RGB, NOISE, ONLY(DY)),
    CASE("planes-float", F32, 67, 21, 2, PLANES, GENTLE, ONLY(DY)),
    {0},
};

const lk_case lk_sobel_benchmarks[] = {
    CASE("vga", U8, 640, 480, 1, GREY, NOISE, ONLY(MAGNITUDE)),
    CASE("1080p-gradient", U8, 1920, 1080, 1, GREY, NOISE, BOTH),
    CASE("1080p-colour", U8, 1920, 1080, 1, RGB, NOISE, ONLY(MAGNITUDE)),
    CASE("odd-float", F32, 2047, 1531, 1, GREY, NOISE, ONLY(MAGNITUDE), .size = 5),
    CASE("8k", U8, 7680, 4320, 1, GREY, NOISE, ONLY(MAGNITUDE)),
    {0},
};
