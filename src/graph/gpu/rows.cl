/* Rows of lengths on their way in and out, with a group for each, and the definition's kernels. */

/* Row i of a result is row i of `lengths` or, if that is the whole matrix, its source's. */
#define ROWS                                                                             \
    LK_GLOBAL const path_length *lengths, lk_long side, lk_long nodes, lk_long is_whole, \
        LK_GLOBAL const int *sources
#define OWN_ROW (lengths + (is_whole ? sources[lk_group_x()] : lk_group_x()) * side)

LK_KERNEL paths_load(DENSE_ARGUMENTS, lk_long nodes, LK_GLOBAL path_length *lengths, lk_long side) {
    const dense m = DENSE;
    const lk_long row = lk_group_x();
    TEAM_FOR (column, side) {
        const real weight = row < nodes && column < nodes ? edge_weight(m, row, column) : NO_EDGE;
        lengths[row * side + column] = row == column        ? 0
                                       : weight < (real)FAR ? (path_length)fabs(weight)
                                                            : FAR;
    }
}

/* Type 0 leaves them as they are. */
LK_KERNEL paths_store(ROWS, MATRIX(to), lk_long type) {
    LK_GLOBAL const path_length *from = OWN_ROW;
    LK_GLOBAL uchar *row = ROW_OF(to, lk_group_x());
    TEAM_FOR (column, nodes) {
        const path_length length = from[column];
        if (type == TYPE_S32)
            ((LK_GLOBAL int *)row)[column] = length < FAR ? (int)length : 0x7FFFFFFF;
        else if (type == TYPE_F32)
            ((LK_GLOBAL float *)row)[column] = length < FAR ? (float)length : NO_EDGE;
#if LK_HAS_DOUBLES
        else if (type == TYPE_F64)
            ((LK_GLOBAL double *)row)[column] = length < FAR ? (double)length : NO_EDGE;
#endif
        else
            ((LK_GLOBAL path_length *)row)[column] = length;
    }
}

/* Counts the edges of each row that paths need, into `starts`; or lists them from there on. */
LK_KERNEL paths_list(LK_GLOBAL const path_length *given, LK_GLOBAL const path_length *lengths,
                     lk_long side, lk_long nodes, lk_long fill, LK_GLOBAL lk_long *starts,
                     LK_GLOBAL int *targets, LK_GLOBAL path_length *weights) {
    LK_SHARED volatile uint count;
    const lk_long row = lk_group_x();
    if (team_member() == 0)
        count = 0;
    lk_barrier();
    TEAM_FOR (to, nodes) {
        const path_length weight = given[row * side + to];
        if (!is_needed(row, to, weight, lengths[row * side + to]))
            continue;
        const uint place = team_add(&count, 1);
        if (fill) {
            targets[starts[row] + place] = (int)to;
            weights[starts[row] + place] = weight;
        }
    }
    lk_barrier();
    if (team_member() == 0 && !fill)
        starts[row + 1] = count;
}

#define EDGES                                                      \
    LK_GLOBAL const lk_long *starts, LK_GLOBAL const int *targets, \
        LK_GLOBAL const path_length *weights

LK_KERNEL_SIZED(TRACE_ITEMS, 1)
paths_trace(ROWS, EDGES, lk_long degree, lk_long exact, lk_long lanes, LK_GLOBAL uint *scratch,
            MATRIX(before)) {
    LK_SHARED volatile uint counters[2];
    lk_bound_registers(1);
    LK_GLOBAL uint *own = scratch + lk_group_x() * 2 * nodes;
    const tracer t = {{starts, targets, weights},
                      (int)nodes,
                      (int)degree,
                      exact != 0,
                      (int)lanes,
                      OWN_ROW,
                      own,
                      (LK_GLOBAL uint *)ROW_OF(before, lk_group_x()),
                      own + nodes,
                      counters};
    trace_row(&t, sources[lk_group_x()]);
}

LK_KERNEL paths_basic(LK_GLOBAL path_length *lengths, lk_long side, lk_long nodes, lk_long k) {
    const lk_long column = (lk_long)lk_group_y() * team_size() + team_member();
    if (column < nodes)
        relax_pair(lengths, side, lk_group_x(), column, k);
}
