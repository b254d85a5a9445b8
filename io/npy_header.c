/* Reading the header of an npy file. */
#include "npy.h"

#include "core/base.h"
#include "image.h"

#include <stdlib.h>

static lk_status read_text(lk_input *input, char text[LK_NPY_MOST_TEXT_BYTES + 1]) {
    uint8_t start[LK_NPY_MAGIC_BYTES + 2];
    LK_TRY(lk_input_read(input, start, sizeof start));
    const int version = start[LK_NPY_MAGIC_BYTES];
    if (version < 1 || version > 3)
        return LK_FAIL(LK_ERROR_FILE, "npy version %d is not one of 1 to 3", version);
    uint8_t bytes[4] = {0};
    LK_TRY(lk_input_read(input, bytes, version == 1 ? 2 : 4));
    const size_t length = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (size_t)bytes[3] << 24;
    if (length > LK_NPY_MOST_TEXT_BYTES)
        return LK_FAIL(LK_ERROR_FILE, "the npy header of %zu bytes is past the limit of %d", length,
                       LK_NPY_MOST_TEXT_BYTES);
    text[length] = '\0';
    return lk_input_read(input, text, length);
}

/* The header is a Python dictionary. Returns the text from a key's value on; "" if it has none. */
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    const char *colon = found ? strchr(found, ':') : NULL;
    return colon ? colon + 1 + strspn(colon + 1, " ") : "";
}

static lk_status parse_shape(const char *text, lk_npy_header *header) {
    if (*text != '(')
        return LK_FAIL(LK_ERROR_FILE, "the npy header has no shape");
    const char *next = text + 1;
    for (char *end; header->rank < LK_COUNT(header->shape); next = end + strspn(end, "L, ")) {
        const int64_t length = strtoll(next, &end, 10);
        if (end == next)
            break;
        header->shape[header->rank++] = length;
    }
    if (*next != ')')
        header->rank = -1;
    (void)snprintf(header->shape_text, sizeof header->shape_text, "%.*s)",
                   (int)strspn(text, "(0123456789L, -"), text);
    return LK_OK;
}

lk_status lk_npy_read_header(lk_input *input, lk_npy_header *header) {
    char text[LK_NPY_MOST_TEXT_BYTES + 1];
    *header = (lk_npy_header){.shape = {1, 1, 1}};
    LK_TRY(read_text(input, text));
    if (sscanf(value_of(text, "descr"), "%*1['\"]%1[<>|=]%15[a-zA-Z0-9]", header->order,
               header->code) != 2)
        return LK_FAIL(LK_ERROR_FILE, "the npy header names no simple type; records are not read");
    header->big_endian = LK_LITTLE_ENDIAN ? *header->order == '>' : *header->order != '<';
    LK_TRY(parse_shape(value_of(text, "shape"), header));
    const char *order = value_of(text, "fortran_order");
    header->fortran = strncmp(order, "True", 4) == 0;
    if (!header->fortran && strncmp(order, "False", 5) != 0)
        return LK_FAIL(LK_ERROR_FILE, "the npy header has no fortran_order");
    return LK_OK;
}

lk_status lk_npy_parse_header(char *bytes, int64_t size, lk_npy_header *header, int64_t *taken) {
    lk_input input = {.stream = fmemopen(bytes, (size_t)size, "rb")};
    if (!input.stream)
        return lk_input_fail();
    const lk_status status = lk_npy_read_header(&input, header);
    *taken = ftello(input.stream);
    return lk_input_close(&input, status);
}
