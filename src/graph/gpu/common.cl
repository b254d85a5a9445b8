/* What every graph program has: a caller's dense matrix, the order of tiles, and plain copies. */

#if LK_HAS_DOUBLES
typedef double real;
#else
typedef float real;
#endif
#define NO_EDGE lk_float_from_bits(0x7F800000)

#define MATRIX(name) LK_GLOBAL uchar *name, lk_long name##_offset, lk_long name##_stride
#define ROW_OF(name, row) (name + name##_offset + (row) * name##_stride)

typedef struct dense {
    LK_GLOBAL const uchar *first;
    lk_long stride;
    int type, rules;
} dense;

#define DENSE_ARGUMENTS MATRIX(matrix), lk_long type, lk_long rules
#define DENSE {matrix + matrix_offset, matrix_stride, (int)type, (int)rules}

LK_INLINE real read_element(LK_GLOBAL const uchar *row, int type, lk_long column) {
    return type == TYPE_F32   ? (real)((LK_GLOBAL const float *)row)[column]
           : type == TYPE_S32 ? (real)((LK_GLOBAL const int *)row)[column]
           : type == TYPE_U8  ? (real)row[column]
           : type == TYPE_U16 ? (real)((LK_GLOBAL const ushort *)row)[column]
           : type == TYPE_S16 ? (real)((LK_GLOBAL const short *)row)[column]
           : type == TYPE_S64 ? (real)((LK_GLOBAL const lk_long *)row)[column]
#if LK_HAS_DOUBLES
                              : ((LK_GLOBAL const double *)row)[column];
#else
                              : -NO_EDGE * 0;
#endif
}

/* As lk_graph_read_line() gives it. */
LK_INLINE real given_weight(dense m, lk_long row, lk_long column) {
    const real weight = read_element(m.first + row * m.stride, m.type, column);
    if (weight == 0 && m.rules != RULE_AS_IS && (row == column || (m.rules & RULE_ZEROS_ABSENT)))
        return NO_EDGE;
    if (m.rules & RULE_UNWEIGHTED)
        return fabs(weight) < NO_EDGE ? 1 : fabs(weight);
    return weight;
}

/* As lk_graph_read_edges() does. */
LK_INLINE real edge_weight(dense m, lk_long from, lk_long to) {
    const bool back = m.rules & RULE_REVERSED;
    const real weight = given_weight(m, back ? to : from, back ? from : to);
    if (!(m.rules & RULE_UNDIRECTED))
        return weight;
    return fmin(weight, given_weight(m, back ? from : to, back ? to : from));
}

typedef struct tile_place {
    lk_long row, column;
} tile_place;

/* The tile that this group updates. The grid leaves out the pivot's row and column. */
LK_INLINE tile_place place_of_group(int pivot, int stage) {
    const int x = lk_group_x() + (lk_group_x() >= pivot), y = lk_group_y();
    const tile_place rest = {y + (y >= pivot), x}, panel = {y ? x : pivot, y ? pivot : x};
    return stage == STAGE_REST ? rest : panel;
}

/* Each group takes `words`. */
LK_KERNEL graph_copy(LK_GLOBAL uint *to, LK_GLOBAL const uint *from, lk_long words) {
    const lk_long first = lk_group_x() * words;
    TEAM_FOR (word, words)
        to[first + word] = from[first + word];
}
