/* Reading Middlebury's calib.txt: lines of key=value. */
#include "lockstep/io.h"

#include "core/base.h"
#include "image.h"
#include "input.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

enum {
    MOST_BYTES = 1 << 20
};

/* The first three are those of lk_calibration. The rest only show what kind of file this is. */
static const char *const keys[] = {"width",    "height", "ndisp", "cam0", "cam1",  "doffs",
                                   "baseline", "isint",  "vmin",  "vmax", "dyavg", "dymax"};

static int find_key(const char *text, size_t length) {
    for (int key = 0; key < LK_COUNT(keys); key++)
        if (strlen(keys[key]) == length && strncasecmp(text, keys[key], length) == 0)
            return key;
    return -1;
}

/* Scripts that print floats write 70 as 70.0. Three zeros might be a thousand, and are refused. */
static lk_status parse_count(const char *key, const char *text, int *count) {
    char *end;
    const long value = strtol(text, &end, 10);
    if (*end == '.' && strspn(end + 1, "0") != 3)
        end += 1 + strspn(end + 1, "0");
    if (end[strspn(end, BLANKS ";,")] || value < 1 || value > LK_MOST_SIDE)
        return LK_FAIL(LK_ERROR_FILE, "%s must be a whole number from 1 to %d, not \"%.40s\"", key,
                       LK_MOST_SIDE, text);
    if (*count && *count != value)
        return LK_FAIL(LK_ERROR_FILE, "%s is %ld here but %d on an earlier line", key, value,
                       *count);
    *count = (int)value;
    return LK_OK;
}

static lk_status parse_line(char *line, lk_calibration *calibration, bool *recognised) {
    line[strcspn(line, "#")] = '\0';
    line += strspn(line, BLANKS);
    const size_t length = strspn(line, KEY_CHARACTERS);
    const int key = find_key(line, length);
    const char *value = line + length + strspn(line + length, BLANKS);
    const bool assigned = *value == '=' || *value == ':';
    /* A title may start with a key's name, but goes on in words. */
    if (key < 0 || (!assigned && strspn(value, KEY_CHARACTERS) > strspn(value, DIGITS)))
        return LK_OK;
    *recognised = true;
    value += assigned + strspn(value + assigned, BLANKS);
    int *const counts[] = {&calibration->width, &calibration->height, &calibration->disparities};
    return key < LK_COUNT(counts) ? parse_count(keys[key], value, counts[key]) : LK_OK;
}

static lk_status parse(lk_input *input, char *text, lk_calibration *calibration) {
    LK_TRY(lk_input_read(input, text, (size_t)input->size));
    text[input->size] = '\0';
    if (strlen(text) != (size_t)input->size)
        return LK_FAIL(LK_ERROR_FILE, "not a calibration file: it is not ASCII or UTF-8 text");
    if (strncmp(text, LK_BYTE_ORDER_MARK, strlen(LK_BYTE_ORDER_MARK)) == 0)
        text += strlen(LK_BYTE_ORDER_MARK);
    bool recognised = false;
    while (*text) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (*end != '\0') + (strncmp(end, "\r\n", 2) == 0);
        *end = '\0';
        input->line++;
        LK_TRY(parse_line(text, calibration, &recognised));
        text = next;
    }
    input->line = 0;
    if (!recognised)
        return LK_FAIL(LK_ERROR_FILE, "not a Middlebury calibration file: it has no line such as "
                                      "ndisp=64, width=640 or cam0=[...]");
    return LK_OK;
}

static lk_status read_calibration(lk_input *input, lk_calibration *calibration) {
    LK_TRY(lk_input_start(input, MOST_BYTES));
    if (input->size > MOST_BYTES)
        return LK_FAIL(LK_ERROR_FILE, "not a calibration file: it is past the limit of 1 MiB");
    char *text = lk_buffer_allocate(input->size + 1);
    const lk_status status = text ? parse(input, text, calibration) : LK_ERROR_MEMORY;
    free(text);
    return status;
}

lk_status lk_calibration_read(const char *path, lk_calibration *calibration) {
    if (!calibration)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the calibration to read into is missing");
    lk_calibration found = {0};
    lk_input input;
    lk_status status = lk_input_open(path, &input);
    if (status == LK_OK)
        status = read_calibration(&input, &found);
    *calibration = status == LK_OK ? found : (lk_calibration){0};
    return lk_input_close(&input, status);
}
