/* What a command prints: errors, lines for people, and JSON for scripts. */
#include "cli.h"

#include "core/base.h"
#include "files.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_CHARACTER = 4, /* bytes of UTF-8 */
    JSON_DIGITS = 15       /* a bin of a fraction of a hertz, at gigahertz */
};

#define PRINT_LINE(stream, prefix, format)   \
    do {                                     \
        va_list arguments;                   \
        va_start(arguments, format);         \
        fputs(prefix, stream);               \
        vfprintf(stream, format, arguments); \
        fputc('\n', stream);                 \
        va_end(arguments);                   \
    } while (0)

int lk_cli_fail(const char *format, ...) {
    PRINT_LINE(stderr, "lockstep: ", format);
    return LK_EXIT_FAILURE;
}

int lk_cli_exit_status(lk_status status) {
    return status == LK_OK ? LK_EXIT_DONE : lk_cli_fail("%s", lk_error_message());
}

void lk_cli_note(const lk_common *common, const char *format, ...) {
    if (!common->quiet)
        PRINT_LINE(stderr, "", format);
}

void lk_cli_say(const lk_common *common, const char *output, const char *format, ...) {
    if (common->quiet || common->json)
        return;
    FILE *stream = output && lk_path_is_standard_output(output) ? stderr : stdout;
    PRINT_LINE(stream, "", format);
    fflush(stream); /* keeps its place among the notes when both go to one file */
}

/* The length of the character that `text` starts with, or 0 if jansson accepts none there. */
static size_t character_length(const char *text) {
    for (size_t length = 1; length <= strnlen(text, LONGEST_CHARACTER); length++) {
        json_t *character = json_stringn(text, length);
        if (character) {
            json_decref(character);
            return length;
        }
    }
    return 0;
}

json_t *lk_json_text(const char *text) {
    static const char replacement[] = "\xEF\xBF\xBD";
    json_t *valid = json_string(text);
    if (valid)
        return valid;
    char *clean = malloc(strlen(text) * strlen(replacement) + 1);
    if (!clean)
        return NULL;
    char *end = clean;
    while (*text) {
        const size_t length = character_length(text);
        end = length ? mempcpy(end, text, length) : stpcpy(end, replacement);
        text += length ? length : 1;
    }
    json_t *string = json_stringn(clean, end - clean);
    free(clean);
    return string;
}

json_t *lk_json_text_or_null(const char *text) {
    return text ? lk_json_text(text) : json_null();
}

json_t *lk_json_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *lk_json_device(const lk_device_info *info) {
    return json_pack("{s:s, s:b, s:o, s:o, s:b, s:i, s:I}", "name", info->name, "available",
                     info->available, "description", lk_json_text(info->description), "detail",
                     lk_json_text(info->detail), "is_gpu", info->is_gpu, "units", info->units,
                     "memory_bytes", (json_int_t)info->memory_bytes);
}

double lk_cli_lap(double *mark) {
    const double before = *mark;
    *mark = lk_seconds();
    return *mark - before;
}

json_t *lk_json_stages(const lk_stages *seconds, const lk_timing *timing) {
    const lk_time times[] = {{"open_ms", seconds->open},        {"read_ms", seconds->read},
                             {"plan_ms", seconds->plan},        {"run_ms", seconds->run},
                             {"upload_ms", timing->upload},     {"compute_ms", timing->compute},
                             {"download_ms", timing->download}, {"write_ms", seconds->write},
                             {"total_ms", seconds->total},      {0}};
    return lk_json_times(times);
}

json_t *lk_json_times(const lk_time *times) {
    json_t *object = json_object();
    for (; times->name; times++)
        json_object_set_new(object, times->name, json_real(round(1e6 * times->seconds) / 1e3));
    return object;
}

int lk_json_print(json_t *object) {
    return lk_json_print_digits(object, JSON_DIGITS);
}

int lk_json_print_digits(json_t *object, int digits) {
    char *text = json_dumps(object, JSON_REAL_PRECISION(digits));
    json_decref(object);
    if (!text)
        return lk_cli_fail("out of host memory for the JSON report");
    puts(text);
    free(text);
    return LK_EXIT_DONE;
}
