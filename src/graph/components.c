/* Tarjan's search for components, with a stack of its own so that depth does not matter. */
#include "graph/components.h"

#include "graph/room.h"

#include <stdlib.h>

typedef struct frame {
    int64_t edge; /* the next to look at */
    int32_t node;
    uint32_t height; /* of the open nodes, when this one had joined them */
} frame;

/* A node's mark is 0 until it is met. While it is open, the mark is the lowest height that it
 * reaches. After that it is the inverse of its component, which is above every height. */
typedef struct tarjan {
    lk_components *found;
    uint32_t *marks;
    int32_t *open;
    uint32_t height;
    frame *frames;
} tarjan;

static frame meet(tarjan *t, const lk_lists *edges, int32_t node) {
    t->open[t->height++] = node;
    t->marks[node] = t->height;
    return (frame){edges->starts[node], node, t->height};
}

static void close_component(tarjan *t, uint32_t height) {
    lk_components *c = t->found;
    int32_t end = c->starts[c->count];
    for (uint32_t at = height - 1; at < t->height; at++) {
        t->marks[t->open[at]] = ~(uint32_t)c->count;
        c->members[end++] = t->open[at];
    }
    c->starts[++c->count] = end;
    t->height = height - 1;
}

static void search_from(tarjan *t, const lk_lists *edges, int32_t root) {
    frame now = meet(t, edges, root);
    for (int64_t depth = 0;;) {
        const int64_t end = edges->starts[now.node + 1];
        uint32_t lowest = t->marks[now.node];
        for (uint32_t mark; now.edge < end && (mark = t->marks[edges->targets[now.edge]]);
             now.edge++)
            lowest = mark < lowest ? mark : lowest;
        t->marks[now.node] = lowest;
        if (now.edge < end) {
            t->frames[depth++] = now;
            now = meet(t, edges, edges->targets[now.edge]);
            continue;
        }
        if (lowest == now.height)
            close_component(t, now.height);
        if (depth == 0)
            return;
        now = t->frames[--depth];
    }
}

lk_status lk_components_find(const lk_lists *edges, lk_components *c) {
    const int64_t nodes = edges->nodes;
    lk_scratch stacks = {0};
    lk_status status = lk_scratch_reserve(&stacks, 1, nodes * (int64_t)(sizeof(frame) + 4));
    if (status == LK_OK)
        status = lk_graph_allocate(&c->of, 3 * nodes + 1, sizeof *c->of);
    if (status == LK_OK) {
        frame *frames = lk_scratch_of(&stacks, 0);
        tarjan t = {c, (uint32_t *)c->of, (int32_t *)(frames + nodes), 0, frames};
        *c = (lk_components){0, c->of, c->of + nodes, c->of + 2 * nodes};
        memset(t.marks, 0, (size_t)nodes * sizeof *t.marks);
        c->starts[0] = 0;
        for (int32_t node = 0; node < nodes; node++)
            if (!t.marks[node])
                search_from(&t, edges, node);
        for (int64_t node = 0; node < nodes; node++)
            t.marks[node] = ~t.marks[node];
    }
    lk_scratch_release(&stacks);
    return status;
}

void lk_components_destroy(lk_components *components) {
    free(components->of);
    *components = (lk_components){0};
}

/* `latest` is the component that last linked to each. No branch depends on an edge. */
static void list_links(const lk_components *c, const lk_lists *edges, int32_t *latest,
                       lk_lists *links, uint8_t *cyclic) {
    const int32_t last = (int32_t)c->count - 1, *of = c->of, *ends = edges->targets;
    int32_t *targets = links->targets;
    int64_t count = 0;
    for (int32_t from = last; from >= 0; from--)
        latest[from] = from;
    for (int32_t from = last; from >= 0; from--) {
        const bool alone = c->starts[from + 1] - c->starts[from] == 1;
        links->starts[last - from] = count;
        latest[from] = from;
        for (int32_t member = c->starts[from]; member < c->starts[from + 1]; member++) {
            const int32_t node = c->members[member];
            bool looped = !alone;
            /* The first component leads to no other. */
            const int64_t end = from || alone ? edges->starts[node + 1] : 0;
            for (int64_t at = edges->starts[node]; at < end; at++) {
                const int32_t to = of[ends[at]];
                looped |= to == from;
                targets[count] = last - to;
                count += latest[to] != from;
                latest[to] = from;
            }
            cyclic[node] = looped;
        }
    }
    links->starts[c->count] = count;
}

lk_status lk_components_link(const lk_components *c, const lk_lists *edges, lk_lists *links,
                             uint8_t *cyclic) {
    int32_t *latest = NULL;
    *links = (lk_lists){.nodes = c->count};
    LK_TRY(lk_graph_allocate(&links->starts, c->count + 1, sizeof *links->starts));
    LK_TRY(lk_graph_allocate(&links->targets, lk_lists_edges(edges) + 1, sizeof *links->targets));
    LK_TRY(lk_graph_allocate(&latest, c->count, sizeof *latest));
    list_links(c, edges, latest, links, cyclic);
    free(latest);
    return LK_OK;
}

static void find_forks(const lk_lists *links, uint8_t *forked) {
    memset(forked, 0, (size_t)links->nodes);
    for (int64_t from = 0; from < links->nodes; from++) {
        const int64_t first = links->starts[from], end = links->starts[from + 1];
        forked[from] |= end - first > 1;
        for (int64_t at = first; forked[from] && at < end; at++)
            forked[links->targets[at]] = true;
    }
}

/* A counting sort, which fills each list from its end and so leaves its start. */
lk_status lk_components_link_back(const lk_lists *links, uint8_t *forked, lk_lists *back) {
    const int32_t last = (int32_t)links->nodes - 1;
    *back = (lk_lists){.nodes = links->nodes};
    LK_TRY(lk_graph_allocate(&back->starts, links->nodes + 1, sizeof *back->starts));
    LK_TRY(lk_graph_allocate(&back->targets, lk_lists_edges(links), sizeof *back->targets));
    int64_t *ends = memset(back->starts, 0, (size_t)(links->nodes + 1) * sizeof *ends);
    find_forks(links, forked);
    for (int64_t at = 0; at < lk_lists_edges(links); at++)
        ends[last - links->targets[at]]++;
    for (int32_t from = 0; from <= last; from++)
        if (!forked[from] && links->starts[from] < links->starts[from + 1])
            ends[last - links->targets[links->starts[from]]]--;
    for (int32_t component = 0; component <= last; component++)
        ends[component + 1] += ends[component];
    for (int32_t from = 0; from <= last; from++)
        for (int64_t at = links->starts[from]; forked[from] && at < links->starts[from + 1]; at++)
            back->targets[--ends[last - links->targets[at]]] = last - from;
    return LK_OK;
}
