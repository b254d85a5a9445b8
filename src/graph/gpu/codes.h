/* What the host and the graph kernels both need to know. */
#ifndef LK_GRAPH_GPU_CODES_H
#define LK_GRAPH_GPU_CODES_H

/* How a dense matrix is read. */
enum {
    RULE_ZEROS_ABSENT = 1,
    RULE_UNWEIGHTED = 2,
    RULE_REVERSED = 4,
    RULE_UNDIRECTED = 8,
    RULE_AS_IS = 16 /* even on the diagonal */
};

enum {
    ROW_ITEMS = 256 /* at most, in a group that takes a row */
};

/* Of one row of a matrix. A doubt is a number that the host must look at. */
typedef struct row_survey {
    lk_ulong highest; /* rounded up */
    uint present, zeros, fractions, doubts;
} row_survey;

/* Which tiles a launch updates, after the pivot's own. */
enum {
    STAGE_PANELS, /* those in its row and its column */
    STAGE_REST
};

#endif
