/* Cutting a run's results into pieces, and finding the pixels that each one reads. */
#ifndef LK_SOBEL_PIECES_H
#define LK_SOBEL_PIECES_H

#include "sobel/body.h"

/* The size of a piece, but for those at the ends: several whole frames, or a part of one. */
typedef struct lk_sobel_cut {
    int64_t frames;
    int rows, columns;
} lk_sobel_cut;

/* Even pieces of at most `most_columns` and, unless one row of those has more, `most_pixels`. */
lk_sobel_cut lk_sobel_cut_up(const sobel_settings *s, int64_t most_pixels, int most_columns);

int64_t lk_sobel_count_pieces(const sobel_settings *s, const lk_sobel_cut *cut, int64_t frames);
sobel_piece lk_sobel_find_piece(const sobel_settings *s, const lk_sobel_cut *cut, int64_t frames,
                                int64_t index);

/* The box of the image that a piece reads, which holds what its border folds onto too. */
sobel_piece lk_sobel_find_source(const sobel_settings *s, const sobel_piece *piece);

/* The most rows of one frame's source, for pieces of this size. */
int lk_sobel_source_rows(const sobel_settings *s, const lk_sobel_cut *cut);

/* The steps that find each pixel of a box, by its place in the whole, in a dense copy of it. */
sobel_steps lk_sobel_dense_steps(const sobel_piece *box, int bytes);

/* Whether the image's rows can be filtered where they lie: they are grey, with adjacent columns. */
bool lk_sobel_is_plain(const sobel_settings *s, const lk_sobel_arrays *arrays);

/* Makes a dense grey copy of a box of a host image. */
void lk_sobel_gather(const sobel_settings *s, lk_isa isa, const lk_sobel_arrays *arrays,
                     const sobel_piece *source, uchar *grey);

#endif
