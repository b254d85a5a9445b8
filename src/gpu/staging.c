/* Moves an array in chunks, so that the link carries one while the pool copies another between
 * the caller's memory and a pinned slot. Only the calling thread talks to the driver. */
#include "gpu/staging.h"

#include "core/base.h"
#include "cpu/copy.h"
#include "cpu/pool.h"
#include "gpu/memory.h"

#include <string.h>

enum {
    /* The link takes 20 to 40 microseconds over a slot, and a chunk costs a few more. */
    SMALL_SLOT_BYTES = 1 << 20,
    LARGE_SLOT_BYTES = 2 << 20,
    PIECE_BYTES = 64 << 10, /* so that a small slot occupies 16 threads */
    PAGE_BYTES = 4096,
    TOUCH_BYTES = 512 << 10
};

void lk_staging_release(lk_gpu *gpu, lk_staging *staging) {
    for (int i = 0; i < LK_STAGING_SLOTS; i++)
        if (staging->copied[i])
            gpu->backend->destroy_event(staging->copied[i]);
    if (staging->pinned.data)
        gpu->backend->unpin(gpu, &staging->pinned);
    *staging = (lk_staging){0};
}

lk_status lk_staging_reserve(lk_gpu *gpu, lk_staging *staging, int64_t bytes) {
    bytes = lk_min(bytes, (int64_t)LK_STAGING_SLOTS * LARGE_SLOT_BYTES);
    if (staging->slots * staging->slot_bytes >= bytes)
        return LK_OK;
    lk_staging_release(gpu, staging);
    const int slots = (int)lk_min(lk_divide_up(bytes, SMALL_SLOT_BYTES), LK_STAGING_SLOTS);
    const int64_t slot_bytes = lk_round_up(lk_divide_up(bytes, slots), PAGE_BYTES);
    if (gpu->backend->pin(gpu, slots * slot_bytes, &staging->pinned) != LK_OK)
        return LK_FAIL(LK_ERROR_MEMORY, "%s cannot pin %.1f MB of host memory: %s", gpu->info.name,
                       (double)bytes / 1e6, lk_error_message());
    for (int i = 0; i < slots; i++)
        LK_TRY(gpu->backend->create_event(false, &staging->copied[i]));
    staging->slots = slots;
    staging->slot_bytes = slot_bytes;
    return LK_OK;
}

int lk_staging_threads(int threads, int64_t bytes) {
    return (int)lk_min(threads, lk_divide_up(lk_min(bytes, LARGE_SLOT_BYTES), PIECE_BYTES));
}

/* One array's journey. A chunk is either whole rows of the device's side or a part of one row. */
typedef struct move {
    lk_staging *staging;
    lk_gpu_direction direction;
    int threads;
    lk_gpu_rows host_rows;
    char *host;
    lk_gpu_rows device_rows;
    void *buffer;
    int64_t rows_a_chunk;
    int64_t chunks_a_row;
    int64_t chunks;
} move;

typedef struct chunk {
    const move *move;
    lk_gpu_transfer transfer;
    int64_t position; /* of its first byte, were the array dense */
    void **copied;
} chunk;

static lk_gpu_rows reversed(lk_gpu_rows rows) {
    rows.offset += (rows.count - 1) * rows.stride;
    rows.stride = -rows.stride;
    return rows;
}

static lk_gpu_rows merged(lk_gpu_rows rows) {
    if (rows.stride != rows.bytes)
        return rows;
    return (lk_gpu_rows){rows.offset, rows.count * rows.bytes, rows.count * rows.bytes, 1};
}

static void cut_into_chunks(move *m) {
    if (m->device_rows.stride < 0) {
        m->device_rows = reversed(m->device_rows);
        m->host_rows = reversed(m->host_rows);
    }
    m->host_rows = merged(m->host_rows);
    m->device_rows = merged(m->device_rows);
    const lk_gpu_rows *rows = &m->device_rows;
    const bool rectangular = rows->stride >= rows->bytes && rows->stride <= INT32_MAX;
    m->rows_a_chunk = rectangular ? lk_max(m->staging->slot_bytes / rows->bytes, 1) : 1;
    m->chunks_a_row = lk_divide_up(rows->bytes, m->staging->slot_bytes);
    m->chunks = lk_divide_up(rows->count, m->rows_a_chunk) * m->chunks_a_row;
}

static chunk chunk_at(const move *m, int64_t index) {
    const lk_gpu_rows *rows = &m->device_rows;
    const int64_t slot = index % m->staging->slots;
    const int64_t row = index / m->chunks_a_row * m->rows_a_chunk;
    const int64_t column = index % m->chunks_a_row * m->staging->slot_bytes;
    const lk_gpu_transfer transfer = {
        .direction = m->direction,
        .device = {m->buffer, rows->offset + row * rows->stride + column, rows->stride},
        .host = (char *)m->staging->pinned.data + slot * m->staging->slot_bytes,
        .row_bytes = lk_min(rows->bytes - column, m->staging->slot_bytes),
        .rows = lk_min(rows->count - row, m->rows_a_chunk)};
    return (chunk){m, transfer, row * rows->bytes + column, &m->staging->copied[slot]};
}

static int64_t chunk_bytes(const chunk *c) {
    return c->transfer.rows * c->transfer.row_bytes;
}

static void copy_piece(void *context, int64_t index, int) {
    const chunk *c = context;
    const lk_gpu_rows *rows = &c->move->host_rows;
    const int64_t end = lk_min((index + 1) * PIECE_BYTES, chunk_bytes(c));
    int64_t at = index * PIECE_BYTES;
    int64_t row = (c->position + at) / rows->bytes;
    for (int64_t column = (c->position + at) % rows->bytes; at < end; column = 0, row++) {
        const int64_t bytes = lk_min(end - at, rows->bytes - column);
        char *user = c->move->host + (rows->offset + row * rows->stride + column);
        char *slot = (char *)c->transfer.host + at;
        if (c->transfer.direction == LK_GPU_IN)
            lk_copy_uncached(slot, user, bytes);
        else
            memcpy(user, slot, (size_t)bytes);
        at += bytes;
    }
    lk_copy_fence();
}

static void copy_on_host(chunk *c) {
    lk_parallel_for(c->move->threads, lk_divide_up(chunk_bytes(c), PIECE_BYTES), copy_piece, c);
}

static lk_status upload(lk_gpu_queue *queue, const move *m) {
    const lk_gpu_backend *backend = queue->gpu->backend;
    for (int64_t index = 0; index < m->chunks; index++) {
        chunk c = chunk_at(m, index);
        if (index >= m->staging->slots)
            LK_TRY(backend->await(*c.copied));
        copy_on_host(&c);
        const bool reused = index + m->staging->slots < m->chunks;
        LK_TRY(backend->copy(queue, &c.transfer, reused ? c.copied : NULL));
    }
    return LK_OK;
}

static void touch_piece(void *context, int64_t index, int) {
    const move *m = context;
    const lk_gpu_rows *rows = &m->host_rows;
    const int64_t end = lk_min((index + 1) * TOUCH_BYTES, rows->count * rows->bytes);
    for (int64_t at = index * TOUCH_BYTES; at < end; at += PAGE_BYTES) {
        volatile char *row = m->host + (rows->offset + at / rows->bytes * rows->stride);
        /* A write that changes nothing, since earlier work on the stream may still read it. */
        __atomic_fetch_or(row + at % rows->bytes, 0, __ATOMIC_RELAXED);
    }
}

/* A new array has no pages yet. Chunk by chunk, all threads would wait on the same huge one; here
 * they fault in different ones, while the GPU is still computing. */
static void touch_pages(move *m) {
    const int64_t bytes = m->host_rows.count * m->host_rows.bytes;
    lk_parallel_for(lk_staging_threads(m->threads, bytes), lk_divide_up(bytes, TOUCH_BYTES),
                    touch_piece, m);
}

static lk_status download(lk_gpu_queue *queue, move *m) {
    const lk_gpu_backend *backend = queue->gpu->backend;
    int64_t queued = 0;
    for (int64_t index = 0; index < m->chunks; index++) {
        for (; queued < lk_min(index + m->staging->slots, m->chunks); queued++) {
            const chunk ahead = chunk_at(m, queued);
            LK_TRY(backend->copy(queue, &ahead.transfer, ahead.copied));
        }
        if (index == 0 && m->chunks > 1 && m->threads > 1)
            touch_pages(m);
        chunk c = chunk_at(m, index);
        LK_TRY(backend->await(*c.copied));
        copy_on_host(&c);
    }
    return LK_OK;
}

/* Dense memory that the caller has pinned needs no slot. */
static bool goes_directly(const lk_gpu_queue *queue, const move *m) {
    const lk_gpu_backend *backend = queue->gpu->backend;
    return m->host_rows.count == 1 && m->device_rows.count == 1 && backend->is_pinned &&
           backend->is_pinned(m->host + m->host_rows.offset, m->host_rows.bytes);
}

static lk_status move_directly(lk_gpu_queue *queue, const move *m) {
    const lk_gpu_transfer whole = {m->direction,
                                   {m->buffer, m->device_rows.offset, 0},
                                   m->host + m->host_rows.offset,
                                   m->host_rows.bytes,
                                   1};
    LK_TRY(queue->gpu->backend->copy(queue, &whole, NULL));
    return m->direction == LK_GPU_IN ? LK_OK : queue->gpu->backend->finish(queue);
}

lk_status lk_staging_move(lk_gpu_queue *queue, lk_staging *staging, int threads,
                          lk_gpu_direction direction, const lk_array *host, lk_gpu_view device) {
    const lk_gpu_rows rows = lk_gpu_rows_of(host);
    move m = {.staging = staging,
              .direction = direction,
              .threads = threads,
              .host_rows = rows,
              .host = host->data,
              .device_rows = {device.offset, device.stride, rows.bytes, rows.count},
              .buffer = device.buffer};
    cut_into_chunks(&m);
    if (goes_directly(queue, &m))
        return move_directly(queue, &m);
    return direction == LK_GPU_IN ? upload(queue, &m) : download(queue, &m);
}
