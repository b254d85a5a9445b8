/* In a round, one thread writes the pieces of the last while the others print more. */
#include "printing.h"

#include "core/base.h"
#include "image.h"
#include "output.h"

#include <stdlib.h>

enum {
    PIECE_LINES = 1024, /* a thread's share, which stays in its cache */
    ROUND_PIECES = 32,
    RING_PIECES = 2 * ROUND_PIECES
};

typedef struct piece {
    size_t bytes;
    char text[PIECE_LINES * LK_LINE_BYTES];
} piece;

typedef struct printing {
    FILE *file;
    int64_t lines;
    lk_line_printer *print;
    const void *context;
    piece *pieces;      /* a ring, with room for two rounds */
    int64_t done, next; /* the pieces that are written, and those that are printed */
} printing;

static void print_piece(const printing *p, int64_t index) {
    const int64_t start = index * PIECE_LINES, end = lk_min(start + PIECE_LINES, p->lines);
    piece *out = &p->pieces[index % RING_PIECES];
    out->bytes = (size_t)(p->print(p->context, start, end, out->text) - out->text);
}

static lk_status take_turn(void *context, int64_t index, int worker) {
    (void)worker;
    const printing *p = context;
    if (index)
        print_piece(p, p->next + index - 1);
    for (int64_t i = p->done; !index && i < p->next; i++) {
        const piece *ready = &p->pieces[i % RING_PIECES];
        LK_TRY(lk_output_put(p->file, ready->text, ready->bytes));
    }
    return LK_OK;
}

lk_status lk_print_lines(const lk_device *device, FILE *file, int64_t lines, lk_line_printer *print,
                         const void *context) {
    const int64_t count = lk_divide_up(lines, PIECE_LINES);
    printing p = {file, lines, print, context,
                  .pieces =
                      lk_buffer_allocate(lk_clamp(count, 1, RING_PIECES) * (int64_t)sizeof(piece))};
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
