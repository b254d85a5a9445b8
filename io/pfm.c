/* Reading and writing PFM: float32 rows from the bottom up. */
#include "formats.h"
#include "image.h"
#include "output.h"
#include "samples.h"
#include "words.h"

#include <inttypes.h>
#include <string.h>

/* Only the sign counts, so the scale is not converted, and no locale can change its reading. */
static lk_status read_byte_order(lk_input *input, bool *little_endian) {
    char scale[LK_WORD_BYTES];
    LK_TRY(lk_words_read(input, "the scale", scale));
    const bool numeric = scale[strspn(scale, "0123456789+-.,eE")] == '\0';
    if (!numeric || strcspn(scale, "123456789") >= strcspn(scale, "eE"))
        return LK_FAIL(LK_ERROR_FILE, "the scale must be a number other than 0, not \"%s\"", scale);
    *little_endian = scale[0] == '-';
    return LK_OK;
}

lk_status lk_pfm_read(lk_input *input, lk_array *image) {
    char kind;
    bool little_endian;
    lk_raster raster = {.samples = {.number = LK_NUMBER_FLOAT, .bytes = 4}, .bottom_up = true};
    LK_TRY(lk_words_read_header(input, &kind, &raster.rows, &raster.columns));
    LK_TRY(read_byte_order(input, &little_endian));
    raster.channels = kind == 'F' ? 3 : 1;
    raster.samples.swapped = little_endian != LK_LITTLE_ENDIAN;
    LK_TRY(lk_words_end_header(input, lk_raster_bytes(&raster)));
    LK_TRY(lk_raster_check(input, &raster));
    return lk_raster_read(input, &raster, image);
}

lk_status lk_pfm_encode(FILE *stream, const void *contents) {
    const lk_array *image = contents;
    LK_TRY(lk_output_print(stream, "Pf\n%" PRId64 " %" PRId64 "\n%s\n", image->shape[1],
                           image->shape[0], LK_LITTLE_ENDIAN ? "-1.0" : "1.0"));
    for (int64_t y = image->shape[0] - 1; y >= 0; y--)
        LK_TRY(
            lk_output_put(stream, lk_array_row(image, y), (size_t)image->shape[1] * sizeof(float)));
    return LK_OK;
}
