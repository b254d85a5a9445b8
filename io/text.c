/* Cutting a stream into blocks of whole lines. */
#include "text.h"

#include "core/base.h"
#include "words.h"

#include <stdlib.h>

enum {
    FIRST_BYTES = 1 << 16, /* enough for a header, which is refused before more is read */
    BLOCK_BYTES = 4 << 20, /* some milliseconds of work, and two fit a last-level cache */
    MOST_LINE_BYTES = 1 << 30,
    PADDING = 16
};

lk_status lk_text_open(const char *path, const char *extensions, lk_text *text) {
    *text = (lk_text){0};
    LK_TRY(lk_input_name(path, &text->place));
    return lk_stream_open(path, extensions, &text->stream);
}

lk_status lk_text_close(lk_text *text, lk_status status) {
    lk_stream_close(text->stream);
    free(text->block.bytes);
    free(text->ahead.bytes);
    return lk_input_name_failure(&text->place, status);
}

/* Counting in bytes lets the inner loop fill its vectors. */
int64_t lk_text_count_lines(const char *start, const char *end) {
    enum {
        STEP = 240
    };
    int64_t lines = 0;
    for (; end - start >= STEP; start += STEP) {
        uint8_t some = 0;
        for (int i = 0; i < STEP; i++)
            some += start[i] == '\n';
        lines += some;
    }
    for (; start < end; start++)
        lines += *start == '\n';
    return lines;
}

/* A CR with no LF after it becomes one. The last byte waits for the next. */
static void end_lines_in_lf(char *start, const char *end) {
    char *c = memchr(start, '\r', (size_t)(end - start));
    for (int64_t i = 0, count = c ? end - c - 1 : 0; i < count; i++)
        c[i] = ((c[i] == '\r') & (c[i + 1] != '\n')) ? '\n' : c[i];
}

static lk_status reserve(lk_text_block *block, int64_t bytes) {
    if (bytes <= block->room)
        return LK_OK;
    const int64_t room = bytes + FIRST_BYTES; /* so that a longer remainder seldom moves it */
    char *grown = realloc(block->bytes, (size_t)room + PADDING);
    if (!grown)
        return LK_FAIL(LK_ERROR_MEMORY, "out of memory for a line");
    block->bytes = grown;
    block->room = room;
    return LK_OK;
}

lk_status lk_text_read_ahead(lk_text *text) {
    const lk_text_block *last = &text->block;
    lk_text_block *b = &text->ahead;
    const int64_t step = last->bytes ? BLOCK_BYTES : FIRST_BYTES;
    b->held = last->held - last->whole;
    b->whole = 0;
    LK_TRY(reserve(b, b->held + step));
    if (last->bytes)
        memcpy(b->bytes, last->bytes + last->whole, (size_t)b->held);
    for (int64_t got = step; got == step && !b->whole;) {
        if (b->held > MOST_LINE_BYTES)
            return LK_FAIL(LK_ERROR_FILE, "the line is longer than the limit of 1 GiB");
        LK_TRY(reserve(b, b->held + step));
        char *fresh = b->bytes + lk_max(b->held - 1, 0);
        const lk_status status = lk_stream_read(text->stream, b->bytes + b->held, step, &got);
        b->held += got;
        if (status != LK_OK) {
            text->lines_ahead = lk_text_count_lines(b->bytes, b->bytes + b->held);
            return status;
        }
        if (got < step && b->held && b->bytes[b->held - 1] != '\n') {
            const char c = b->bytes[b->held - 1];
            text->unended = !text->stream->below && (c == '.' || (c >= '0' && c <= '9'));
            b->bytes[b->held++] = '\n';
        }
        memset(b->bytes + b->held, 0, PADDING - 1);
        end_lines_in_lf(fresh, b->bytes + b->held);
        const char *end = memrchr(fresh, '\n', (size_t)(b->bytes + b->held - fresh));
        b->whole = end ? end + 1 - b->bytes : 0;
    }
    return LK_OK;
}

void lk_text_turn(lk_text *text) {
    const lk_text_block done = text->block;
    text->block = text->ahead;
    text->ahead = done;
    text->next = text->block.bytes;
    int64_t taken;
    const int64_t size = lk_stream_file_bytes(text->stream, &taken);
    if (text->run && text->run->progress && size > 0)
        text->run->progress(text->run->progress_context,
                            (double)lk_min(taken, size) / (double)size);
}

static lk_status start(lk_text *text) {
    lk_stream *stream = text->stream;
    if (memchr(stream->head, 0, (size_t)lk_min(stream->head_bytes, LK_WORD_BYTES)))
        return LK_FAIL(LK_ERROR_FILE, "it is binary or UTF-16, not text in ASCII or UTF-8");
    if (memcmp(stream->head, LK_BYTE_ORDER_MARK, strlen(LK_BYTE_ORDER_MARK)) == 0)
        stream->head_used = (int64_t)strlen(LK_BYTE_ORDER_MARK);
    text->place.line = 1;
    return LK_OK;
}

static lk_status advance(lk_text *text) {
    const lk_status status = lk_text_read_ahead(text);
    text->place.line += text->lines_ahead;
    LK_TRY(status);
    lk_text_turn(text);
    return LK_OK;
}

lk_status lk_text_peek(lk_text *text, const char **line) {
    if (!text->next)
        LK_TRY(start(text));
    if (!text->next || text->next == text->block.bytes + text->block.whole)
        LK_TRY(advance(text));
    *line = text->block.whole ? text->next : NULL;
    return LK_OK;
}

lk_status lk_text_look_ahead(lk_text *text) {
    text->block.whole = text->next - text->block.bytes; /* the rest is carried over */
    return advance(text);
}

void lk_text_skip(lk_text *text) {
    text->next = lk_next_line(text->next);
    text->place.line++;
}

lk_status lk_text_peek_data(lk_text *text, const char **line) {
    for (;; lk_text_skip(text)) {
        LK_TRY(lk_text_peek(text, line));
        if (!*line || !lk_ends_data(lk_skip_blanks(*line)))
            return LK_OK;
    }
}

/* They are in capitals in every language, and have one of three marks, but for German's #NV. */
bool lk_is_error_cell(const char *word) {
    const size_t length = strcspn(word, ",; \t\r\n");
    if (length < 3 || strcspn(word, "abcdefghijklmnopqrstuvwxyz\n") < length)
        return false;
    return strcspn(word, "/!?\n") < length || (length == 3 && strncmp(word, "#NV", 3) == 0);
}

lk_quote lk_quote_word(const char *word) {
    lk_quote quote = {0};
    for (size_t i = 0; i < sizeof quote.text - 1 && word[i] != '\n' && !lk_is_blank(word[i]); i++)
        quote.text[i] = (char)(word[i] > ' ' && word[i] <= '~' ? word[i] : '?');
    return quote;
}
