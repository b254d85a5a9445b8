/* One source's predecessors, from its finished distances.
 *
 * An edge is tight if it makes up the difference between its ends' distances. A breadth-first
 * search along tight edges gives each node a predecessor that was found before it, so every path
 * ends, whatever cycles of no weight there are. Rounded distances get a slack, which grows if the
 * search misses a node. */
#ifndef LK_GRAPH_DEFINITION_TRACE_H
#define LK_GRAPH_DEFINITION_TRACE_H

typedef struct tracer {
    edge_lists edges;
    int nodes;
    int degree; /* edges a node, on average */
    bool exact; /* whether an edge of a shortest path is expected to be tight with no slack */
    int lanes;  /* members that share a node's edges */
    LK_GLOBAL const path_length *distances;
    LK_GLOBAL GRAPH_SHARED uint *levels, *before;
    LK_GLOBAL uint *queue;
    LK_LOCAL GRAPH_SHARED uint *counters; /* of the nodes that were found, and that can be */
} tracer;

LK_INLINE bool is_tight(path_length way, path_length distance, float slack) {
#ifdef FIRST_SLACK
    return way <= distance + distance * slack && distance < FAR;
#else
    (void)slack;
    return way == distance && distance < FAR;
#endif
}

LK_INLINE void trace_node(const tracer *t, uint node, uint level, float slack) {
    const path_length here = t->distances[node];
    const lk_long end = t->edges.starts[node + 1];
    for (lk_long at = t->edges.starts[node] + team_member() % t->lanes; at < end; at += t->lanes) {
        const int next = t->edges.targets[at];
        if (!is_tight((path_length)(here + t->edges.weights[at]), t->distances[next], slack))
            continue;
        const uint seen = team_read(t->levels + next);
        if (seen <= level)
            continue;
        if (seen == GRAPH_NONE && team_lower(t->levels + next, level + 1) == GRAPH_NONE)
            t->queue[team_add(t->counters, 1)] = (uint)next;
        team_lower(t->before + next, node);
    }
}

/* Returns how many nodes the source reaches, itself included. */
LK_INLINE uint trace_reset(const tracer *t, int source) {
    uint reached = 0;
    team_wait();
    TEAM_FOR (counter, 2)
        t->counters[counter] = counter == 0;
    TEAM_FOR (node, t->nodes) {
        t->levels[node] = node == source ? 0 : GRAPH_NONE;
        t->before[node] = GRAPH_NONE;
        if (node == source)
            t->queue[0] = (uint)source;
        reached += t->distances[node] < FAR;
    }
    team_wait();
    team_add(t->counters + 1, reached);
    team_wait();
    return t->counters[1];
}

enum {
    /* A level with this many edges a node, and this many for each node of the graph, is taken in
     * the nodes' order, a few at a time. The lowest predecessors are then final, and the search can
     * stop within the level. */
    TRACE_HIGH_DEGREE = 32,
    TRACE_WIDE_LEVEL = 8
};

LK_INLINE bool trace_finds_all(const tracer *t, int source, float slack) {
    const uint wanted = trace_reset(t, source);
    const int crews = team_size() / t->lanes;
    lk_long head = 0, tail = 1, done = 0;
    uint level = 0, found = 1;
    while (head < tail && found < wanted) {
        const lk_long width = tail - head;
        const bool in_order = t->degree >= TRACE_HIGH_DEGREE &&
                              width * t->degree >= (lk_long)TRACE_WIDE_LEVEL * t->nodes;
        const lk_long size = in_order ? t->nodes : width;
        const lk_long end = in_order ? min(done + 4 * crews * (size / width), size) : size;
        for (lk_long at = done + team_member() / t->lanes; at < end; at += crews)
            if (!in_order || team_read(t->levels + at) == level)
                trace_node(t, in_order ? (uint)at : t->queue[head + at], level, slack);
        team_wait();
        found = t->counters[0];
        team_wait();
        done = end < size ? end : 0;
        head = done ? head : tail;
        tail = done ? tail : found;
        level += !done;
    }
    return found == wanted;
}

LK_INLINE void trace_row(const tracer *t, int source) {
#ifdef FIRST_SLACK
    float slack = t->exact ? 0 : FIRST_SLACK;
    while (!trace_finds_all(t, source, slack) && slack < 1)
        slack = max(4 * slack, FIRST_SLACK);
#else
    trace_finds_all(t, source, 0);
#endif
}

#endif
