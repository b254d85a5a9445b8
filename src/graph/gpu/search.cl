/* A search from each source, with a group for each. In a round, the nodes whose lengths have
 * changed wake those that they lead to, and each of those takes the best of the edges that lead to
 * it. Only one work-item then writes a length, so any type will do. It ends at the lengths that
 * Dijkstra's search finds, to the bit. */

/* `scratch` has three words for each node and source. */
LK_KERNEL paths_search(LK_GLOBAL path_length *lengths, lk_long side, lk_long nodes,
                       LK_GLOBAL const int *sources, EDGES(out), EDGES(in), LK_GLOBAL uint *scratch,
                       LK_GLOBAL path_length *all_offers) {
    LK_SHARED volatile uint wakings, changes; /* so far, modulo 2^32 */
    const int source = sources[lk_group_x()];
    LK_GLOBAL path_length *row = lengths + lk_group_x() * side;
    LK_GLOBAL path_length *offers = all_offers + lk_group_x() * side;
    LK_GLOBAL uint *rounds = scratch + lk_group_x() * 3 * nodes; /* in which each was last woken */
    LK_GLOBAL uint *woken = rounds + nodes, *changed = woken + nodes;
    TEAM_FOR (node, nodes) {
        row[node] = node == source ? 0 : FAR;
        rounds[node] = GRAPH_NONE;
        if (node == source) {
            changed[0] = (uint)source;
            wakings = changes = 0;
        }
    }
    team_wait();
    uint old_wakings = 0, old_changes = 0;
    for (uint round = GRAPH_NONE - 1, count = 1; count; round--) {
        TEAM_FOR (i, count)
            for (lk_long at = out_starts[changed[i]]; at < out_starts[changed[i] + 1]; at++)
                if (team_lower(rounds + out_targets[at], round) > round)
                    woken[team_add(&wakings, 1) - old_wakings] = (uint)out_targets[at];
        team_wait();
        count = wakings - old_wakings;
        old_wakings += count;
        TEAM_FOR (i, count) {
            path_length best = FAR;
            for (lk_long at = in_starts[woken[i]]; at < in_starts[woken[i] + 1]; at++)
                best = shorter(best, (path_length)(row[in_targets[at]] + in_weights[at]));
            offers[i] = best;
        }
        team_wait();
        TEAM_FOR (i, count) {
            if (offers[i] < row[woken[i]]) {
                row[woken[i]] = offers[i];
                changed[team_add(&changes, 1) - old_changes] = woken[i];
            }
        }
        team_wait();
        count = changes - old_changes;
        old_changes += count;
    }
}
