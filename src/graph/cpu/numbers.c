/* Runs of weights and distances, on their way in and out. The compiler makes vectors of each. */
#include "graph/cpu/kernels.h"

#include <string.h>

#define READ(element)                                                              \
    if (stride == sizeof(element))                                                 \
        for (int64_t at = 0; at < count; at++)                                     \
            to[at] = (double)((const element *)from)[at];                          \
    else                                                                           \
        for (int64_t at = 0; at < count; at++)                                     \
            to[at] = (double)*(const element *)((const char *)from + at * stride); \
    return

// NOLINTNEXTLINE(readability-function-cognitive-complexity): one line a type
static void read_numbers(const void *from, lk_type type, int64_t stride, int64_t count,
                         double *restrict to) {
    switch (type) {
    case LK_U8:
        READ(uint8_t);
    case LK_U16:
        READ(uint16_t);
    case LK_S16:
        READ(int16_t);
    case LK_S32:
        READ(int32_t);
    case LK_S64:
        READ(int64_t);
    case LK_F32:
        READ(float);
    default:
        READ(double);
    }
}

static void interpret(double *weights, int64_t count, bool zeros_absent, bool unweighted) {
    for (int64_t at = 0; zeros_absent && at < count; at++)
        weights[at] = weights[at] == 0 ? INFINITY : weights[at];
    for (int64_t at = 0; unweighted && at < count; at++) {
        const double size = fabs(weights[at]);
        weights[at] = size < INFINITY ? 1 : size;
    }
}

static void total(const double *numbers, int64_t count, lk_survey *all) {
    int64_t present = 0;
    double lowest = INFINITY, highest = -INFINITY, sum = 0;
#pragma omp simd reduction(+ : present, sum) reduction(min : lowest) reduction(max : highest)
    for (int64_t at = 0; at < count; at++) {
        const double number = numbers[at], known = number < INFINITY ? number : -INFINITY;
        present += number < INFINITY;
        lowest = number < lowest ? number : lowest;
        highest = known > highest ? known : highest;
        sum += number < INFINITY ? number : 0;
    }
    lk_survey_add(all, &(lk_survey){present, .lowest = lowest, .highest = highest, .sum = sum});
}

static void survey(const double *numbers, int64_t count, lk_survey *all) {
    int64_t zeros = 0, fractions = 0, not_numbers = 0;
    for (int64_t at = 0; at < count; at++) {
        zeros += numbers[at] == 0;
        fractions += numbers[at] != rint(numbers[at]);
        not_numbers += isnan(numbers[at]) != 0;
    }
    all->zeros += zeros;
    all->fractions += fractions;
    all->not_numbers += not_numbers;
    total(numbers, count, all);
}

/* A distance that does not fit is refused afterwards. */
static void write_numbers(const double *restrict from, int64_t count, lk_type type, void *to) {
    if (type == LK_F64)
        memcpy(to, from, (size_t)count * sizeof *from);
    for (int64_t at = 0; type == LK_F32 && at < count; at++)
        ((float *)to)[at] = (float)from[at];
    for (int64_t at = 0; type == LK_S32 && at < count; at++)
        ((int32_t *)to)[at] =
            (int32_t)(fabs(from[at]) < LK_UNREACHABLE ? from[at] : LK_UNREACHABLE);
}

const lk_number_kernels LK_ISA_SYMBOL(lk_graph_numbers) = {read_numbers, interpret, total, survey,
                                                           write_numbers};
