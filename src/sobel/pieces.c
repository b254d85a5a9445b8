/* The geometry of pieces, which the CPU shares among threads and a GPU among streams. */
#include "sobel/pieces.h"

static int even_step(int length, int64_t most) {
    return most >= length ? length : (int)lk_divide_up(length, lk_divide_up(length, most));
}

lk_sobel_cut lk_sobel_cut_up(const sobel_settings *s, int64_t most_pixels, int most_columns) {
    const int columns = even_step(s->columns, most_columns);
    const int rows = even_step(s->rows, lk_max(most_pixels / columns, 1));
    return (lk_sobel_cut){lk_max(most_pixels / ((int64_t)s->rows * s->columns), 1), rows, columns};
}

int64_t lk_sobel_count_pieces(const sobel_settings *s, const lk_sobel_cut *cut, int64_t frames) {
    return lk_divide_up(frames, cut->frames) * lk_divide_up(s->rows, cut->rows) *
           lk_divide_up(s->columns, cut->columns);
}

sobel_piece lk_sobel_find_piece(const sobel_settings *s, const lk_sobel_cut *cut, int64_t frames,
                                int64_t index) {
    const int64_t across = lk_divide_up(s->columns, cut->columns);
    const int64_t down = lk_divide_up(s->rows, cut->rows);
    sobel_piece piece = {.frame = index / across / down * cut->frames,
                         .top = (int)(index / across % down) * cut->rows,
                         .left = (int)(index % across) * cut->columns};
    piece.frames = lk_min(cut->frames, frames - piece.frame);
    piece.rows = (int)lk_min(cut->rows, s->rows - piece.top);
    piece.columns = (int)lk_min(cut->columns, s->columns - piece.left);
    return piece;
}

sobel_piece lk_sobel_find_source(const sobel_settings *s, const sobel_piece *piece) {
    const int before = sobel_radius(s->taps) - sobel_inset(s);
    const int after = sobel_radius(s->taps) + sobel_inset(s);
    sobel_piece source = *piece;
    source.top = (int)lk_max(piece->top - before, 0);
    source.left = (int)lk_max(piece->left - before, 0);
    source.rows = (int)lk_min(piece->top + piece->rows + after, s->height) - source.top;
    source.columns = (int)lk_min(piece->left + piece->columns + after, s->width) - source.left;
    return source;
}

int lk_sobel_source_rows(const sobel_settings *s, const lk_sobel_cut *cut) {
    return (int)lk_min(cut->rows + 2 * sobel_radius(s->taps), s->height);
}

sobel_steps lk_sobel_dense_steps(const sobel_piece *box, int bytes) {
    const int64_t row = (int64_t)box->columns * bytes;
    sobel_steps steps = {.frame = box->rows * row, .row = row, .column = bytes};
    steps.first = -sobel_offset(&steps, box->frame, box->top, box->left);
    return steps;
}

bool lk_sobel_is_plain(const sobel_settings *s, const lk_sobel_arrays *arrays) {
    return !s->colour && arrays->steps[LK_SOBEL_IMAGE].column == s->bytes;
}

void lk_sobel_gather(const sobel_settings *s, lk_isa isa, const lk_sobel_arrays *arrays,
                     const sobel_piece *source, uchar *grey) {
    const sobel_steps *steps = &arrays->steps[LK_SOBEL_IMAGE];
    const repack_layout layout = {.rows = source->rows,
                                  .columns = source->columns,
                                  .to_row = source->columns,
                                  .to_column = 1,
                                  .from_row = steps->row / s->bytes,
                                  .from_column = steps->column / s->bytes,
                                  .from_channel = steps->channel / s->bytes,
                                  .bytes = s->bytes,
                                  .colour = s->colour};
    for (int64_t i = 0; i < source->frames; i++)
        lk_repack_on_host(
            isa, 1, &layout, grey + i * layout.rows * layout.columns * s->bytes,
            lk_sobel_address(arrays, LK_SOBEL_IMAGE, source->frame + i, source->top, source->left));
}
