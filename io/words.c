/* Reading the words of PNM and PFM files. */
#include "words.h"

#include "image.h"

#include <string.h>

static bool is_blank(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Returns the character that ends the comment's line. */
static int skip_comment(FILE *stream) {
    int c;
    do
        c = getc_unlocked(stream);
    while (c != '\n' && c != '\r' && c != EOF);
    return c;
}

int lk_words_peek(lk_input *input) {
    for (int previous = 0;;) {
        int c = getc_unlocked(input->stream);
        if (c == '#') {
            previous = c;
            c = skip_comment(input->stream);
        }
        if (!is_blank(c))
            return ungetc(c, input->stream);
        input->line += c == '\r' || (c == '\n' && previous != '\r');
        previous = c;
    }
}

lk_status lk_words_read(lk_input *input, const char *role, char word[LK_WORD_BYTES]) {
    if (lk_words_peek(input) == EOF)
        return LK_FAIL(LK_ERROR_FILE, "%s: %s is missing", lk_input_shortfall(input), role);
    for (int length = 0; length < LK_WORD_BYTES; length++) {
        const int c = getc_unlocked(input->stream);
        if (c == EOF || c == '#' || is_blank(c)) {
            (void)ungetc(c, input->stream);
            word[length] = '\0';
            return LK_OK;
        }
        word[length] = (char)(c > ' ' && c <= '~' ? c : '?');
    }
    return LK_FAIL(LK_ERROR_FILE, "%s is too long: \"%.16s...\"", role, word);
}

lk_status lk_words_read_number(lk_input *input, const char *role, int low, int high, int *number) {
    char word[LK_WORD_BYTES];
    LK_TRY(lk_words_read(input, role, word));
    int64_t value = 0;
    const char *digit = word;
    for (; *digit >= '0' && *digit <= '9' && value <= high; digit++)
        value = 10 * value + (*digit - '0');
    if (*digit || value < low || value > high)
        return LK_FAIL(LK_ERROR_FILE, "%s must be a whole number from %d to %d, not \"%s\"", role,
                       low, high, word);
    *number = (int)value;
    return LK_OK;
}

lk_status lk_words_read_header(lk_input *input, char *kind, int64_t *rows, int64_t *columns) {
    char word[LK_WORD_BYTES];
    input->line = 1;
    LK_TRY(lk_words_read(input, "the signature", word));
    const char *signature = word + (input->head[0] == 'P' ? 0 : strlen(LK_BYTE_ORDER_MARK));
    if (strlen(signature) != 2)
        return LK_FAIL(LK_ERROR_FILE, "\"%s\" is no signature of PNM or PFM", signature);
    *kind = signature[1];
    int width;
    int height;
    LK_TRY(lk_words_read_number(input, "the width", 1, LK_MOST_SIDE, &width));
    LK_TRY(lk_words_read_number(input, "the height", 1, LK_MOST_SIDE, &height));
    *rows = height;
    *columns = width;
    return lk_image_check_size(height, width);
}

/* The formats put one blank before the data, but real headers also end in CRLF, spaces or a
 * comment. Those could be pixels, so they count as header only if the data fits after them. */
lk_status lk_words_end_header(lk_input *input, int64_t bytes) {
    FILE *stream = input->stream;
    const off_t after_one = ftello(stream) + 1;
    const bool crlf = memcmp(input->head + 2, "\r\n", 2) == 0; /* so its end is no pixel */
    input->line = 0;
    int c = getc_unlocked(stream);
    while (c == ' ' || c == '\t')
        c = getc_unlocked(stream);
    if (c == '#')
        c = skip_comment(stream);
    if (c == '\r')
        c = getc_unlocked(stream);
    if (c == '\n' && (crlf || lk_input_remaining(input) >= bytes))
        return LK_OK;
    if (after_one > input->size || fseeko(stream, after_one, SEEK_SET) != 0)
        return LK_FAIL(LK_ERROR_FILE, "%s", lk_input_shortfall(input));
    return LK_OK;
}
