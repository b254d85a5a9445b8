/* The names of all nodes as a text format has them, ready to be copied into lines. */
#ifndef LK_IO_GRAPH_LABELS_H
#define LK_IO_GRAPH_LABELS_H

#include "file.h"

enum {
    LK_LABEL_STEP = 16 /* a copy of this size is one instruction */
};

typedef struct lk_labels {
    char *text;
    int64_t *starts; /* of each, and the end of the last */
    int64_t shortest, longest;
} lk_labels;

/* Any format but those of an edge list leaves names as they are. Free them even if this fails. */
lk_status lk_labels_make(const lk_nodes *names, lk_result_format format, lk_labels *labels);
void lk_labels_free(lk_labels *labels);

/* With `end` after it. It may write LK_LABEL_STEP bytes past that. */
static inline char *lk_label_put(const lk_labels *labels, int64_t node, char *text, char end) {
    const char *label = labels->text + labels->starts[node];
    const int64_t length = labels->starts[node + 1] - labels->starts[node];
    if (length <= LK_LABEL_STEP)
        memcpy(text, label, LK_LABEL_STEP);
    else
        memcpy(text, label, (size_t)length);
    text[length] = end;
    return text + length + 1;
}

/* A band of rows to be written as an edge list. */
typedef struct lk_pair_band {
    const lk_labels *labels;
    lk_result_layout layout;
    int64_t first;
    const lk_sparse *pairs;
} lk_pair_band;

lk_status lk_pairs_put_header(FILE *stream, const lk_result_layout *layout);
lk_status lk_pairs_put(FILE *stream, const lk_device *device, const lk_pair_band *band);

#endif
