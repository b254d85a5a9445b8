/* libtiff's callbacks for reading and for reporting. */
#include "tiff_file.h"

#include <string.h>

static tmsize_t read_bytes(thandle_t handle, void *data, tmsize_t size) {
    return (tmsize_t)fread(data, 1, (size_t)size, ((lk_input *)handle)->stream);
}

static toff_t seek(thandle_t handle, toff_t offset, int origin) {
    FILE *stream = ((lk_input *)handle)->stream;
    return (toff_t)(fseeko(stream, (off_t)offset, origin) == 0 ? ftello(stream) : -1);
}

static toff_t size_of(thandle_t handle) {
    return (toff_t)((lk_input *)handle)->size;
}

static int leave_open(thandle_t handle) {
    (void)handle;
    return 0;
}

/* The first fault is the cause of the others. Returning 1 keeps libtiff from printing. */
__attribute__((format(printf, 4, 0))) static int
on_error(TIFF *handle, void *context, const char *module, const char *format, va_list arguments) {
    (void)handle;
    (void)module;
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

lk_status lk_tiff_open(lk_input *input, lk_tiff *tiff) {
    *tiff = (lk_tiff){.input = input};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return LK_FAIL(LK_ERROR_MEMORY, "out of memory for the TIFF decoder");
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, tiff);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, tiff);
    /* Mode "r" never writes, but the callback must not be null. */
    tiff->handle = TIFFClientOpenExt("TIFF", "rm", input, read_bytes, read_bytes, seek, leave_open,
                                     size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (tiff->handle)
        tiff->failed = false; /* what it got past was metadata that it could do without */
    return lk_tiff_status(tiff, tiff->handle != NULL);
}
