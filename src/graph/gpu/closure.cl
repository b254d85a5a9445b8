/* A closure's way in and out, with a group for each row, and the kernels of its definitions. */

LK_KERNEL closure_pack(DENSE_ARGUMENTS, lk_long nodes, LK_GLOBAL uint *edges, lk_long words) {
    const dense m = DENSE;
    const lk_long row = lk_group_x();
    TEAM_FOR (word, words) {
        uint bits = 0;
        for (int bit = 0; row < nodes && bit < 32 && 32 * word + bit < nodes; bit++)
            bits |= (uint)(edge_weight(m, row, 32 * word + bit) < NO_EDGE) << bit;
        edges[row * words + word] = bits;
    }
}

/* A byte holds `span` nodes: 1 or 8. The source's own bit is cleared, set or left as it is. */
LK_KERNEL closure_unpack(LK_GLOBAL const uint *reach, lk_long words, LK_GLOBAL const int *sources,
                         lk_long never, lk_long always, lk_long span, lk_long bytes, MATRIX(to)) {
    const lk_long source = sources[lk_group_x()];
    TEAM_FOR (byte, bytes) {
        const lk_long node = byte * span;
        const uint own = node >> 5 == source >> 5 ? 1U << (source & 31) : 0;
        const uint word =
            (reach[source * words + (node >> 5)] | (always ? own : 0)) & ~(never ? own : 0);
        ROW_OF(to, lk_group_x())[byte] = (uchar)(word >> (node & 31) & ((1U << span) - 1));
    }
}

LK_KERNEL closure_trace(LK_GLOBAL const uint *edges, LK_GLOBAL const uint *reach, lk_long words,
                        lk_long nodes, LK_GLOBAL const int *sources, LK_GLOBAL uint *scratch,
                        MATRIX(before)) {
    const lk_long row = lk_group_x();
    trace_bits(edges, reach, (int)words, (int)nodes, sources[row],
               scratch + row * BIT_TRACE_ROWS * words, (LK_GLOBAL uint *)ROW_OF(before, row));
}

LK_KERNEL closure_basic(LK_GLOBAL uint *reach, lk_long words, lk_long nodes, lk_long k) {
    if (lk_global_x() < nodes)
        close_row(reach, (int)words, lk_global_x(), k);
}

/* Each group is one work-item, since no two strips take the same course. */
LK_KERNEL closure_count(LK_GLOBAL const lk_long *starts, LK_GLOBAL const int *links,
                        lk_long components, LK_GLOBAL const int *seeds, lk_long nodes,
                        LK_GLOBAL uchar *scratch, lk_long bytes_each, lk_long workers,
                        LK_GLOBAL uint *counts) {
    spread s = spread_in(scratch + lk_group_x() * bytes_each, starts, links, components);
    for (lk_long word = 0; word < agenda_words(components); word++)
        s.waiting.bits[word] = 0;
    for (lk_long at = (lk_long)lk_group_x() * STRIP_SEEDS; at < nodes; at += workers * STRIP_SEEDS)
        spread_count(&s, seeds + at, (int)min(nodes - at, (lk_long)STRIP_SEEDS), counts);
}
