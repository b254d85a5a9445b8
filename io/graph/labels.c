/* Quoting names so that they read back the same, and writing the list of them. */
#include "labels.h"

#include "../image.h"
#include "../output.h"
#include "../printing.h"
#include "cells.h"
#include "core/base.h"

#include <stdlib.h>

static char *put_label(char *text, const char *name, lk_result_format format) {
    if (format < LK_RESULT_CSV || format > LK_RESULT_TXT)
        return stpcpy(text, name);
    const bool formula =
        (*name == '\'' || format != LK_RESULT_TXT) && lk_is_formula(name, strchr(name, '\0'));
    if (!formula && !strchr("#%{[<*", *name) && !strpbrk(name, "\",;| \t"))
        return stpcpy(text, name);
    text = stpcpy(text, formula ? "\"'" : "\"");
    for (; *name; *text++ = *name++)
        if (*name == '"')
            *text++ = '"';
    return stpcpy(text, "\"");
}

lk_status lk_labels_make(const lk_nodes *names, lk_result_format format, lk_labels *labels) {
    /* A number has up to 10 digits, and any other name at most doubles. */
    const int64_t bytes = 10 * names->nodes + 16 * names->used + LK_NUMBER_BYTES;
    *labels = (lk_labels){lk_buffer_allocate(bytes), lk_buffer_allocate(8 * (names->nodes + 1)),
                          .shortest = names->nodes ? INT32_MAX : 0};
    if (!labels->text || !labels->starts)
        return LK_ERROR_MEMORY;
    char *end = labels->text;
    labels->starts[0] = 0;
    for (int64_t node = 0; node < names->nodes; node++) {
        const char *start = end, *name = lk_nodes_text(names, node, end);
        end = name == start ? end + strlen(name) : put_label(end, name, format);
        labels->starts[node + 1] = end - labels->text;
        labels->shortest = lk_min(labels->shortest, end - start);
        labels->longest = lk_max(labels->longest, end - start);
    }
    return LK_OK;
}

void lk_labels_free(lk_labels *labels) {
    free(labels->text);
    free(labels->starts);
}

typedef struct listing {
    const lk_device *device;
    lk_labels labels;
    int64_t nodes;
} listing;

static char *print_names(const void *labels, int64_t start, int64_t end, char *text) {
    for (int64_t node = start; node < end; node++)
        text = lk_label_put(labels, node, text, '\n');
    return text;
}

static lk_status encode(FILE *stream, const void *contents) {
    const listing *l = contents;
    return lk_print_long_lines(l->device, stream, l->nodes, l->labels.longest + LK_LABEL_STEP,
                               print_names, &l->labels);
}

lk_status lk_graph_file_write_names(const lk_graph_file *file, const char *path,
                                    const lk_device *device) {
    if (!file || !path)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the graph or the path of its names is missing");
    listing l = {.device = device, .nodes = file->names.nodes};
    lk_status status = lk_labels_make(
        &file->names, lk_has_extension(path, "csv|tsv") ? LK_RESULT_CSV : LK_RESULT_BY_NAME,
        &l.labels);
    if (status == LK_OK)
        status = lk_output_write(path, encode, &l);
    lk_labels_free(&l.labels);
    return status;
}
