/* Writing reachable pairs, and their distances, as an edge list. */
#include "labels.h"

#include "../decimal.h"
#include "../output.h"
#include "../printing.h"

static char separator_of(const lk_result_layout *layout) {
    return layout->format == LK_RESULT_CSV ? ',' : '\t';
}

lk_status lk_pairs_put_header(FILE *stream, const lk_result_layout *layout) {
    const char c = separator_of(layout);
    return layout->type == LK_F64 ? lk_output_print(stream, "from%cto%cdistance\n", c, c)
                                  : lk_output_print(stream, "from%cto\n", c);
}

static inline char *put_pair(const lk_pair_band *b, int64_t source, int64_t node, char *text,
                             char end) {
    const bool reversed = b->layout.reversed;
    text = lk_label_put(b->labels, reversed ? node : source, text, separator_of(&b->layout));
    return lk_label_put(b->labels, reversed ? source : node, text, end);
}

static char *print_pairs(const void *context, int64_t start, int64_t end, char *text) {
    const lk_pair_band *b = context;
    const int64_t *starts = b->pairs->row_indices.data;
    const int32_t *columns = b->pairs->column_indices.data;
    const double *distances = b->layout.type == LK_F64 ? b->pairs->values.data : NULL;
    int64_t row = 0;
    for (int64_t after = b->pairs->rows; after - row > 1;) {
        const int64_t middle = (row + after) / 2;
        *(starts[middle] <= start ? &row : &after) = middle;
    }
    for (int64_t i = start; i < end; i++) {
        while (starts[row + 1] <= i)
            row++;
        text = put_pair(b, b->first + row, columns[i], text,
                        distances ? separator_of(&b->layout) : '\n');
        if (distances) {
            text = lk_decimal_put_exact(text, distances[i], false);
            *text++ = '\n';
        }
    }
    return text;
}

lk_status lk_pairs_put(FILE *stream, const lk_device *device, const lk_pair_band *b) {
    const int64_t line_bytes = 2 * b->labels->longest + LK_LINE_BYTES / 2;
    lk_tens_prepare();
    return lk_print_long_lines(device, stream, b->pairs->column_indices.shape[0], line_bytes,
                               print_pairs, b);
}
