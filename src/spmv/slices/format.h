/* The sliced format, as the kernels on every device read it.
 *
 * A slice is 32 lanes by `width` slots, stored slot by slot so that lanes are adjacent. A lane is a
 * row, or all lanes share one long row. Slots come in steps of `run`. In a step, a lane that has
 * its bit in the step's mask holds the entries of `run` adjacent columns, from
 *
 *     base + offset (+ the slice's row, if its rows are in order)
 *
 * where the offset is the lane's own number, or is stored in 16 or 32 bits. Other lanes are
 * padding: their columns exist and may be read, but they must not be added.
 *
 * A row may be split into segments. Those are stored as rows are, and give partial sums.
 *
 * In `pattern`, a slice has its rows if they are listed, then its steps, then its offsets. Slices
 * that have equal steps and nothing else, or equal shared values, point to one copy. */

enum {
    SPMV_LANES = 32,
    SPMV_UNIT = 32, /* bytes in which places are counted: a GPU's sector */
    SPMV_LIST_BYTES = 2 * SPMV_LANES,
    SPMV_NO_ROW = 0xFFFF
};

enum {
    SPMV_ROWS_IN_ORDER, /* from `row` on */
    SPMV_ROWS_LISTED,   /* `row` plus 16 bits each, or SPMV_NO_ROW */
    SPMV_ROWS_ONE,      /* the lanes add up to `row` */
    SPMV_ROWS_STACKED,  /* only on a GPU: it stands for several in order, which are evenly spaced */
    SPMV_STACK = 4
};

enum {
    SPMV_VALUES_SHARED,     /* by all lanes: one a slot, or where offsets are stored, one in all */
    SPMV_VALUES_FEW,        /* a byte each, below SPMV_FEW, into the dictionary */
    SPMV_VALUES_DICTIONARY, /* any byte */
    SPMV_VALUES_FULL,
    SPMV_FEW = 16 /* as many as a CPU looks up in registers */
};

typedef struct __attribute__((aligned(8))) spmv_step {
    int base;
    uint mask;
} spmv_step;

typedef struct __attribute__((aligned(16))) spmv_slice {
    uint pattern, values; /* places in those arrays */
    int row;
    uint codes; /* the fields below */
} spmv_slice;

typedef struct __attribute__((aligned(8))) spmv_bundle {
    int first, end;
} spmv_bundle;

/* A row of segments. The numbers of their partial sums are links, from `first` up to the next such
 * row's. */
typedef struct spmv_split {
    int row, first;
} spmv_split;

/* The lowest bit of each field. */
enum {
    SPMV_WIDTH_AT = 0,
    SPMV_ROWS_AT = 8,
    SPMV_PARTIAL_AT = 10, /* 1 if the rows are segments */
    SPMV_OFFSETS_AT = 11, /* half of an offset's bytes */
    SPMV_RUN_AT = 13,
    SPMV_VALUES_AT = 15,
    SPMV_DISTANCE_AT = 17 /* units from the values on to their dictionary, or a stack's spacing */
};

#define spmv_field(slice, at, next) ((int)((slice).codes >> (at) & ((1U << ((next) - (at))) - 1)))
#define spmv_width(slice) spmv_field(slice, SPMV_WIDTH_AT, SPMV_ROWS_AT)
#define spmv_row_code(slice) spmv_field(slice, SPMV_ROWS_AT, SPMV_PARTIAL_AT)
#define spmv_is_partial(slice) spmv_field(slice, SPMV_PARTIAL_AT, SPMV_OFFSETS_AT)
#define spmv_offset_bytes(slice) (2 * spmv_field(slice, SPMV_OFFSETS_AT, SPMV_RUN_AT))
#define spmv_run(slice) spmv_field(slice, SPMV_RUN_AT, SPMV_VALUES_AT)
#define spmv_value_code(slice) spmv_field(slice, SPMV_VALUES_AT, SPMV_DISTANCE_AT)
#define spmv_dictionary(slice) ((slice).values + ((slice).codes >> SPMV_DISTANCE_AT))
#define spmv_stack_rows(slice) ((int)((slice).codes >> SPMV_DISTANCE_AT) * SPMV_LANES)

/* Whether a split row has too many segments for one work-item. */
#define spmv_is_heavy(split) ((split)[1].first - (split)[0].first > SPMV_LANES / 2)

/* The address of a place. */
LK_INLINE LK_GLOBAL const uchar *spmv_at(LK_GLOBAL const uchar *array, uint place) {
    return array + (lk_long)place * SPMV_UNIT;
}

LK_INLINE LK_GLOBAL const ushort *spmv_listed_rows(LK_GLOBAL const uchar *pattern, spmv_slice s) {
    return (LK_GLOBAL const ushort *)spmv_at(pattern, s.pattern);
}

LK_INLINE LK_GLOBAL const spmv_step *spmv_steps(LK_GLOBAL const uchar *pattern, spmv_slice s) {
    const uint list = spmv_row_code(s) == SPMV_ROWS_LISTED ? SPMV_LIST_BYTES / SPMV_UNIT : 0;
    return (LK_GLOBAL const spmv_step *)spmv_at(pattern, s.pattern + list);
}

/* The step that a slot is in, with no division at run time. */
LK_INLINE int spmv_step_of(int slot, int run) {
    return run == 3 ? (int)((uint)slot / 3) : slot >> (run - 1);
}

/* The room that steps take, which the offsets follow. */
LK_INLINE int spmv_step_bytes(int steps) {
    return (steps * (int)sizeof(spmv_step) + SPMV_UNIT - 1) & -SPMV_UNIT;
}

/* Bytes from one slot's values to the next's, for those of a lane: 0 if they are shared. */
#define spmv_slot_bytes(lane_bytes, offset_bytes, size) \
    ((lane_bytes) ? SPMV_LANES * (lane_bytes) : (offset_bytes) ? 0 : (size))

/* The column from which a slice's bases count. */
LK_INLINE int spmv_first_column(spmv_slice s) {
    return spmv_row_code(s) == SPMV_ROWS_IN_ORDER || spmv_row_code(s) == SPMV_ROWS_STACKED ? s.row
                                                                                           : 0;
}
