/* Writing frames one at a time, as a Y4M video or a stack in an npy file. */
#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "output.h"

#include <errno.h>
#include <stdlib.h>

struct lk_writer {
    const char *path;
    lk_output output;
    bool y4m;
    lk_array stack; /* describes the frames so far */
    bool failed;
};

static lk_status start(lk_writer *w, const lk_video *video, const lk_array *like) {
    if (!w->path || !video || !like || like->rank != 2 || !lk_type_size(like->type))
        return LK_FAIL(LK_ERROR_ARGUMENT, "a writer needs a video and an image like its frames");
    LK_TRY(lk_image_check_size(like->shape[0], like->shape[1]));
    const bool stream = lk_output_is_stream(w->path), npy = lk_has_extension(w->path, "npy");
    w->y4m = lk_has_extension(w->path, "y4m") || (stream && !npy);
    if (!w->y4m && (!npy || stream))
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "a video goes to .y4m, to a pipe as Y4M, or to an .npy file");
    if (w->y4m && like->type != LK_U8)
        return LK_FAIL(LK_ERROR_ARGUMENT, "Y4M takes uint8 frames, not %s; use .npy",
                       lk_type_name(like->type));
    w->stack =
        (lk_array){.type = like->type, .rank = 3, .shape = {0, like->shape[0], like->shape[1]}};
    LK_TRY(lk_output_open(w->path, &w->output));
    return w->y4m ? lk_y4m_put_header(w->output.stream, video, like)
                  : lk_npy_put_header(w->output.stream, &w->stack);
}

lk_status lk_writer_open(const char *path, const lk_video *video, const lk_array *like,
                         lk_writer **writer) {
    if (!writer)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the writer to open is missing");
    lk_writer *made = *writer = lk_buffer_allocate(sizeof *made);
    if (!made)
        return LK_ERROR_MEMORY;
    *made = (lk_writer){.path = path};
    const lk_status status = start(made, video, like);
    if (status != LK_OK) {
        (void)lk_writer_close(made, false);
        *writer = NULL;
    }
    return lk_output_name_failure(path, status);
}

static lk_status put(lk_writer *w, const lk_array *frame) {
    FILE *stream = w->output.stream;
    LK_TRY(lk_host_array_check(frame));
    if (frame->rank != 2 || frame->type != w->stack.type || frame->shape[0] != w->stack.shape[1] ||
        frame->shape[1] != w->stack.shape[2])
        return LK_FAIL(LK_ERROR_ARGUMENT, "a frame differs from the others in type or size");
    lk_status status = w->y4m ? lk_y4m_put_frame(stream, frame) : lk_npy_put_values(stream, frame);
    /* Whoever reads a live stream should not wait for the next frame to get this one. */
    if (status == LK_OK && !*w->output.temporary && fflush(stream) != 0)
        status = lk_output_fail(errno);
    w->failed |= status != LK_OK;
    w->stack.shape[0]++;
    return status;
}

lk_status lk_writer_put(lk_writer *writer, const lk_array *frame) {
    if (!writer)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the writer is missing");
    return lk_output_name_failure(writer->path, put(writer, frame));
}

static lk_status finish(const lk_writer *w) {
    if (w->failed)
        return LK_FAIL(LK_ERROR_FILE, "a frame was not written");
    if (w->y4m)
        return LK_OK;
    if (fseeko(w->output.stream, 0, SEEK_SET) != 0)
        return lk_output_fail(errno);
    return lk_npy_put_header(w->output.stream, &w->stack);
}

lk_status lk_writer_close(lk_writer *writer, bool keep) {
    if (!writer)
        return LK_OK;
    const lk_status closed =
        lk_output_close(&writer->output, keep ? finish(writer) : LK_ERROR_FILE);
    const lk_status status = keep ? lk_output_name_failure(writer->path, closed) : LK_OK;
    free(writer);
    return status;
}
