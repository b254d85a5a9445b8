/* Reading JPEG through libjpeg-turbo, and its orientation through libexif. */
#include "formats.h"
#include "image.h"

#include <jpeglib.h>

#include <jerror.h>
#include <libexif/exif-data.h>
#include <setjmp.h>
#include <string.h>

enum {
    EXIF_MARKER = JPEG_APP0 + 1,
    CHANNELS = 4 /* RGB is padded to this, which vectorises better than 3 */
};

typedef struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf failed;
    FILE *stream;
} decoder;

static void on_error(j_common_ptr jpeg) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        lk_error_set("the file is cut short");
    else
        lk_error_set("bad JPEG: %s", message);
    longjmp(((decoder *)jpeg)->failed, 1);
}

/* Whether the `count` unused bytes before the marker just read are zeros, with which cameras pad a
 * frame. Anything else is data that the decoder missed. */
static bool is_padding(const decoder *d, int count) {
    const off_t ahead = ftello(d->stream);
    /* libjpeg's position is at the marker or, if it had to refill its buffer, after the 0xFF. */
    const off_t position = ahead - (off_t)d->jpeg.src->bytes_in_buffer;
    bool zeros = fseeko(d->stream, position - count, SEEK_SET) == 0;
    for (int i = 0; zeros && i < count; i++) {
        const int byte = getc(d->stream);
        zeros = byte == 0 || (byte == 0xFF && i == count - 1);
    }
    return fseeko(d->stream, ahead, SEEK_SET) == 0 && zeros;
}

/* libjpeg only warns of lost data, and invents pixels for it. Quirks of headers lose none. */
static void on_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    const decoder *d = (decoder *)jpeg;
    const bool spare = level < 0 && code == JWRN_EXTRANEOUS_DATA &&
                       (d->jpeg.input_scan_number == 0 || is_padding(d, jpeg->err->msg_parm.i[0]));
    const bool quirk =
        code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL || spare;
    if (level < 0 && !quirk)
        on_error(jpeg);
}

static int read_orientation(j_decompress_ptr jpeg) {
    jpeg_saved_marker_ptr marker = jpeg->marker_list;
    while (marker && (marker->data_length < 6 || memcmp(marker->data, "Exif\0", 6) != 0))
        marker = marker->next;
    ExifData *exif = marker ? exif_data_new_from_data(marker->data, marker->data_length) : NULL;
    if (!exif)
        return 0;
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    int orientation = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort))
        orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    return orientation;
}

/* Huffman coding spends at least a bit on each block; arithmetic coding has no such floor. */
static int64_t least_bytes(j_decompress_ptr jpeg) {
    int64_t blocks = 0;
    for (int i = 0; i < jpeg->num_components; i++)
        blocks += (int64_t)jpeg->comp_info[i].width_in_blocks * jpeg->comp_info[i].height_in_blocks;
    return jpeg->arith_code ? 0 : blocks / 8;
}

/* JPEG stores inks inverted, as Photoshop does: each sample is the light that its ink lets by. */
static void inks_to_rgb(uint8_t *pixels, int64_t count) {
    for (uint8_t *p = pixels; p < pixels + CHANNELS * count; p += CHANNELS)
        for (int channel = 0; channel < 3; channel++)
            p[channel] = (uint8_t)((p[channel] * p[3] + 127) / 255);
}

static lk_status decode(j_decompress_ptr jpeg, lk_input *input, lk_array *image) {
    jpeg_create_decompress(jpeg);
    jpeg_stdio_src(jpeg, input->stream);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    const int64_t rows = jpeg->image_height;
    const int64_t columns = jpeg->image_width;
    LK_TRY(lk_image_check_size(rows, columns));
    LK_TRY(lk_input_check_claim(rows, columns, least_bytes(jpeg), input->size));
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return LK_FAIL(LK_ERROR_FILE, "a JPEG of %d channels is not grey, RGB or CMYK",
                       jpeg->num_components);
    if (jpeg->out_color_space == JCS_RGB)
        jpeg->out_color_space = JCS_EXT_RGBX;
    const int orientation = read_orientation(jpeg);

    LK_TRY(
        lk_image_allocate(LK_U8, rows, columns, input->colour && jpeg->num_components >= 3, image));
    jpeg_start_decompress(jpeg);
    JSAMPARRAY row =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->image_width * CHANNELS, 1);
    for (int64_t y = 0; y < rows; y++) {
        jpeg_read_scanlines(jpeg, row, 1);
        if (jpeg->out_color_space == JCS_CMYK)
            inks_to_rgb(row[0], columns);
        LK_TRY(lk_pixels_convert(lk_layout_interleaved(LK_U8, jpeg->output_components), row[0],
                                 columns, image, lk_array_row(image, y)));
    }
    jpeg_finish_decompress(jpeg);
    return lk_image_orient(image, orientation);
}

static lk_status try_decode(decoder *d, lk_input *input, lk_array *image) {
    if (setjmp(d->failed))
        return d->errors.msg_code == JERR_OUT_OF_MEMORY ? LK_ERROR_MEMORY : LK_ERROR_FILE;
    return decode(&d->jpeg, input, image);
}

lk_status lk_jpeg_read(lk_input *input, lk_array *image) {
    decoder d = {.stream = input->stream};
    d.jpeg.err = jpeg_std_error(&d.errors);
    d.errors.error_exit = on_error;
    d.errors.emit_message = on_message;
    const lk_status status = try_decode(&d, input, image);
    jpeg_destroy_decompress(&d.jpeg);
    return status;
}
