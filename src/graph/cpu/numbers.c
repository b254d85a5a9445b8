/* Runs of weights and distances, on their way in and out. The compiler makes vectors of each. */
#include "gpu/prelude/host.h"
#include "graph/cpu/kernels.h"

#include <string.h>

enum {
    COLUMNS = 8 /* that are added up apart, the same way in every instruction set */
};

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

typedef struct columns {
    double present[COLUMNS], lowest[COLUMNS], highest[COLUMNS], sum[COLUMNS];
} columns;

LK_INLINE void add_line(columns *restrict c, const double *restrict numbers) {
#pragma GCC unroll 1
    for (int i = 0; i < COLUMNS; i++) {
        const double number = numbers[i], known = number < INFINITY ? number : -INFINITY;
        c->present[i] += number < INFINITY ? 1 : 0;
        c->lowest[i] = number < c->lowest[i] ? number : c->lowest[i];
        c->highest[i] = known > c->highest[i] ? known : c->highest[i];
        c->sum[i] += number < INFINITY ? number : 0;
    }
}

static void total(const double *numbers, int64_t count, lk_survey *all) {
    columns c;
    double last[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        c.present[i] = c.sum[i] = 0;
        c.lowest[i] = last[i] = INFINITY;
        c.highest[i] = -INFINITY;
    }
    for (; count >= COLUMNS; count -= COLUMNS, numbers += COLUMNS)
        add_line(&c, numbers);
    for (int i = 0; i < count; i++)
        last[i] = numbers[i];
    add_line(&c, last);
    lk_survey sum = *all;
    for (int i = 0; i < COLUMNS; i++)
        lk_survey_add(&sum, &(lk_survey){(int64_t)c.present[i], .lowest = c.lowest[i],
                                         .highest = c.highest[i], .sum = c.sum[i]});
    *all = sum;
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
