/* A stream of text, in blocks of whole lines. Every line ends in LF, whatever the file has, and the
 * 8 bytes after that can be loaded. */
#ifndef LK_IO_TEXT_H
#define LK_IO_TEXT_H

#include "input.h"
#include "stream.h"

#include <string.h>

typedef struct lk_text_block {
    char *bytes;
    int64_t room, held; /* `held` includes the start of a line that the next block ends */
    int64_t whole;      /* up to the last LF; 0 at the end of the text */
} lk_text_block;

typedef struct lk_text {
    lk_input place; /* only its name and line, which is that of `next` */
    lk_stream *stream;
    lk_text_block block, ahead;
    const char *next;    /* the start of a line of `block`, or their end */
    int64_t lines_ahead; /* after a failure to read ahead, how many were whole */
    bool unended;        /* it stops in a number, and no wrapping shows that it is whole */
    const lk_run *run;   /* for progress; may be null */
} lk_text;

#define LK_UNENDED_WARNING "no line ending follows its last number, which may be cut short"

/* Opens the stream, but takes nothing from it. Call lk_text_close() even if this fails. */
lk_status lk_text_open(const char *path, const char *extensions, lk_text *text);

/* Returns `status`, having put the file's name and line before the message of a failure. */
lk_status lk_text_close(lk_text *text, lk_status status);

/* Gives the current line, or null at the end. It lasts until a later line is asked for. */
lk_status lk_text_peek(lk_text *text, const char **line);
void lk_text_skip(lk_text *text);

/* The same, having skipped empty lines and comments. */
lk_status lk_text_peek_data(lk_text *text, const char **line);

/* After a peek, makes `block` start at the current line and have the next megabytes too. */
lk_status lk_text_look_ahead(lk_text *text);

/* Fills `ahead`, while other threads may read `block`; then makes it the current block. */
lk_status lk_text_read_ahead(lk_text *text);
void lk_text_turn(lk_text *text);

int64_t lk_text_count_lines(const char *start, const char *end);

static inline bool lk_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static inline const char *lk_skip_blanks(const char *text) {
    while (lk_is_blank(*text))
        text++;
    return text;
}

/* Whether a word that starts with # is a spreadsheet's error, such as #N/A or #DIV/0!. */
bool lk_is_error_cell(const char *word);

/* Whether a line has no more data from here on. */
static inline bool lk_ends_data(const char *text) {
    return *text == '\n' || *text == '%' || (*text == '#' && !lk_is_error_cell(text));
}

/* Takes null. A comment needs a blank before it, or 50% and 1.#INF would be numbers. */
static inline bool lk_ends_token(const char *end) {
    return end && (lk_is_blank(*end) || *end == '\n');
}

static inline const char *lk_next_line(const char *text) {
    return (*text == '\n' ? text : (const char *)rawmemchr(text, '\n')) + 1;
}

/* The start of a word for a message, with ? for each unprintable byte. */
typedef struct lk_quote {
    char text[48];
} lk_quote;

lk_quote lk_quote_word(const char *word);

#endif
