/* Knowing a file by its first bytes and handing it to its reader. */
#include "lockstep/io.h"

#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>

#define PIPE_LIMIT ((int64_t)8 << 30)

#define SIGNATURE(bytes) bytes, sizeof(bytes) - 1

static const struct {
    const char *signature;
    size_t size;
    lk_status (*read)(lk_input *input, lk_array *image);
} readers[] = {
    {SIGNATURE("\x89PNG"), lk_png_read},
    {SIGNATURE("\xff\xd8\xff"), lk_jpeg_read},
    {SIGNATURE("II*\0"), lk_tiff_read},
    {SIGNATURE("MM\0*"), lk_tiff_read},
    {SIGNATURE("II+\0"), lk_tiff_read},
    {SIGNATURE("MM\0+"), lk_tiff_read},
    {SIGNATURE("P1"), lk_pnm_read},
    {SIGNATURE("P2"), lk_pnm_read},
    {SIGNATURE("P3"), lk_pnm_read},
    {SIGNATURE("P4"), lk_pnm_read},
    {SIGNATURE("P5"), lk_pnm_read},
    {SIGNATURE("P6"), lk_pnm_read},
    {SIGNATURE(LK_BYTE_ORDER_MARK "P"), lk_pnm_read},
    {SIGNATURE("Pf"), lk_pfm_read},
    {SIGNATURE("PF"), lk_pfm_read},
    {SIGNATURE("\x93NUMPY"), lk_npy_read},
};

static bool is_video(const lk_input *input) {
    return memcmp(input->head, SIGNATURE(LK_Y4M_SIGNATURE)) == 0;
}

/* For a hint: Matroska and WebM, or MP4 and its kin. */
static bool looks_like_video(const lk_input *input) {
    return memcmp(input->head, SIGNATURE("\x1a\x45\xdf\xa3")) == 0 ||
           memcmp(input->head + 4, SIGNATURE("ftyp")) == 0;
}

static lk_status read_image(lk_input *input, lk_array *image) {
    for (int i = 0; i < LK_COUNT(readers); i++) {
        if (memcmp(input->head, readers[i].signature, readers[i].size) == 0) {
            LK_TRY(lk_input_start(input, PIPE_LIMIT));
            return readers[i].read(input, image);
        }
    }
    if (is_video(input))
        return LK_FAIL(LK_ERROR_FILE, "this is a video, where one image is expected");
    return LK_FAIL(
        LK_ERROR_FILE, "not a PNG, JPEG, TIFF, PNM, PFM or npy file%s",
        looks_like_video(input) ? "; if it is a video, ffmpeg -f yuv4mpegpipe makes it Y4M" : "");
}

static void discard(lk_array *image) {
    free(image->data);
    *image = (lk_array){0};
}

static lk_status read_file(const char *path, bool colour, lk_array *image) {
    if (!image)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the image to read into is missing");
    *image = (lk_array){0};
    lk_input input;
    lk_status status = lk_input_open(path, &input);
    input.colour = colour;
    if (status == LK_OK)
        status = read_image(&input, image);
    if (status != LK_OK)
        discard(image);
    return lk_input_close(&input, status);
}

lk_status lk_image_read(const char *path, lk_array *image) {
    return read_file(path, false, image);
}

lk_status lk_image_read_colour(const char *path, lk_array *image) {
    return read_file(path, true, image);
}

struct lk_reader {
    lk_input input;
    lk_y4m y4m;
    bool ended;
};

lk_status lk_reader_open(const char *path, lk_reader **reader) {
    if (!reader)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the reader to open is missing");
    lk_reader *made = *reader = lk_buffer_allocate(sizeof *made);
    if (!made)
        return LK_ERROR_MEMORY;
    *made = (lk_reader){0};
    lk_status status = lk_input_open(path, &made->input);
    if (status == LK_OK && is_video(&made->input))
        status = lk_y4m_read_header(&made->input, &made->y4m);
    if (status != LK_OK) {
        status = lk_input_close(&made->input, status);
        free(made);
        *reader = NULL;
    }
    return status;
}

void lk_reader_close(lk_reader *reader) {
    if (reader)
        (void)lk_input_close(&reader->input, LK_OK);
    free(reader);
}

const lk_video *lk_reader_video(const lk_reader *reader) {
    return reader && is_video(&reader->input) ? &reader->y4m.video : NULL;
}

static lk_status read_frame(lk_reader *reader, lk_array *frame) {
    const lk_video *video = &reader->y4m.video;
    const lk_type type = video->bits > 8 ? LK_U16 : LK_U8;
    if (!frame->data || frame->type != type || frame->shape[0] != video->rows ||
        frame->shape[1] != video->columns) {
        discard(frame);
        LK_TRY(lk_image_allocate(type, video->rows, video->columns, false, frame));
    }
    return lk_y4m_read_frame(&reader->input, &reader->y4m, frame, &reader->ended);
}

lk_status lk_reader_next(lk_reader *reader, lk_array *frame) {
    if (!reader || !frame)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the reader or the frame to read into is missing");
    const bool video = is_video(&reader->input);
    lk_status status = LK_OK;
    if (!video)
        discard(frame);
    if (!reader->ended)
        status = video ? read_frame(reader, frame) : read_image(&reader->input, frame);
    if (reader->ended || status != LK_OK)
        discard(frame);
    reader->ended |= !video || status != LK_OK;
    return lk_input_name_failure(&reader->input, status);
}
