/* The text of PNM and PFM: words between blanks and # comments, with lines counted. */
#ifndef LK_IO_WORDS_H
#define LK_IO_WORDS_H

#include "input.h"

/* What some editors put at the start of UTF-8 text. */
#define LK_BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    LK_WORD_BYTES = 64
};

/* Skips blanks and comments and returns the next character, unread, or EOF. */
int lk_words_peek(lk_input *input);

/* Reads a word, with ? for each unprintable character. `role` names it in a failure. */
lk_status lk_words_read(lk_input *input, const char *role, char word[LK_WORD_BYTES]);

/* Reads a whole number from `low` to `high`. */
lk_status lk_words_read_number(lk_input *input, const char *role, int low, int high, int *number);

/* Reads the start of a header: the character after its P, and a size within the limits. */
lk_status lk_words_read_header(lk_input *input, char *kind, int64_t *rows, int64_t *columns);

/* Moves from a header's last word to the `bytes` of binary data that follow it. */
lk_status lk_words_end_header(lk_input *input, int64_t bytes);

#endif
