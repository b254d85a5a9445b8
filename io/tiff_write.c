/* Writing an image as an uncompressed TIFF, through libtiff. */
#include "core/base.h"
#include "formats.h"
#include "tiff_file.h"

enum {
    STRIP_BYTES = 1 << 20
};

/* Classic TIFF has 32-bit offsets, and needs room for its tags too. */
static const int64_t most_classic_bytes = ((int64_t)1 << 32) - (1 << 24);

static lk_status put_image(const lk_tiff *tiff, const lk_array *image, int64_t row_bytes) {
    static const int formats[] = {[LK_U8] = SAMPLEFORMAT_UINT,
                                  [LK_U16] = SAMPLEFORMAT_UINT,
                                  [LK_S16] = SAMPLEFORMAT_INT,
                                  [LK_S32] = SAMPLEFORMAT_INT,
                                  [LK_F32] = SAMPLEFORMAT_IEEEFP};
    const int64_t strip_rows = lk_clamp(STRIP_BYTES / row_bytes, 1, image->shape[0]);
    const uint32_t tags[][2] = {{TIFFTAG_IMAGELENGTH, (uint32_t)image->shape[0]},
                                {TIFFTAG_IMAGEWIDTH, (uint32_t)image->shape[1]},
                                {TIFFTAG_BITSPERSAMPLE, 8 * (uint32_t)lk_type_size(image->type)},
                                {TIFFTAG_SAMPLESPERPIXEL, 1},
                                {TIFFTAG_SAMPLEFORMAT, formats[image->type]},
                                {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                                {TIFFTAG_ROWSPERSTRIP, (uint32_t)strip_rows}};
    for (int i = 0; i < LK_COUNT(tags); i++)
        LK_TRY(lk_tiff_status(tiff, TIFFSetField(tiff->handle, tags[i][0], tags[i][1])));
    for (uint32_t y = 0; y < image->shape[0]; y++)
        LK_TRY(lk_tiff_status(tiff,
                              TIFFWriteScanline(tiff->handle, lk_array_row(image, y), y, 0) > 0));
    return lk_tiff_status(tiff, TIFFFlush(tiff->handle));
}

lk_status lk_tiff_encode(FILE *stream, const void *contents) {
    const lk_array *image = contents;
    const int64_t row_bytes = image->shape[1] * (int64_t)lk_type_size(image->type);
    lk_tiff tiff;
    lk_status status =
        lk_tiff_create(stream, image->shape[0] * row_bytes > most_classic_bytes, &tiff);
    if (status == LK_OK)
        status = put_image(&tiff, image, row_bytes);
    if (tiff.handle)
        TIFFClose(tiff.handle);
    return status;
}
