/* Reading the lines of a calibration file: Middlebury's key=value, or KITTI's key: numbers. */
#include "calibration.h"

#include "core/base.h"
#include "image.h"
#include "input.h"
#include "number.h"
#include "words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define SEPARATORS BLANKS ",;[]()"

enum {
    MOST_BYTES = 1 << 20,
    PADDING = 8 /* that lk_real_read() may look at */
};

/* `#` stands for a camera's number. Keys with no entry only show what kind of file this is. */
static const struct {
    const char *name;
    int entry, numbers;
} keys[] = {
    {"width", LK_ENTRY_WIDTH, 1},
    {"height", LK_ENTRY_HEIGHT, 1},
    {"ndisp", LK_ENTRY_NDISP, 1},
    {"doffs", LK_ENTRY_DOFFS, 1},
    {"baseline", LK_ENTRY_BASELINE, 1},
    {"cam#", LK_ENTRY_INTRINSICS, 9},
    {"P#", LK_ENTRY_PROJECTION, 12},
    {"P_rect_0#", LK_ENTRY_PROJECTION, 12},
    {"S_rect_0#", LK_ENTRY_SIZE, 2},
    {.name = "isint"},
    {.name = "vmin"},
    {.name = "vmax"},
    {.name = "dyavg"},
    {.name = "dymax"},
};

static int find_key(const char *text, size_t length, int *camera) {
    for (int key = 0; key < LK_COUNT(keys); key++) {
        const size_t stem = strcspn(keys[key].name, "#");
        if (strlen(keys[key].name) != length || strncasecmp(text, keys[key].name, stem) != 0)
            continue;
        *camera = stem < length ? text[stem] - '0' : 0;
        if (*camera >= 0 && *camera < LK_CALIBRATION_CAMERAS)
            return key;
    }
    return -1;
}

/* Scripts that print floats write 70 as 70.0. Three zeros might be a thousand, and are refused. */
static lk_status parse_count(const char *text, lk_entry *entry) {
    char *end;
    const long value = strtol(text, &end, 10);
    if (*end == '.' && strspn(end + 1, "0") != 3)
        end += 1 + strspn(end + 1, "0");
    if (end[strspn(end, BLANKS ";,")] || value < 1 || value > LK_MOST_SIDE)
        return LK_FAIL(LK_ERROR_FILE, "%s must be a whole number from 1 to %d, not \"%.40s\"",
                       entry->key, LK_MOST_SIDE, text);
    entry->values[0] = (double)value;
    return LK_OK;
}

/* A decimal comma splits its number in two, and so shows in the count. */
static lk_status parse_numbers(const char *text, int wanted, lk_entry *entry) {
    int count = 0;
    for (const char *word = text; *(word += strspn(word, SEPARATORS)); count++) {
        const int length = (int)strcspn(word, SEPARATORS);
        double value = 0;
        if (lk_real_read(word, &value) != word + length || !isfinite(value))
            return LK_FAIL(LK_ERROR_FILE, "%s has \"%.*s\", which is not a finite number",
                           entry->key, (int)lk_min(length, 40), word);
        entry->values[lk_min(count, wanted - 1)] = value;
        word += length;
    }
    if (count == wanted)
        return LK_OK;
    return LK_FAIL(LK_ERROR_FILE, "%s must have %d number%s on its line, not %d%s", entry->key,
                   wanted, wanted == 1 ? "" : "s", count,
                   count > wanted && strchr(text, ',') ? "; decimals take a point" : "");
}

static lk_status keep(const lk_entry *entry, int numbers, lk_entry *kept) {
    for (int i = 0; kept->line && i < numbers; i++)
        if (entry->values[i] != kept->values[i])
            return LK_FAIL(LK_ERROR_FILE, "%s %s %.10g here but %.10g on an earlier line",
                           entry->key, numbers == 1 ? "is" : "has", entry->values[i],
                           kept->values[i]);
    *kept = *entry;
    return LK_OK;
}

static lk_status parse_line(char *line, int64_t number, lk_entry *entries, bool *recognised) {
    line[strcspn(line, "#")] = '\0';
    line += strspn(line, BLANKS);
    const size_t length = strspn(line, LETTERS DIGITS);
    int camera = 0;
    const int key = find_key(line, length, &camera);
    const char *value = line + length + strspn(line + length, BLANKS);
    /* A title may start with a key's name, but goes on in words. */
    if (key < 0 || strspn(value, LETTERS) > 0)
        return LK_OK;
    *recognised = true;
    if (keys[key].numbers == 0)
        return LK_OK;
    value += *value == '=' || *value == ':';
    value += strspn(value, BLANKS);
    lk_entry entry = {.line = number};
    memcpy(entry.key, line, length);
    LK_TRY(keys[key].entry <= LK_ENTRY_NDISP ? parse_count(value, &entry)
                                             : parse_numbers(value, keys[key].numbers, &entry));
    return keep(&entry, keys[key].numbers, &entries[keys[key].entry + camera]);
}

static lk_status parse(lk_input *input, char *text, lk_entry *entries) {
    LK_TRY(lk_input_read(input, text, (size_t)input->size));
    memset(text + input->size, 0, PADDING);
    if (strlen(text) != (size_t)input->size)
        return LK_FAIL(LK_ERROR_FILE, "not a calibration file: it is not ASCII or UTF-8 text");
    if (strncmp(text, LK_BYTE_ORDER_MARK, strlen(LK_BYTE_ORDER_MARK)) == 0)
        text += strlen(LK_BYTE_ORDER_MARK);
    lk_tens_prepare();
    bool recognised = false;
    while (*text) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (*end != '\0') + (strncmp(end, "\r\n", 2) == 0);
        *end = '\0';
        input->line++;
        LK_TRY(parse_line(text, input->line, entries, &recognised));
        text = next;
    }
    input->line = 0;
    if (!recognised)
        return LK_FAIL(LK_ERROR_FILE, "not a Middlebury or KITTI calibration file: it has no line "
                                      "such as ndisp=64, cam0=[...], P2: ... or P_rect_02: ...");
    return LK_OK;
}

static lk_status read_entries(lk_input *input, lk_entry *entries) {
    LK_TRY(lk_input_start(input, MOST_BYTES));
    if (input->size > MOST_BYTES)
        return LK_FAIL(LK_ERROR_FILE, "not a calibration file: it is past the limit of 1 MiB");
    char *text = lk_buffer_allocate(input->size + PADDING);
    const lk_status status = text ? parse(input, text, entries) : LK_ERROR_MEMORY;
    free(text);
    return status;
}

static lk_status read_file(const char *path, const int *cameras, lk_calibration *calibration) {
    if (!calibration)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the calibration to read into is missing");
    lk_entry entries[LK_ENTRIES] = {};
    lk_calibration found = {};
    lk_input input;
    lk_status status = lk_input_open(path, &input);
    if (status == LK_OK)
        status = read_entries(&input, entries);
    if (status == LK_OK)
        status = lk_entries_interpret(entries, cameras, &found, &input.line);
    *calibration = status == LK_OK ? found : (lk_calibration){};
    return lk_input_close(&input, status);
}

lk_status lk_calibration_read(const char *path, lk_calibration *calibration) {
    return read_file(path, NULL, calibration);
}

lk_status lk_calibration_read_cameras(const char *path, int left, int right,
                                      lk_calibration *calibration) {
    if (lk_min(left, right) < 0 || lk_max(left, right) >= LK_CALIBRATION_CAMERAS || left == right)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the cameras must be two of 0 to %d, not %d and %d",
                       LK_CALIBRATION_CAMERAS - 1, left, right);
    return read_file(path, (const int[]){left, right}, calibration);
}
