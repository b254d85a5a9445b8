/* One thread reads and unpacks the next block while the others parse the pieces of this one. A
 * piece's lines are counted first, so that its records go straight to their places; the gaps that
 * comments and empty lines leave are closed afterwards. */
#include "table.h"

#include "core/base.h"
#include "image.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    PIECE_BYTES = 1 << 16, /* less is not worth a thread */
    MOST_PIECES = 64,
    GROWTH = 4 /* room that is never touched costs nothing, and a copy does */
};

lk_status lk_table_reserve(lk_table *table, const lk_stream *stream, int64_t more) {
    if (table->capacity && table->count + more <= table->capacity)
        return LK_OK;
    int64_t taken, capacity = GROWTH * (table->count + more);
    if (table->most >= 0) /* even compressed, a record seldom takes under two bytes */
        capacity =
            lk_min(lk_max(capacity, lk_stream_file_bytes(stream, &taken) / 2), table->most + more);
    capacity++;
    for (int i = 0; i < LK_TABLE_FIELDS; i++) {
        if (!table->sizes[i])
            continue;
        void *grown = lk_buffer_allocate(capacity * table->sizes[i] << table->doubled);
        if (!grown)
            return LK_ERROR_MEMORY;
        if (table->count)
            memcpy(grown, table->fields[i], (size_t)(table->count * table->sizes[i]));
        free(table->fields[i]);
        table->fields[i] = grown;
    }
    table->capacity = capacity;
    return LK_OK;
}

void lk_table_free(lk_table *table) {
    for (int i = 0; i < LK_TABLE_FIELDS; i++)
        free(table->fields[i]);
}

double lk_table_bytes(const lk_table *table, int64_t records) {
    const int64_t size = table->sizes[0] + table->sizes[1] + table->sizes[2];
    return (double)records * (double)(size << table->doubled);
}

typedef struct piece {
    const char *start, *end;
    const char *failed; /* a place in the line that did, if any */
    int64_t lines, first, records;
} piece;

typedef struct reading {
    lk_table *table;
    lk_text *text;
    lk_line_parser *parse;
    void *context;
    bool unread; /* reading ahead failed */
    int count;
    piece pieces[MOST_PIECES];
} reading;

static void cut_pieces(reading *r) {
    const char *start = r->text->next, *end = r->text->block.bytes + r->text->block.whole;
    const int64_t step = lk_max(PIECE_BYTES, lk_divide_up(end - start, MOST_PIECES));
    for (r->count = 0; start < end; start = r->pieces[r->count++].end)
        r->pieces[r->count] =
            (piece){.start = start, .end = lk_next_line(start + lk_min(step, end - start) - 1)};
}

static lk_status count_piece(void *context, int64_t index, int) {
    piece *p = &((reading *)context)->pieces[index];
    p->lines = lk_text_count_lines(p->start, p->end);
    return LK_OK;
}

static lk_status parse_piece(const reading *r, piece *p, int64_t limit) {
    int64_t records = 0;
    for (const char *next = p->start; next < p->end; next = lk_next_line(next)) {
        const char *line = next = lk_skip_blanks(next);
        if (lk_ends_data(line))
            continue;
        if (records == limit) {
            p->failed = line;
            return LK_FAIL(LK_ERROR_FILE, "there are more entries than the %" PRId64 " declared",
                           r->table->most);
        }
        next = r->parse(r->context, line, r->table->fields, p->first + records);
        records += next != line;
        if (!next) {
            p->failed = line;
            return LK_ERROR_FILE;
        }
    }
    p->records = records;
    if (r->table->finish)
        r->table->finish(r->context, p->first, records);
    return LK_OK;
}

static lk_status take_turn(void *context, int64_t index, int) {
    reading *r = context;
    if (index)
        return parse_piece(r, &r->pieces[index - 1], INT64_MAX);
    const lk_status status = lk_text_read_ahead(r->text);
    r->unread = status != LK_OK;
    return status;
}

static lk_status join_pieces(reading *r) {
    lk_table *t = r->table;
    for (piece *p = r->pieces; p < r->pieces + r->count; p++) {
        if (t->most >= 0 && p->records > t->most - t->count)
            return parse_piece(r, p, t->most - t->count); /* to find the line */
        for (int i = 0; i < LK_TABLE_FIELDS && p->first != t->count; i++)
            if (t->sizes[i])
                memmove((char *)t->fields[i] + t->count * t->sizes[i],
                        (char *)t->fields[i] + p->first * t->sizes[i],
                        (size_t)(p->records * t->sizes[i]));
        t->count += p->records;
    }
    return LK_OK;
}

/* Moves the text's line past the block, or to the one that failed. */
static void pass_lines(const reading *r) {
    int64_t *line = &r->text->place.line;
    for (const piece *p = r->pieces; p < r->pieces + r->count; *line += p++->lines) {
        if (p->failed && !r->unread) {
            *line += lk_text_count_lines(p->start, p->failed);
            return;
        }
    }
    *line += r->text->lines_ahead;
}

static lk_status read_block(reading *r, const lk_device *device) {
    cut_pieces(r);
    LK_TRY(lk_device_share_work(device, r->count, count_piece, r));
    int64_t lines = 0;
    for (int i = 0; i < r->count; lines += r->pieces[i++].lines)
        r->pieces[i].first = r->table->count + lines;
    if (r->table->prepare)
        LK_TRY(r->table->prepare(r->context, lines, r->text->block.whole));
    LK_TRY(lk_table_reserve(r->table, r->text->stream, lines));
    lk_status status = lk_device_share_work(device, 1 + r->count, take_turn, r);
    if (status == LK_OK)
        status = join_pieces(r);
    pass_lines(r);
    return status;
}

lk_status lk_table_read(lk_table *table, lk_text *text, const lk_device *device,
                        lk_line_parser *parse, void *context) {
    reading r = {.table = table, .text = text, .parse = parse, .context = context};
    do {
        LK_TRY(read_block(&r, device));
        lk_text_turn(text);
    } while (text->block.whole);
    text->place.line--;
    if (table->count < table->most)
        return LK_FAIL(LK_ERROR_FILE,
                       "the file is cut short: it ends after %" PRId64 " of %" PRId64 " entries",
                       table->count, table->most);
    text->place.line = 0;
    return LK_OK;
}
