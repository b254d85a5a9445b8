/* Knowing a graph's file by its contents, and describing what was read from it. */
#include "file.h"

#include "../market.h"
#include "../npy.h"
#include "core/base.h"

#include <stdarg.h>
#include <stdlib.h>

enum {
    NODE_BYTES = 32 /* about the least that a plan and a row of its result take */
};

lk_status lk_graph_check_size(int64_t nodes, double bytes) {
    bytes += (double)nodes * NODE_BYTES;
    if (bytes < 0x1p56 && lk_graph_check_room(1 + (int64_t)(bytes / 1024), 1024, 8) == LK_OK)
        return LK_OK;
    return LK_FAIL(LK_ERROR_MEMORY, "the graph takes %.1f GB or more, and memory has no such room",
                   bytes / 1e9);
}

void lk_graph_warn(lk_graph_file *file, const char *format, ...) {
    char *end = strchr(file->warnings, '\0');
    const size_t room = (size_t)(file->warnings + sizeof file->warnings - end);
    if (room < 2)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(end, room - 1, format, arguments);
    va_end(arguments);
    *strchr(end, '\0') = '\n';
}

static lk_status read_contents(lk_graph_reading *r, const char *path) {
    lk_graph_format *format = &r->file->contents.format;
    if (!r->text.stream->head_bytes)
        return LK_FAIL(LK_ERROR_FILE, "the file is empty");
    *format = LK_GRAPH_NPY;
    if (memcmp(r->text.stream->head, LK_NPY_SIGNATURE, LK_NPY_MAGIC_BYTES) == 0)
        return lk_graph_read_npy(r);
    bool is_market;
    lk_tens_prepare();
    LK_TRY(lk_market_find_banner(&r->text, &is_market));
    *format = LK_GRAPH_MARKET;
    if (is_market)
        return lk_graph_read_market(r);
    LK_TRY(lk_text_look_ahead(&r->text));
    *format = LK_GRAPH_DIMACS;
    if (lk_is_dimacs(&r->text))
        return lk_graph_read_dimacs(r);
    /* Their size line would pass for an edge. */
    if (lk_has_extension(path, "gr|" LK_MARKET_EXTENSIONS))
        return LK_FAIL(LK_ERROR_FILE, "it has no %s; if it is an edge list, name it .txt",
                       lk_has_extension(path, "gr") ? "problem line, as in \"p sp NODES ARCS\""
                                                    : "%%MatrixMarket banner");
    *format = LK_GRAPH_EDGE_LIST;
    return lk_graph_read_edge_list(r);
}

/* The two types share their memory, so values pass through memcpy(). */
static lk_status make_whole(lk_array *weights, int64_t count) {
    for (char *at = weights->data; count--; at += sizeof(double)) {
        double weight;
        memcpy(&weight, at, sizeof weight);
        if (weight >= 0x1p63 || weight < -0x1p63)
            return LK_FAIL(LK_ERROR_FILE, "the weight %.0f does not fit a signed 64-bit integer",
                           weight);
        memcpy(at, &(int64_t){(int64_t)weight}, sizeof(int64_t));
    }
    weights->type = LK_S64;
    return LK_OK;
}

static const char *name_node(void *file, int64_t node) {
    return lk_graph_file_name(file, node);
}

static lk_status describe(const lk_graph_reading *r) {
    lk_graph_file *f = r->file;
    lk_graph_contents *c = &f->contents;
    const lk_table *t = &f->edges;
    c->nodes = f->names.nodes;
    c->weights = *f->weights && !r->options.unweighted ? f->weights : NULL;
    c->warnings = f->warnings;
    c->graph.name = name_node;
    c->graph.name_context = f;
    const bool dense = c->graph.matrix.rank;
    if (!dense)
        c->graph.edges =
            (lk_sparse){LK_SPARSE_COO, c->nodes, c->nodes,
                        .row_indices = lk_array_vector(t->fields[LK_FROM], LK_S32, t->count),
                        .column_indices = lk_array_vector(t->fields[LK_TO], LK_S32, t->count)};
    if (!dense && c->weights)
        c->graph.edges.values = lk_array_vector(t->fields[LK_WEIGHT], LK_F64, t->count);
    if (c->format != LK_GRAPH_EDGE_LIST) {
        if (r->options.header || r->options.separator || r->options.columns)
            lk_graph_warn(f,
                          "it is no edge list, so it has no header, separator or columns to set");
        if (r->text.unended && t->count)
            lk_graph_warn(f, LK_UNENDED_WARNING);
    }
    lk_array *weights = dense ? &c->graph.matrix : &c->graph.edges.values;
    return weights->type == LK_F64 && !f->fractional
               ? make_whole(weights, dense ? c->nodes * c->nodes : t->count)
               : LK_OK;
}

lk_status lk_graph_file_read(const char *path, const lk_device *device,
                             const lk_graph_file_options *options, const lk_run *run,
                             lk_graph_file **file) {
    if (!file)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the file to read into is missing");
    *file = aligned_alloc(alignof(lk_graph_file), sizeof **file);
    if (!*file)
        return LK_FAIL(LK_ERROR_MEMORY, "out of memory for a graph");
    lk_graph_reading r = {memset(*file, 0, sizeof **file), device,
                          .options = options ? *options : (lk_graph_file_options){0}};
    lk_status status = lk_text_open(path, LK_MARKET_EXTENSIONS "|gr", &r.text);
    r.text.run = run;
    if (status == LK_OK)
        status = read_contents(&r, path);
    if (status == LK_OK)
        status = describe(&r);
    if (status != LK_OK) {
        lk_graph_file_close(*file);
        *file = NULL;
    }
    return lk_text_close(&r.text, status);
}

void lk_graph_file_close(lk_graph_file *file) {
    if (!file)
        return;
    lk_table_free(&file->edges);
    lk_nodes_free(&file->names);
    free(file);
}

const lk_graph_contents *lk_graph_file_contents(const lk_graph_file *file) {
    return &file->contents;
}

const char *lk_graph_file_name(lk_graph_file *file, int64_t node) {
    return node < 0 || node >= file->names.nodes ? NULL
                                                 : lk_nodes_text(&file->names, node, file->name);
}

int64_t lk_graph_file_find(const lk_graph_file *file, const char *name) {
    return name ? lk_nodes_find(&file->names, name) : -1;
}
