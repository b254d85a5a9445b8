/* Arrays that grow side by side, and filling them from text, a record a line, on many threads. */
#ifndef LK_IO_TABLE_H
#define LK_IO_TABLE_H

#include "lockstep/device.h"
#include "text.h"

enum {
    LK_TABLE_FIELDS = 3
};

typedef struct lk_table {
    int64_t sizes[LK_TABLE_FIELDS]; /* of a record in each array; 0 if there is no such array */
    int64_t most;                   /* records that a header promises; -1 if there is none */
    bool doubled;                   /* the arrays have room for as many records again */
    /* If not null, it gets the parser's context and the size of each block before that is parsed.
     */
    lk_status (*prepare)(void *context, int64_t lines, int64_t bytes);
    /* Likewise, a thread's run of records when it has parsed them, before they may be moved. */
    void (*finish)(void *context, int64_t first, int64_t count);
    void *fields[LK_TABLE_FIELDS];
    int64_t count, capacity;
} lk_table;

/* Makes room for `more` records. It trusts `most` only as far as the size of the file does. */
lk_status lk_table_reserve(lk_table *table, const lk_stream *stream, int64_t more);
void lk_table_free(lk_table *table);
double lk_table_bytes(const lk_table *table, int64_t records);

/* Stores the data that starts at `line` as record `at`. Returns a later place in that line;
 * `line` itself if it holds no record; or null with the message set. Threads call it at once. */
typedef const char *lk_line_parser(void *context, const char *line, void *const *fields,
                                   int64_t at);

/* Adds the rest of the text, but for empty lines and comments. There must be `most` records, if
 * that is known. */
lk_status lk_table_read(lk_table *table, lk_text *text, const lk_device *device,
                        lk_line_parser *parse, void *context);

#endif
