/* Writing a grey JPEG through libjpeg-turbo. */
#include "formats.h"
#include "output.h"

#include <jpeglib.h>

#include <errno.h>
#include <jerror.h>
#include <setjmp.h>

enum {
    QUALITY = 95 /* thin lines ring at less */
};

typedef struct encoder {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf failed;
} encoder;

static void on_error(j_common_ptr jpeg) {
    char message[JMSG_LENGTH_MAX];
    if (jpeg->err->msg_code == JERR_FILE_WRITE) {
        (void)lk_output_fail(errno);
    } else {
        jpeg->err->format_message(jpeg, message);
        lk_error_set("cannot write as JPEG: %s", message);
    }
    longjmp(((encoder *)jpeg)->failed, 1);
}

static void encode(j_compress_ptr jpeg, FILE *stream, const lk_array *image) {
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, stream);
    jpeg->image_height = (JDIMENSION)image->shape[0];
    jpeg->image_width = (JDIMENSION)image->shape[1];
    jpeg->input_components = 1;
    jpeg->in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg_start_compress(jpeg, TRUE);
    for (int64_t y = 0; y < image->shape[0]; y++)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){lk_array_row(image, y)}, 1);
    jpeg_finish_compress(jpeg);
}

static lk_status try_encode(encoder *e, FILE *stream, const lk_array *image) {
    if (setjmp(e->failed))
        return e->errors.msg_code == JERR_OUT_OF_MEMORY ? LK_ERROR_MEMORY : LK_ERROR_FILE;
    encode(&e->jpeg, stream, image);
    return LK_OK;
}

lk_status lk_jpeg_encode(FILE *stream, const void *contents) {
    encoder e = {0};
    e.jpeg.err = jpeg_std_error(&e.errors);
    e.errors.error_exit = on_error;
    const lk_status status = try_encode(&e, stream, contents);
    jpeg_destroy_compress(&e.jpeg);
    return status;
}
