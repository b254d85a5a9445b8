/* lk_array_repack(): checking the two arrays, and sharing a host image among threads. */
#include "repack/repack.h"

#include "core/array.h"
#include "core/base.h"
#include "cpu/pool.h"
#include "device/device.h"

#include <stdlib.h>

enum {
    PIECE_PIXELS = 1 << 15 /* 10 to 30 microseconds: worth handing to a thread */
};

static lk_status check_shapes(const lk_array *to, const lk_array *from) {
    LK_TRY(lk_array_check_shape(to, "the repacked image"));
    LK_TRY(lk_array_check_shape(from, "the image to repack"));
    if (to->rank != 2 || from->rank < 2 || from->rank > 3)
        return LK_FAIL(LK_ERROR_ARGUMENT, "repacking goes from rank 2 or 3 to 2, not from %d to %d",
                       from->rank, to->rank);
    if (lk_type_size(from->type) > sizeof(float))
        return LK_FAIL(LK_ERROR_ARGUMENT, "an image cannot be %s", lk_type_name(from->type));
    if (from->rank == 3 && from->shape[2] > 4)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the image to repack has more than 4 channels");
    if (from->rank == 3 && from->shape[2] >= 3 && (from->type == LK_S16 || from->type == LK_S32))
        return LK_FAIL(LK_ERROR_ARGUMENT, "colour cannot be %s", lk_type_name(from->type));
    if (to->type != from->type || to->memory != from->memory || to->shape[0] != from->shape[0] ||
        to->shape[1] != from->shape[1])
        return LK_FAIL(LK_ERROR_ARGUMENT, "repacking keeps an image's type, size and memory");
    return LK_OK;
}

static void swap(lk_long *a, lk_long *b) {
    const lk_long old = *a;
    *a = *b;
    *b = old;
}

/* A layout's rows are whichever lines of the destination have their elements closer together. */
static repack_layout layout_of(const lk_array *to, const lk_array *from) {
    const int size = (int)lk_type_size(to->type);
    const bool colour = from->rank == 3 && from->shape[2] >= 3;
    repack_layout l = {.rows = to->shape[0],
                       .columns = to->shape[1],
                       .to_row = lk_array_stride(to, 0) / size,
                       .to_column = lk_array_stride(to, 1) / size,
                       .from_row = lk_array_stride(from, 0) / size,
                       .from_column = lk_array_stride(from, 1) / size,
                       .from_channel = colour ? lk_array_stride(from, 2) / size : 0,
                       .bytes = size,
                       .colour = colour};
    if (l.rows > 1 && (l.columns == 1 || llabs(l.to_row) < llabs(l.to_column))) {
        swap(&l.rows, &l.columns);
        swap(&l.to_row, &l.to_column);
        swap(&l.from_row, &l.from_column);
    }
    return l;
}

/* An image is cut into pieces for the threads, and a piece into blocks for the cache. */
typedef struct host_job {
    repack_layout layout;
    const lk_repack_kernel *kernel;
    uchar *to;
    const uchar *from;
    int64_t piece_rows, piece_columns, block_columns;
} host_job;

static void repack_piece(void *context, int64_t index, int) {
    const host_job *job = context;
    const repack_layout *l = &job->layout;
    const int64_t across = lk_divide_up(l->columns, job->piece_columns);
    const int64_t y = index / across * job->piece_rows;
    const int64_t left = index % across * job->piece_columns;
    const int64_t right = lk_min(left + job->piece_columns, l->columns);
    repack_layout block = *l;
    block.rows = lk_min(job->piece_rows, l->rows - y);
    for (int64_t x = left; x < right; x += job->block_columns) {
        block.columns = lk_min(job->block_columns, right - x);
        job->kernel->block(&block, job->to + (y * l->to_row + x * l->to_column) * l->bytes,
                           job->from + (y * l->from_row + x * l->from_column) * l->bytes);
    }
}

void lk_repack_on_host(lk_isa isa, int threads, const repack_layout *l, void *to,
                       const void *from) {
    static const lk_repack_kernel *const kernels[LK_ISA_COUNT] = LK_ISA_TABLE(lk_repack);
    const lk_repack_kernel *kernel = kernels[isa];
    host_job job = {*l, kernel ? kernel : &lk_repack_scalar, .to = to, .from = from};
    const bool transposes = l->rows > 1 && llabs(l->from_row) < llabs(l->from_column);
    job.piece_columns = lk_min(l->columns, PIECE_PIXELS / (transposes ? 2 * REPACK_TILE : 1));
    job.piece_rows = PIECE_PIXELS / job.piece_columns;
    job.block_columns = transposes ? REPACK_TILE : job.piece_columns;
    const int64_t pieces =
        lk_divide_up(l->rows, job.piece_rows) * lk_divide_up(l->columns, job.piece_columns);
    lk_parallel_for(threads, pieces, repack_piece, &job);
}

lk_status lk_array_repack(const lk_device *device, const lk_array *to, const lk_array *from,
                          void *stream) {
    lk_span to_span;
    lk_span from_span;
    LK_TRY(check_shapes(to, from));
    LK_TRY(lk_array_find_span(to, "the repacked image", &to_span));
    LK_TRY(lk_array_find_span(from, "the image to repack", &from_span));
    if (lk_arrays_overlap(&to_span.bytes, &from_span.bytes))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the repacked image overlaps its source");
    const repack_layout layout = layout_of(to, from);
    if (to->memory == LK_MEMORY_HOST) {
        lk_repack_on_host(device ? device->isa : lk_isa_best(), device ? device->threads : 1,
                          &layout, lk_array_row(to, 0), lk_array_row(from, 0));
        return LK_OK;
    }
    if (!device)
        return LK_FAIL(LK_ERROR_ARGUMENT, "repacking on a GPU needs the device");
    lk_gpu *gpu = NULL;
    LK_TRY(lk_device_find_gpu(device, to, &gpu));
    return lk_repack_on_gpu(gpu, &layout, &to_span, &from_span, stream);
}
