/* An npy array of any kind of number as a vector of doubles. */
#include "vector.h"

#include "core/base.h"
#include "image.h"
#include "lockstep/spmv.h"
#include "npy.h"
#include "samples.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    CHUNK_BYTES = 1 << 16
};

/* Each part of a complex number is a sample. */
static lk_status find_samples(const lk_npy_header *header, lk_samples *samples, int *parts) {
    static const char known[] = " b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8 f16 c8 c16 c32 ";
    char word[sizeof header->code + 2];
    (void)snprintf(word, sizeof word, " %s ", header->code);
    const char kind = header->code[0];
    *parts = kind == 'c' ? 2 : 1;
    *samples = (lk_samples){kind == 'f' || kind == 'c' ? LK_NUMBER_FLOAT
                            : kind == 'i'              ? LK_NUMBER_SIGNED
                                                       : LK_NUMBER_UNSIGNED,
                            (int)strtol(header->code + 1, NULL, 10) / *parts,
                            .swapped = header->big_endian == LK_LITTLE_ENDIAN};
    if (!strstr(known, word) || samples->bytes > (int)sizeof(long double))
        return LK_FAIL(LK_ERROR_FILE, "npy type '%s%s' is not a bool, integer, real or complex",
                       header->order, header->code);
    return LK_OK;
}

static lk_status find_length(const lk_npy_header *header, int64_t *length) {
    const int64_t *shape = header->shape;
    *length = shape[shape[0] == 1];
    if (header->rank < 1 || header->rank > 2 || shape[shape[0] != 1] != 1 || *length < 0 ||
        *length > LK_SPARSE_MAX_SIDE)
        return LK_FAIL(LK_ERROR_FILE,
                       "a vector has shape (N,), (N, 1) or (1, N) for N up to %d, not %s",
                       LK_SPARSE_MAX_SIDE, header->shape_text);
    return LK_OK;
}

lk_status lk_vector_read_npy(lk_stream *stream, lk_table *values) {
    lk_npy_header header = {0};
    lk_samples samples;
    int parts;
    LK_TRY(lk_npy_parse_header(stream->head, stream->head_bytes, &header, &stream->head_used));
    LK_TRY(find_samples(&header, &samples, &parts));
    LK_TRY(find_length(&header, &values->most));
    values->sizes[0] = parts * (int64_t)sizeof(double);
    const int64_t size = parts * samples.bytes;
    _Alignas(double) char chunk[CHUNK_BYTES];
    int64_t got;
    do {
        const int64_t count = lk_min(values->most - values->count, CHUNK_BYTES / size);
        LK_TRY(lk_stream_read(stream, chunk, count * size, &got));
        if (got < count * size)
            return LK_FAIL(LK_ERROR_FILE,
                           "the file is cut short: it ends after %" PRId64 " of %" PRId64 " values",
                           values->count + got / size, values->most);
        LK_TRY(lk_table_reserve(values, stream, count));
        LK_TRY(lk_samples_widen(samples, chunk, count * parts,
                                (double *)values->fields[0] + values->count * parts));
        values->count += count;
    } while (values->count < values->most);
    LK_TRY(lk_stream_read(stream, chunk, 1, &got));
    return got ? LK_FAIL(LK_ERROR_FILE, "more follows its array of shape %s", header.shape_text)
               : LK_OK;
}
