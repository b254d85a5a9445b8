/* Reading an edge list. Names wait until a thread has parsed a run of rows, and are then looked up
 * together. */
#include "layout.h"

#include "../image.h"
#include "core/base.h"

#include <stdlib.h>

static lk_status prepare(void *context, int64_t lines, int64_t bytes) {
    lk_edge_parser *p = context;
    lk_text *text = &p->reading->text;
    const char *zero = memchr(text->next, 0, (size_t)(text->block.bytes + bytes - text->next));
    if (zero) {
        text->place.line += lk_text_count_lines(text->next, zero);
        return LK_FAIL(LK_ERROR_FILE, "it has a zero byte, which no text has");
    }
    const lk_table *t = &p->file->edges;
    if (t->count && t->count + lines > t->capacity) /* it is about to be copied, and to grow */
        LK_TRY(lk_graph_check_size(p->file->names.count, lk_table_bytes(t, 2 * t->count)));
    if (lines > p->lines) {
        free(p->waiting);
        p->lines = lines + lines / 2;
        p->waiting = calloc(2 * (size_t)p->lines, sizeof *p->waiting);
        if (!p->waiting)
            return LK_FAIL(LK_ERROR_MEMORY, "out of memory for the names of its nodes");
    }
    return lk_nodes_reserve(&p->file->names, 2 * lines, bytes);
}

static lk_new_name *waiting_at(const lk_edge_parser *p, int side, int64_t at) {
    return p->waiting + side * p->lines + (at - p->file->edges.count);
}

static void finish(void *context, int64_t first, int64_t count) {
    const lk_edge_parser *p = context;
    for (int side = LK_FROM; side <= LK_TO && p->any_waiting; side++) {
        lk_new_name *added = waiting_at(p, side, first);
        lk_nodes_add(&p->file->names, added, count, (int32_t *)p->file->edges.fields[side] + first);
        memset(added, 0, (size_t)count * sizeof *added);
    }
}

bool lk_edge_take_name(lk_edge_parser *p, const lk_cell *cell, int side, int64_t at) {
    lk_nodes *names = &p->file->names;
    int32_t *key = (int32_t *)p->file->edges.fields[side] + at;
    if (lk_plain_read(cell->start, key) == cell->start + cell->length)
        return true;
    if (!cell->quoted ||
        (*cell->start != '\'' && !memchr(cell->start, '"', (size_t)cell->length))) {
        *waiting_at(p, side, at) = lk_nodes_hash(names, cell->start, cell->length);
        if (!atomic_load_explicit(&p->any_waiting, memory_order_relaxed))
            p->any_waiting = true;
        return true;
    }
    char *text = lk_buffer_allocate(cell->length + 8);
    if (!text)
        return false;
    const lk_new_name name = lk_nodes_hash(names, text, lk_cell_unquote(cell, text));
    lk_nodes_add(names, &name, 1, key);
    free(text);
    return true;
}

static bool first_names_recur(const lk_table *t) {
    const int32_t *from = t->fields[LK_FROM], *to = t->fields[LK_TO];
    for (int64_t i = 1; i < t->count; i++)
        if (from[i] == *from || from[i] == *to || to[i] == *from || to[i] == *to)
            return true;
    return !t->count;
}

static void warn_of_doubts(const lk_edge_parser *p) {
    lk_graph_file *f = p->file;
    const lk_edge_layout *l = &p->layout;
    const char *from = l->titles[LK_FROM].text, *to = l->titles[LK_TO].text;
    if (p->too_wide)
        lk_graph_warn(f, "some rows have more cells than the first; each row is read as one edge");
    if (p->reading->options.header)
        return;
    if (!l->has_header && !first_names_recur(&f->edges))
        lk_graph_warn(f,
                      "the first row is read as an edge, though neither \"%s\" nor \"%s\" recurs; "
                      "give --header or --no-header",
                      from, to);
    if (l->has_header && (lk_nodes_find(&f->names, from) >= 0 || lk_nodes_find(&f->names, to) >= 0))
        lk_graph_warn(f,
                      "the first row is read as a header, though \"%s\" or \"%s\" is also a node; "
                      "give --header or --no-header",
                      from, to);
}

lk_status lk_graph_read_edge_list(lk_graph_reading *r) {
    lk_graph_file *f = r->file;
    lk_edge_parser p = {.reading = r, .file = f};
    LK_TRY(lk_edge_layout_find(r, &p.layout));
    const int *at = p.layout.columns;
    p.needed = 1 + (int)lk_max(lk_max(at[LK_FROM], at[LK_TO]), at[LK_WEIGHT]);
    lk_table *t = &f->edges;
    *t = (lk_table){.sizes = {4, 4, at[LK_WEIGHT] < 0 ? 0 : 8},
                    .most = -1,
                    .prepare = prepare,
                    .finish = finish};
    const lk_status status = lk_table_read(t, &r->text, r->device, lk_edge_parse_row, &p);
    free(p.waiting);
    LK_TRY(status);
    LK_TRY(lk_nodes_number(&f->names, r->device, t->fields[LK_FROM], t->fields[LK_TO], t->count));
    warn_of_doubts(&p);
    return LK_OK;
}
