/* Writing a closure, distances or predecessors, a band of rows at a time. */
#include "labels.h"

#include "../formats.h"
#include "../image.h"
#include "../output.h"
#include "core/base.h"

#include <inttypes.h>
#include <stdlib.h>

struct lk_result_writer {
    const char *path;
    const lk_device *device;
    lk_result_layout layout;
    int64_t nodes, rows, written;
    lk_labels labels;
    lk_output output;
};

static bool is_list(lk_result_format format) {
    return format != LK_RESULT_NPY && format != LK_RESULT_PBM;
}

static lk_status find_format(const char *path, lk_result_format *format) {
    static const char *const extensions[] = {"npy", "csv", "tsv", "txt", "pbm"};
    if (!path || !format)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the format to fill in is missing");
    for (*format = LK_RESULT_PBM; *format > LK_RESULT_NPY; --*format)
        if (lk_has_extension(path, extensions[*format - LK_RESULT_NPY]))
            return LK_OK;
    if (lk_has_extension(path, *extensions) || lk_output_is_stream(path))
        return LK_OK;
    return LK_FAIL(LK_ERROR_ARGUMENT,
                   "the name must end in .npy, .csv, .tsv, .txt or, for a closure, .pbm");
}

lk_status lk_result_format_from_path(const char *path, lk_result_format *format) {
    return lk_output_name_failure(path, find_format(path, format));
}

static lk_status start(lk_result_writer *w, const lk_nodes *names) {
    lk_result_layout *l = &w->layout;
    if (!l->format)
        LK_TRY(find_format(w->path, &l->format));
    if ((unsigned)l->format > LK_RESULT_PBM ||
        !(l->type == LK_U8 || (l->type == LK_F64 && l->format != LK_RESULT_PBM) ||
          (l->type == LK_S32 && l->format == LK_RESULT_NPY)))
        return LK_FAIL(LK_ERROR_ARGUMENT, "its format cannot hold %s", lk_type_name(l->type));
    LK_TRY(lk_output_open(w->path, &w->output));
    if (is_list(l->format))
        return lk_labels_make(names, l->format, &w->labels);
    return LK_OK;
}

/* It waits for the first rows, so that a pipe gets nothing from a job that is refused. */
static lk_status put_header(const lk_result_writer *w) {
    const lk_result_layout *l = &w->layout;
    if (is_list(l->format))
        return lk_pairs_put_header(w->output.stream, l);
    if (l->format == LK_RESULT_PBM)
        return lk_output_print(w->output.stream, "P4\n%" PRId64 " %" PRId64 "\n", w->nodes,
                               w->rows);
    const lk_array like = {.type = l->type, .rank = 2 - l->one_row, .shape = {w->nodes, w->nodes}};
    return lk_npy_put_header_as(w->output.stream, &like, l->type == LK_U8);
}

lk_status lk_result_writer_open(const char *path, const lk_device *device,
                                const lk_graph_file *file, const lk_result_layout *layout,
                                lk_result_writer **writer) {
    if (!file || !layout || !writer)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the graph, the layout or the writer is missing");
    *writer = lk_buffer_allocate(sizeof **writer);
    if (!*writer)
        return LK_ERROR_MEMORY;
    const int64_t nodes = file->names.nodes;
    **writer =
        (lk_result_writer){path, device, *layout, nodes, .rows = layout->one_row ? 1 : nodes};
    const lk_status status = start(*writer, &file->names);
    if (status != LK_OK) {
        (void)lk_result_writer_close(*writer, false);
        *writer = NULL;
    }
    return lk_output_name_failure(path, status);
}

/* PBM has a byte's first pixel in its highest bit. */
static lk_status put_bits(FILE *stream, const uint8_t *bits, int64_t bytes) {
    uint8_t turned[1 << 14];
    for (int64_t count; (count = lk_min(bytes, sizeof turned)); bytes -= count, bits += count) {
        for (int64_t i = 0; i < count; i++) {
            uint8_t byte = (uint8_t)(bits[i] << 4 | bits[i] >> 4);
            byte = (uint8_t)((byte & 0x33) << 2 | (byte >> 2 & 0x33));
            turned[i] = (uint8_t)((byte & 0x55) << 1 | (byte >> 1 & 0x55));
        }
        LK_TRY(lk_output_put(stream, turned, (size_t)count));
    }
    return LK_OK;
}

static int64_t row_bytes(const lk_result_writer *w) {
    return w->layout.format == LK_RESULT_PBM ? lk_divide_up(w->nodes, 8)
                                             : w->nodes * (int64_t)lk_type_size(w->layout.type);
}

static bool suits(const lk_result_writer *w, const lk_array *rows, const lk_sparse *pairs) {
    if (is_list(w->layout.format))
        return pairs && pairs->layout == LK_SPARSE_CSR && pairs->columns == w->nodes &&
               pairs->row_indices.type == LK_S64 && pairs->column_indices.type == LK_S32 &&
               (w->layout.type == LK_U8 || pairs->values.type == LK_F64);
    return lk_host_array_check(rows) == LK_OK && rows->rank == 2 && rows->type == w->layout.type &&
           rows->shape[1] * (int64_t)lk_type_size(rows->type) == row_bytes(w) &&
           lk_array_stride(rows, 0) == row_bytes(w);
}

static lk_status put(lk_result_writer *w, int64_t first, const lk_array *rows,
                     const lk_sparse *pairs) {
    if (!suits(w, rows, pairs))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the rows do not have the type and shape of its layout");
    pairs = is_list(w->layout.format) ? pairs : NULL;
    const int64_t count = pairs ? pairs->rows : rows->shape[0];
    if (count < 1 || count > w->rows - w->written ||
        (w->layout.one_row ? first < 0 || first >= w->nodes : first != w->written))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the rows are not the next ones");
    if (!w->written)
        LK_TRY(put_header(w));
    FILE *stream = w->output.stream;
    if (is_list(w->layout.format))
        LK_TRY(
            lk_pairs_put(stream, w->device, &(lk_pair_band){&w->labels, w->layout, first, pairs}));
    else if (w->layout.format == LK_RESULT_PBM)
        LK_TRY(put_bits(stream, lk_array_row(rows, 0), count * row_bytes(w)));
    else
        LK_TRY(lk_npy_put_values(stream, rows));
    w->written += count;
    return LK_OK;
}

lk_status lk_result_writer_put(lk_result_writer *writer, int64_t first, const lk_array *rows,
                               const lk_sparse *pairs) {
    return lk_output_name_failure(writer->path, put(writer, first, rows, pairs));
}

double lk_result_writer_bytes(const lk_result_writer *w, const int32_t *counts) {
    if (!is_list(w->layout.format))
        return (double)w->rows * (double)row_bytes(w);
    const int64_t *starts = w->labels.starts;
    const int64_t marks = w->layout.type == LK_F64 ? 4 : 2; /* with a digit of the distance */
    double bytes = 0;
    for (int64_t row = 0; row < w->rows; row++) {
        /* The other ends are all different, so many of them have about the mean length. */
        const double count = counts[row];
        const double share = count / (double)w->nodes;
        const double other = (1 - share) * (double)w->labels.shortest +
                             share * (double)starts[w->nodes] / (double)w->nodes;
        const int64_t own = w->layout.one_row ? w->labels.shortest : starts[row + 1] - starts[row];
        bytes += count * (other + (double)(own + marks));
    }
    return bytes;
}

int lk_result_writer_descriptor(const lk_result_writer *writer) {
    return fileno(writer->output.stream);
}

lk_status lk_result_writer_close(lk_result_writer *w, bool keep) {
    if (!w)
        return LK_OK;
    lk_status status = !keep ? LK_ERROR_ARGUMENT : w->rows ? LK_OK : put_header(w);
    if (keep && w->written < w->rows)
        status = LK_FAIL(LK_ERROR_ARGUMENT, "only %" PRId64 " of its %" PRId64 " rows were written",
                         w->written, w->rows);
    status = lk_output_close(&w->output, status);
    status = keep ? lk_output_name_failure(w->path, status) : LK_OK;
    lk_labels_free(&w->labels);
    free(w);
    return status;
}
