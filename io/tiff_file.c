/* Opening a TIFF: libtiff's callbacks, and the checks on its tags. */
#include "tiff_file.h"

#include "core/base.h"
#include "image.h"
#include "output.h"

#include <errno.h>
#include <string.h>

static tmsize_t read_bytes(thandle_t handle, void *data, tmsize_t size) {
    return (tmsize_t)fread(data, 1, (size_t)size, ((lk_tiff *)handle)->stream);
}

static tmsize_t write_bytes(thandle_t handle, void *data, tmsize_t size) {
    lk_tiff *tiff = handle;
    tiff->failed = tiff->failed || lk_output_put(tiff->stream, data, (size_t)size) != LK_OK;
    return tiff->failed ? 0 : size;
}

static toff_t seek(thandle_t handle, toff_t offset, int origin) {
    lk_tiff *tiff = handle;
    if (fseeko(tiff->stream, (off_t)offset, origin) == 0)
        return (toff_t)ftello(tiff->stream);
    if (!tiff->input && !tiff->failed) /* a seek sends on what was written */
        tiff->failed = lk_output_fail(errno) != LK_OK;
    return (toff_t)-1;
}

static toff_t size_of(thandle_t handle) {
    const lk_input *input = ((lk_tiff *)handle)->input;
    return input ? (toff_t)input->size : 0;
}

static int leave_open(thandle_t) {
    return 0;
}

/* The first fault is the cause of the others. Returning 1 keeps libtiff from printing. */
__attribute__((format(printf, 4, 0))) static int on_error(TIFF *, void *context, const char *,
                                                          const char *format, va_list arguments) {
    lk_tiff *tiff = context;
    if (!tiff->failed) {
        char message[512];
        (void)vsnprintf(message, sizeof message, format, arguments);
        lk_error_set("bad TIFF: %s", message);
    }
    tiff->failed = true;
    return 1;
}

/* These decoders only warn of lost data, and invent pixels for it. */
__attribute__((format(printf, 4, 0))) static int
on_warning(TIFF *handle, void *context, const char *module, const char *format, va_list arguments) {
    if (module && (strstr(module, "JPEGLib") || strstr(module, "Fax")))
        on_error(handle, context, module, format, arguments);
    return 1;
}

lk_status lk_tiff_status(const lk_tiff *tiff, bool succeeded) {
    if (tiff->failed)
        return LK_ERROR_FILE;
    return succeeded ? LK_OK : LK_FAIL(LK_ERROR_FILE, "bad TIFF: it cannot be decoded");
}

static lk_status open_handle(lk_tiff *tiff, const char *mode) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return LK_FAIL(LK_ERROR_MEMORY, "out of memory for the TIFF codec");
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, tiff);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, tiff);
    tiff->handle = TIFFClientOpenExt("TIFF", mode, tiff, read_bytes, write_bytes, seek, leave_open,
                                     size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (tiff->handle && tiff->input)
        tiff->failed = false; /* what it got past was metadata that it could do without */
    return lk_tiff_status(tiff, tiff->handle != NULL);
}

lk_status lk_tiff_open(lk_input *input, lk_tiff *tiff) {
    *tiff = (lk_tiff){.stream = input->stream, .input = input};
    return open_handle(tiff, "rm");
}

lk_status lk_tiff_create(FILE *stream, bool big, lk_tiff *tiff) {
    *tiff = (lk_tiff){.stream = stream};
    return open_handle(tiff, big ? "w8" : "w");
}

static lk_tiff_page read_tags(TIFF *handle) {
    lk_tiff_page p = {.photometric = PHOTOMETRIC_MINISBLACK};
    TIFFGetField(handle, TIFFTAG_IMAGELENGTH, &p.rows);
    TIFFGetField(handle, TIFFTAG_IMAGEWIDTH, &p.columns);
    TIFFGetFieldDefaulted(handle, TIFFTAG_BITSPERSAMPLE, &p.bits);
    TIFFGetFieldDefaulted(handle, TIFFTAG_SAMPLESPERPIXEL, &p.channels);
    TIFFGetField(handle, TIFFTAG_PHOTOMETRIC, &p.photometric);
    TIFFGetFieldDefaulted(handle, TIFFTAG_SAMPLEFORMAT, &p.format);
    TIFFGetFieldDefaulted(handle, TIFFTAG_PLANARCONFIG, &p.planar);
    TIFFGetFieldDefaulted(handle, TIFFTAG_COMPRESSION, &p.compression);
    TIFFGetFieldDefaulted(handle, TIFFTAG_ORIENTATION, &p.orientation);
    if (TIFFIsTiled(handle)) {
        TIFFGetField(handle, TIFFTAG_TILELENGTH, &p.block_rows);
        TIFFGetField(handle, TIFFTAG_TILEWIDTH, &p.block_columns);
    } else {
        TIFFGetFieldDefaulted(handle, TIFFTAG_ROWSPERSTRIP, &p.block_rows);
        p.block_rows = (uint32_t)lk_min(p.block_rows, p.rows);
        p.block_columns = p.columns;
    }
    return p;
}

/* The most bytes that one stored byte can become; 0 where the codec sets no bound. */
static int64_t most_ratio(int compression) {
    switch (compression) {
    case COMPRESSION_NONE:
        return 1;
    case COMPRESSION_PACKBITS:
        return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
    case COMPRESSION_LZW:
    case COMPRESSION_JPEG:
        return 1 << 12;
    case COMPRESSION_LZMA:
    case COMPRESSION_ZSTD:
        return 1 << 16;
    default:
        return 0;
    }
}

static lk_status check_page(const lk_tiff *tiff, const lk_tiff_page *p) {
    LK_TRY(lk_image_check_size(p->rows, p->columns));
    if (lk_image_check_size(p->block_rows, p->block_columns) != LK_OK)
        return LK_FAIL(LK_ERROR_FILE, "bad TIFF: its tiles are %ux%u", p->block_columns,
                       p->block_rows);
    if (!TIFFIsCODECConfigured(p->compression))
        return LK_FAIL(LK_ERROR_FILE, "libtiff does not know TIFF compression %d", p->compression);
    const int64_t size = tiff->input->size;
    const int64_t ratio = most_ratio(p->compression);
    /* YCbCr may hold fewer samples of colour than of grey. */
    const int channels = p->photometric == PHOTOMETRIC_YCBCR ? 1 : p->channels;
    const int64_t pixels = lk_max(p->rows, p->block_rows) * lk_max(p->columns, p->block_columns);
    if (ratio)
        LK_TRY(lk_input_check_claim(p->rows, p->columns,
                                    lk_min(pixels, LK_MOST_PIXELS) * channels / 8 * p->bits / ratio,
                                    size));
    TIFF *handle = tiff->handle;
    const uint32_t blocks =
        TIFFIsTiled(handle) ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
    for (uint32_t i = 0; i < blocks; i++) {
        const uint64_t start = TIFFGetStrileOffset(handle, i);
        const uint64_t bytes = TIFFGetStrileByteCount(handle, i);
        if (bytes == 0 || start > (uint64_t)size || bytes > (uint64_t)size - start)
            return LK_FAIL(LK_ERROR_FILE, "the file is cut short: %s %u of %u is missing",
                           TIFFIsTiled(handle) ? "tile" : "strip", i + 1, blocks);
    }
    return LK_OK;
}

lk_status lk_tiff_describe(const lk_tiff *tiff, lk_tiff_page *page) {
    *page = read_tags(tiff->handle);
    return check_page(tiff, page);
}
