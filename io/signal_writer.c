/* Writing a stream's results a piece at a time, as npy, CSV or raw floats. */
#include "csv.h"
#include "formats.h"
#include "image.h"
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct lk_signal_writer {
    const char *path;
    lk_output output;
    FILE *spool; /* holds the values while a pipe waits for its npy header */
    lk_signal_encoding encoding;
    lk_csv csv;
    lk_array whole; /* describes the results so far */
    int64_t promised;
    bool failed;
};

static lk_status open_spool(lk_signal_writer *w) {
    const char *given = secure_getenv("TMPDIR"), *folder = given && *given ? given : P_tmpdir;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/lockstep-XXXXXX", folder);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    w->spool = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+b") : NULL;
    if (w->spool)
        return LK_OK;
    lk_error_set("cannot hold the npy in %s until its length is known: %s", folder,
                 strerror(errno));
    if (descriptor >= 0)
        (void)close(descriptor);
    return LK_ERROR_FILE;
}

static lk_status start(lk_signal_writer *w) {
    LK_TRY(lk_output_open(w->path, &w->output));
    const bool waits = w->encoding == LK_SIGNAL_AS_NPY && !w->promised && !*w->output.temporary;
    return waits ? open_spool(w) : LK_OK;
}

lk_status lk_signal_writer_open(const char *path, const lk_signal_stream *stream,
                                const lk_signal_writer_options *options,
                                lk_signal_writer **writer) {
    if (!writer || !stream || !options || options->length < 0 ||
        (unsigned)options->encoding > LK_SIGNAL_AS_RAW)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a writer needs a stream and valid options");
    lk_signal_writer *made = *writer = lk_buffer_allocate(sizeof *made);
    if (!made)
        return LK_ERROR_MEMORY;
    *made =
        (lk_signal_writer){.path = path,
                           .encoding = options->encoding,
                           .csv = {stream, lk_signal_plan_options(lk_signal_stream_plan(stream)),
                                   options->rate, options->center},
                           .whole = lk_signal_stream_result(stream, 0),
                           .promised = options->length};
    made->whole.shape[0] = 0;
    const lk_status status = start(made);
    if (status != LK_OK) {
        (void)lk_signal_writer_close(made, false);
        *writer = NULL;
    }
    return lk_output_name_failure(path, status);
}

/* It comes with the first values, so that a pipe gets nothing from a job that has none. */
static lk_status put_header(const lk_signal_writer *w) {
    if (w->encoding == LK_SIGNAL_AS_CSV)
        return lk_csv_put_header(w->output.stream, &w->csv);
    lk_array claimed = w->whole;
    claimed.shape[0] = w->promised;
    return w->encoding == LK_SIGNAL_AS_NPY && !w->spool
               ? lk_npy_put_header(w->output.stream, &claimed)
               : LK_OK;
}

static lk_status put(lk_signal_writer *w, const lk_array *result) {
    LK_TRY(lk_host_array_check(result));
    const int64_t columns = w->whole.rank == 2 ? w->whole.shape[1] : 1;
    if (result->type != w->whole.type || result->rank != w->whole.rank ||
        (result->rank == 2 && result->shape[1] != columns) ||
        lk_array_stride(result, 0) != columns * (int64_t)lk_type_size(result->type))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the array is not a dense result of the writer's stream");
    if (!w->whole.shape[0])
        LK_TRY(put_header(w));
    FILE *file = w->spool ? w->spool : w->output.stream;
    LK_TRY(w->encoding == LK_SIGNAL_AS_CSV
               ? lk_csv_put_values(file, &w->csv, result, w->whole.shape[0])
               : lk_npy_put_values(file, result));
    w->whole.shape[0] += result->shape[0];
    /* Whoever reads a live stream should not wait for the next piece to get this one. */
    return *w->output.temporary || fflush(file) == 0 ? LK_OK : lk_output_fail(errno);
}

lk_status lk_signal_writer_put(lk_signal_writer *writer, const lk_array *result) {
    if (!writer)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the writer is missing");
    const lk_status status = put(writer, result);
    writer->failed |= status != LK_OK;
    return lk_output_name_failure(writer->path, status);
}

static lk_status finish(const lk_signal_writer *w) {
    if (w->failed || !w->whole.shape[0] || (w->promised && w->promised != w->whole.shape[0]))
        return LK_FAIL(LK_ERROR_FILE, "not all of the result was written");
    if (w->encoding != LK_SIGNAL_AS_NPY || w->promised)
        return LK_OK;
    if (fseeko(w->spool ? w->spool : w->output.stream, 0, SEEK_SET) != 0)
        return lk_output_fail(errno);
    LK_TRY(lk_npy_put_header(w->output.stream, &w->whole));
    char block[1 << 16];
    while (w->spool && !feof(w->spool)) {
        const size_t size = fread(block, 1, sizeof block, w->spool);
        LK_TRY(ferror(w->spool) ? lk_output_fail(errno)
                                : lk_output_put(w->output.stream, block, size));
    }
    return LK_OK;
}

lk_status lk_signal_writer_close(lk_signal_writer *writer, bool keep) {
    if (!writer)
        return LK_OK;
    const lk_status closed =
        lk_output_close(&writer->output, keep ? finish(writer) : LK_ERROR_FILE);
    const lk_status status = keep ? lk_output_name_failure(writer->path, closed) : LK_OK;
    if (writer->spool)
        (void)fclose(writer->spool);
    free(writer);
    return status;
}
