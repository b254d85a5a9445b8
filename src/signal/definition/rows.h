/* How the powers of frames become the rows of a spectrum. */
#ifndef LK_SIGNAL_DEFINITION_ROWS_H
#define LK_SIGNAL_DEFINITION_ROWS_H

enum {
    /* Frames whose powers are added in one float before they join a sum of twice the precision.
     * Equal ones, which are the worst, then lose up to 5e-7. */
    SIGNAL_FLOAT_FRAMES = 16
};

/* `count` rows share each * count + extra frames. */
typedef struct signal_rows {
    lk_long count, each, extra;
} signal_rows;

LK_INLINE lk_long signal_row_start(const signal_rows *rows, lk_long row) {
    return row * rows->each + (rows->extra ? row * rows->extra / rows->count : 0);
}

typedef struct signal_bins {
    int size;
    int count;     /* size, or size / 2 + 1 for real samples */
    int one_sided; /* the samples are real */
    int max_hold;
    float density; /* 1 / (rate * the window's sum of squares) */
} signal_bins;

/* The larger of two powers. NaN stays, as it does in a sum. */
LK_INLINE float signal_hold(float held, float power) {
    return power <= held || lk_float_bits(held) << 1 > 0xFF000000 ? held : power;
}

/* Where a transform's bin k goes in a row. */
LK_INLINE int signal_bin_place(const signal_bins *b, int k) {
    const int shifted = k + b->size / 2;
    return b->one_sided ? k : shifted < b->size ? shifted : shifted - b->size;
}

/* How many bins of the whole transform it stands for. */
LK_INLINE int signal_bin_sides(const signal_bins *b, int k) {
    return b->one_sided && k > 0 && 2 * k < b->size ? 2 : 1;
}

/* What the sum of a row's powers, or the largest, is multiplied by. */
LK_INLINE signal_real signal_row_factor(const signal_bins *b, lk_long frames) {
    return b->density / (signal_real)(b->max_hold ? 1 : frames);
}

#endif
