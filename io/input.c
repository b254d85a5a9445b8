/* Opening files and pipes for reading, and naming them in failures. */
#include "input.h"

#include "core/base.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    FIRST_CAPACITY = 1 << 20
};

const char *lk_input_shortfall(const lk_input *input) {
    return ferror(input->stream) ? strerror(errno) : "the file is cut short";
}

lk_status lk_input_fail(void) {
    return LK_FAIL(LK_ERROR_FILE, "cannot read: %s", strerror(errno));
}

lk_status lk_input_name(const char *path, lk_input *input) {
    *input = (lk_input){0};
    if (!path || !*path)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the name of the file to read is empty");
    input->name = strcmp(path, "-") == 0 ? "standard input" : path;
    return LK_OK;
}

lk_status lk_input_open(const char *path, lk_input *input) {
    LK_TRY(lk_input_name(path, input));
    input->stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!input->stream)
        return lk_input_fail();
    input->head_size = fread(input->head, 1, sizeof input->head, input->stream);
    if (ferror(input->stream))
        return lk_input_fail();
    return input->head_size ? LK_OK : LK_FAIL(LK_ERROR_FILE, "the file is empty");
}

static void close_stream(lk_input *input) {
    if (input->stream && input->stream != stdin)
        (void)fclose(input->stream);
}

static lk_status hold_pipe(lk_input *input, int64_t limit) {
    input->size = (int64_t)input->head_size;
    int64_t capacity = FIRST_CAPACITY;
    do {
        capacity = lk_min(2 * capacity, limit + 1);
        char *grown = realloc(input->held, (size_t)capacity);
        if (!grown)
            return LK_FAIL(LK_ERROR_MEMORY, "out of memory after %" PRId64 " bytes", input->size);
        input->held = grown;
        input->size +=
            (int64_t)fread(grown + input->size, 1, (size_t)(capacity - input->size), input->stream);
        if (input->size > limit)
            return LK_FAIL(LK_ERROR_FILE, "the stream is longer than the limit of %" PRId64 " MiB",
                           limit >> 20);
    } while (input->size == capacity);
    if (ferror(input->stream))
        return lk_input_fail();
    memcpy(input->held, input->head, input->head_size);
    close_stream(input);
    input->stream = fmemopen(input->held, (size_t)input->size, "rb");
    return input->stream ? LK_OK : lk_input_fail();
}

lk_status lk_input_start(lk_input *input, int64_t pipe_limit) {
    struct stat file;
    if (fstat(fileno(input->stream), &file) != 0)
        return lk_input_fail();
    /* Standard input may be a file that something else has begun to read. */
    if (!S_ISREG(file.st_mode) || ftello(input->stream) != (off_t)input->head_size)
        return hold_pipe(input, pipe_limit);
    input->size = file.st_size;
    return fseeko(input->stream, 0, SEEK_SET) == 0 ? LK_OK : lk_input_fail();
}

lk_status lk_input_close(lk_input *input, lk_status status) {
    close_stream(input);
    free(input->held);
    return lk_input_name_failure(input, status);
}

lk_status lk_input_name_failure(const lk_input *input, lk_status status) {
    if (status == LK_OK || !input->name)
        return status;
    if (input->line)
        return LK_FAIL(status, "%s:%" PRId64 ": %s", input->name, input->line, lk_error_message());
    return LK_FAIL(status, "%s: %s", input->name, lk_error_message());
}

int64_t lk_input_remaining(const lk_input *input) {
    return input->size - ftello(input->stream);
}

lk_status lk_input_read(lk_input *input, void *data, size_t size) {
    if (fread(data, 1, size, input->stream) != size)
        return LK_FAIL(LK_ERROR_FILE, "%s", lk_input_shortfall(input));
    return LK_OK;
}

lk_status lk_input_check_claim(int64_t rows, int64_t columns, int64_t least, int64_t available) {
    if (least > available)
        return LK_FAIL(LK_ERROR_FILE,
                       "the file is cut short: %" PRId64 "x%" PRId64
                       " pixels take at least %" PRId64 " bytes, and it has %" PRId64,
                       columns, rows, least, available);
    return LK_OK;
}
