/* Reading the values of an npy array of any kind of number from a stream. */
#include "npy.h"

#include "core/base.h"
#include "image.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    CHUNK_BYTES = 1 << 16
};

lk_status lk_npy_start(lk_stream *stream, lk_npy_array *array) {
    static const char known[] = " b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8 f16 c8 c16 c32 ";
    lk_npy_header *header = &array->header;
    *array = (lk_npy_array){0};
    LK_TRY(lk_npy_parse_header(stream->head, stream->head_bytes, header, &stream->head_used));
    char word[sizeof header->code + 2];
    (void)snprintf(word, sizeof word, " %s ", header->code);
    const char kind = header->code[0];
    array->parts = kind == 'c' ? 2 : 1;
    array->samples = (lk_samples){kind == 'f' || kind == 'c' ? LK_NUMBER_FLOAT
                                  : kind == 'i'              ? LK_NUMBER_SIGNED
                                                             : LK_NUMBER_UNSIGNED,
                                  (int)strtol(header->code + 1, NULL, 10) / array->parts,
                                  .swapped = header->big_endian == LK_LITTLE_ENDIAN};
    if (!strstr(known, word) || array->samples.bytes > (int)sizeof(long double))
        return LK_FAIL(LK_ERROR_FILE, "npy type '%s%s' is not a bool, integer, real or complex",
                       header->order, header->code);
    return LK_OK;
}

lk_status lk_npy_read_values(lk_stream *stream, const lk_npy_array *array, bool widen,
                             lk_table *values) {
    const int64_t size = array->parts * array->samples.bytes;
    alignas(double) char chunk[CHUNK_BYTES];
    int64_t got;
    do {
        const int64_t count = lk_min(values->most - values->count, CHUNK_BYTES / size);
        LK_TRY(lk_table_reserve(values, stream, count));
        char *to = (char *)values->fields[0] + values->count * values->sizes[0];
        LK_TRY(lk_stream_read(stream, widen ? chunk : to, count * size, &got));
        if (got < count * size)
            return LK_FAIL(LK_ERROR_FILE,
                           "the file is cut short: it ends after %" PRId64 " of %" PRId64 " values",
                           values->count + got / size, values->most);
        if (widen)
            LK_TRY(lk_samples_widen(array->samples, chunk, count * array->parts, (double *)to));
        else if (array->samples.swapped)
            lk_samples_swap(array->samples.bytes, to, count * array->parts);
        values->count += count;
    } while (values->count < values->most);
    LK_TRY(lk_stream_read(stream, chunk, 1, &got));
    return got ? LK_FAIL(LK_ERROR_FILE, "more follows its array of shape %s",
                         array->header.shape_text)
               : LK_OK;
}
