/* In a round, one thread writes the pieces of the last while the others print more. */
#include "printing.h"

#include "core/base.h"
#include "image.h"
#include "output.h"

#include <stdlib.h>

enum {
    PIECE_LINES = 1024,         /* a thread's share, which stays in its cache */
    MOST_PIECE_BYTES = 1 << 20, /* unless one line is longer */
    ROUND_PIECES = 32,
    RING_PIECES = 2 * ROUND_PIECES
};

typedef struct printing {
    FILE *file;
    int64_t lines;
    lk_line_printer *print;
    const void *context;
    int64_t piece_lines, piece_bytes;
    char *pieces; /* a ring, with room for two rounds */
    size_t used[RING_PIECES];
    int64_t done, next; /* the pieces that are written, and those that are printed */
} printing;

static void print_piece(printing *p, int64_t index) {
    const int64_t start = index * p->piece_lines, end = lk_min(start + p->piece_lines, p->lines);
    char *text = p->pieces + index % RING_PIECES * p->piece_bytes;
    p->used[index % RING_PIECES] = (size_t)(p->print(p->context, start, end, text) - text);
}

static lk_status take_turn(void *context, int64_t index, int) {
    printing *p = context;
    if (index)
        print_piece(p, p->next + index - 1);
    for (int64_t i = p->done; !index && i < p->next; i++) {
        const int64_t at = i % RING_PIECES;
        LK_TRY(lk_output_put(p->file, p->pieces + at * p->piece_bytes, p->used[at]));
    }
    return LK_OK;
}

lk_status lk_print_lines(const lk_device *device, FILE *file, int64_t lines, lk_line_printer *print,
                         const void *context) {
    return lk_print_long_lines(device, file, lines, LK_LINE_BYTES, print, context);
}

lk_status lk_print_long_lines(const lk_device *device, FILE *file, int64_t lines,
                              int64_t line_bytes, lk_line_printer *print, const void *context) {
    const int64_t step = lk_clamp(MOST_PIECE_BYTES / line_bytes, 1, PIECE_LINES);
    const int64_t count = lk_divide_up(lines, step);
    printing p = {file, lines, print, context, step, .piece_bytes = step * line_bytes};
    p.pieces = lk_buffer_allocate(lk_clamp(count, 1, RING_PIECES) * p.piece_bytes);
    lk_status status = p.pieces ? LK_OK : LK_ERROR_MEMORY;
    while (status == LK_OK && p.done < count) {
        const int64_t more = lk_min(count - p.next, ROUND_PIECES);
        status = lk_device_share_work(device, 1 + more, take_turn, &p);
        p.done = p.next;
        p.next += more;
    }
    free(p.pieces);
    return status;
}
