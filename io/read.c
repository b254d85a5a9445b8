/* Knowing an image file by its first bytes and handing it to its reader. */
#include "lockstep/io.h"

#include "core/base.h"
#include "formats.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>

/* Room for the largest image at four bytes a pixel, twice over. */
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

static lk_status read_image(lk_input *input, lk_array *image) {
    for (int i = 0; i < LK_COUNT(readers); i++) {
        if (memcmp(input->head, readers[i].signature, readers[i].size) == 0) {
            LK_TRY(lk_input_start(input, PIPE_LIMIT));
            return readers[i].read(input, image);
        }
    }
    return LK_FAIL(LK_ERROR_FILE, "not a PNG, JPEG, TIFF, PNM, PFM or npy file");
}

lk_status lk_image_read(const char *path, lk_array *image) {
    if (!image)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the image to read into is missing");
    *image = (lk_array){0};
    lk_input input;
    lk_status status = lk_input_open(path, &input);
    if (status == LK_OK)
        status = read_image(&input, image);
    if (status != LK_OK) {
        free(image->data);
        *image = (lk_array){0};
    }
    return lk_input_close(&input, status);
}
