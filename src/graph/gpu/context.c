/* Buffers, copies and launches for the graph family. */
#include "graph/gpu/context.h"

#include "core/array.h"
#include "gpu/memory.h"
#include "gpu/prelude/host.h"
#include "graph/gpu/codes.h"
#include "graph/request.h"

#include <stdio.h>

enum {
    BAND_BYTES = 512 << 20, /* enough rows to fill a large GPU */
    BAND_SHARE = 16         /* and no more than this part of a small one's memory */
};

lk_status lk_graph_gpu_open(lk_graph_gpu *g, const lk_device *device) {
    if (g->job)
        return LK_OK;
    g->device = *device;
    lk_device_describe(device, &g->info);
    g->items = ROW_ITEMS;
    while (g->items > lk_gpu_get_limits(device->gpu)->group_items)
        g->items /= 2;
    return lk_gpu_job_create(device->gpu, device->threads, &g->job);
}

void lk_graph_gpu_close(lk_graph_gpu *g) {
    lk_gpu_job_destroy(g->job);
    for (const lk_graph_buffer *buffer = g->newest; buffer; buffer = buffer->older)
        if (buffer->data)
            lk_gpu_release(g->device.gpu, buffer->data);
    lk_scratch_release(&g->mirror);
    *g = (lk_graph_gpu){0};
}

bool lk_graph_gpu_note(lk_graph_gpu *g, lk_status status) {
    if (g->status == LK_OK)
        g->status = status;
    return g->status == LK_OK;
}

static void wait_for_work(lk_graph_gpu *g) {
    if (g->status == LK_OK)
        g->status = lk_gpu_job_wait(g->job);
}

void lk_graph_gpu_begin(lk_graph_gpu *g, const lk_run *run) {
    g->run = run;
    g->status = run->stream ? lk_gpu_wait(g->device.gpu, run->stream) : LK_OK;
    g->started = lk_seconds();
    if (run->timing)
        *run->timing = (lk_timing){0};
}

lk_status lk_graph_gpu_end(lk_graph_gpu *g, lk_status status) {
    const lk_status waited = lk_gpu_job_wait(g->job);
    lk_timing *timing = g->run->timing;
    if (timing)
        timing->compute = lk_seconds() - g->started - timing->upload - timing->download;
    lk_graph_gpu_note(g, status);
    lk_graph_gpu_note(g, waited);
    return g->status;
}

void lk_graph_gpu_report(lk_graph_gpu *g, int64_t done, int64_t all) {
    if (!g->run->progress)
        return;
    wait_for_work(g);
    g->run->progress(g->run->progress_context, (double)done / (double)all);
}

void lk_graph_gpu_build(lk_graph_gpu *g, lk_graph_program *program, const lk_gpu_source *source) {
    char defines[1024];
    if (program->built || g->status != LK_OK)
        return;
    (void)snprintf(defines, sizeof defines,
                   "enum { TYPE_U8 = %d, TYPE_U16 = %d, TYPE_S16 = %d, TYPE_S32 = %d, "
                   "TYPE_S64 = %d, TYPE_F32 = %d, TYPE_F64 = %d };\n%s",
                   LK_U8, LK_U16, LK_S16, LK_S32, LK_S64, LK_F32, LK_F64, source->defines);
    g->status = lk_gpu_job_build(g->job, &(lk_gpu_source){source->name, defines, source->text},
                                 &program->built);
}

void lk_graph_gpu_reserve(lk_graph_gpu *g, lk_graph_buffer *buffer, int64_t bytes) {
    if (g->status != LK_OK || (buffer->data && bytes <= buffer->bytes))
        return;
    if (!buffer->bytes) {
        buffer->older = g->newest;
        g->newest = buffer;
    }
    if (buffer->data) {
        wait_for_work(g);
        lk_gpu_release(g->device.gpu, buffer->data);
    }
    buffer->bytes = lk_max(bytes, 1);
    void *made = NULL;
    const lk_status status = lk_gpu_allocate(g->device.gpu, bytes, &made);
    buffer->data = status == LK_OK ? made : NULL;
    lk_graph_gpu_note(g, status);
}

void lk_graph_gpu_copy(lk_graph_gpu *g, lk_gpu_direction direction, const lk_array *host,
                       lk_gpu_view view) {
    lk_timing *timing = g->run->timing;
    if (timing)
        wait_for_work(g);
    if (g->status != LK_OK || !lk_array_bytes(host))
        return;
    lk_array there = *host;
    there.data = view.buffer;
    there.offset = view.offset;
    there.memory = lk_gpu_get_memory(g->device.gpu);
    there.strides[0] = view.stride;
    there.strides[host->rank - 1] = (int64_t)lk_type_size(host->type);
    const bool in = direction == LK_GPU_IN;
    const double start = lk_seconds();
    g->status =
        lk_gpu_copy(g->device.gpu, g->device.threads, in ? &there : host, in ? host : &there);
    if (timing)
        *(in ? &timing->upload : &timing->download) += lk_seconds() - start;
}

void lk_graph_gpu_put(lk_graph_gpu *g, lk_graph_buffer *buffer, const void *data, int64_t bytes) {
    const lk_array host = lk_array_vector(data, LK_U8, bytes);
    lk_graph_gpu_reserve(g, buffer, bytes);
    lk_graph_gpu_copy(g, LK_GPU_IN, &host, (lk_gpu_view){buffer->data, 0, 0});
}

void lk_graph_gpu_get(lk_graph_gpu *g, const lk_graph_buffer *buffer, void *data, int64_t bytes) {
    const lk_array host = lk_array_vector(data, LK_U8, bytes);
    lk_graph_gpu_copy(g, LK_GPU_OUT, &host, (lk_gpu_view){buffer->data, 0, 0});
}

void lk_graph_gpu_put_sources(lk_graph_gpu *g, const lk_sources *sources, int64_t first,
                              int64_t count) {
    if (!lk_graph_gpu_note(g, lk_scratch_reserve(&g->mirror, 1, 4 * count)))
        return;
    int32_t *list = lk_scratch_of(&g->mirror, 0);
    for (int64_t row = 0; row < count; row++)
        list[row] = lk_source_at(sources, first + row);
    lk_graph_gpu_put(g, &g->sources, list, 4 * count);
}

int64_t lk_graph_gpu_band(const lk_graph_gpu *g, int64_t rows, int64_t bytes_each) {
    const int64_t most = lk_min(BAND_BYTES, g->info.memory_bytes / BAND_SHARE) / bytes_each;
    return lk_divide_up(rows, lk_divide_up(rows, lk_max(most, 1)));
}

static lk_array some_rows(const lk_array *array, int64_t first, int64_t count) {
    lk_array rows = *array;
    rows.offset += first * lk_array_stride(array, 0);
    rows.shape[0] = count;
    return rows;
}

lk_gpu_view lk_graph_gpu_view(lk_graph_gpu *g, const lk_array *array, int64_t first,
                              int64_t count) {
    const lk_array rows = some_rows(array, first, count);
    lk_gpu_view view = {0};
    if (array->memory == LK_MEMORY_HOST) {
        lk_graph_gpu_reserve(g, &g->band, lk_gpu_rows_of(&rows).bytes * count);
        view = (lk_gpu_view){g->band.data, 0, lk_gpu_rows_of(&rows).bytes};
    } else if (g->status == LK_OK) {
        g->status = lk_gpu_view_array(g->device.gpu, &rows, &view);
    }
    return view;
}

void lk_graph_gpu_deliver(lk_graph_gpu *g, const lk_array *array, int64_t first, int64_t count) {
    const lk_array rows = some_rows(array, first, count);
    if (array->memory == LK_MEMORY_HOST)
        lk_graph_gpu_copy(g, LK_GPU_OUT, &rows, lk_graph_gpu_view(g, array, first, count));
}

void lk_graph_gpu_launch(lk_graph_gpu *g, lk_graph_program *program, const char *name,
                         lk_gpu_grid grid, const lk_gpu_argument *arguments, int count) {
    if (g->status != LK_OK)
        return;
    int at = 0;
    while (program->names[at] && strcmp(program->names[at], name) != 0)
        at++;
    if (!program->names[at] && !lk_graph_gpu_note(g, lk_gpu_job_kernel(g->job, program->built, name,
                                                                       &program->kernels[at])))
        return;
    program->names[at] = name;
    if (!lk_graph_gpu_note(g, lk_gpu_job_begin(g->job, NULL, NULL, NULL)))
        return;
    lk_gpu_job_launch(g->job, program->kernels[at], grid, arguments, count);
    g->status = lk_gpu_job_end(g->job);
}
