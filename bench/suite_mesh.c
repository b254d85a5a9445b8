/* The pattern of finite elements with three unknowns a node, on an irregular mesh.
 *
 * Each cell of a cube has a node somewhere in it, joined to the 10 to 30 that are nearest. Nodes
 * are numbered breadth first from a corner, as Cuthill and McKee do, so no diagonal survives. */
#include "bench/random.h"
#include "bench/suite_rows.h"
#include "cpu/pool.h"
#include <stdlib.h>

enum {
    UNKNOWNS = 3,
    UNIT = 1024, /* a cell's side */
    SLOTS = 64   /* a node's list: its length, then the cells of its neighbours and itself */
};

/* The tables are the lists by cell, then the cell of each node, then the node of each cell. */
static int32_t *cells_of(const lk_pattern *mesh) {
    return mesh->tables + mesh->rows / UNKNOWNS * SLOTS;
}

static int32_t *nodes_of(const lk_pattern *mesh) {
    return cells_of(mesh) + mesh->rows / UNKNOWNS;
}

static void join_cell(void *context, int64_t cell, int) {
    const lk_pattern *mesh = context;
    const int64_t side = mesh->size, at[] = {cell % side, cell / side % side, cell / side / side};
    const uint32_t place = lk_random_at(400, cell, 0);
    int32_t *list = mesh->tables + cell * SLOTS;
    for (int near = 0; near < 125 && list[0] < SLOTS - 1; near++) {
        const int64_t step[] = {near % 5 - 2, near / 5 % 5 - 2, near / 25 - 2};
        const int64_t other = cell + step[0] + side * (step[1] + side * step[2]);
        const uint32_t there = lk_random_at(400, other, 0);
        int64_t square = 0;
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t gap =
                step[axis] * UNIT + (there >> 10 * axis) % UNIT - (place >> 10 * axis) % UNIT;
            square += gap * gap;
            inside &= at[axis] + step[axis] >= 0 && at[axis] + step[axis] < side;
        }
        /* Some nodes reach further than others, from 1.3 cells to 2.05. */
        const int64_t reach = UNIT * 13 / 10 + ((place >> 30) + (there >> 30)) * UNIT / 8;
        if (inside && square < reach * reach)
            list[++list[0]] = (int32_t)other;
    }
}

/* While this runs, 0 is a cell without a number, so nodes count from 1. */
static void number_nodes(const lk_pattern *mesh) {
    int32_t *cells = cells_of(mesh), *nodes = nodes_of(mesh), found = 0;
    for (int32_t root = 0, next = 0; root < mesh->rows / UNKNOWNS; root++) {
        if (!nodes[root]) {
            cells[found] = root;
            nodes[root] = ++found;
        }
        for (; next < found; next++) {
            const int32_t *list = mesh->tables + (int64_t)cells[next] * SLOTS;
            for (int i = 1; i <= list[0]; i++)
                if (!nodes[list[i]]) {
                    cells[found] = list[i];
                    nodes[list[i]] = ++found;
                }
        }
    }
}

static void draw_elements(const lk_pattern *mesh, int64_t row, lk_column_list *columns) {
    const int32_t *list = mesh->tables + (int64_t)cells_of(mesh)[row / UNKNOWNS] * SLOTS;
    for (int i = 1; i <= list[0]; i++)
        for (int unknown = 0; unknown < UNKNOWNS; unknown++)
            lk_column_list_add(columns, (nodes_of(mesh)[list[i]] - 1) * UNKNOWNS + unknown);
}

lk_status lk_pattern_mesh(int64_t side, lk_pattern *pattern) {
    const int64_t nodes = side * side * side;
    *pattern = (lk_pattern){UNKNOWNS * nodes, UNKNOWNS * nodes, side,
                            calloc((size_t)nodes * (SLOTS + 2), sizeof(int32_t)), draw_elements};
    if (!pattern->tables)
        return LK_FAIL(LK_ERROR_MEMORY, "no memory for a mesh");
    lk_parallel_for(lk_pool_default_threads(), nodes, join_cell, pattern);
    number_nodes(pattern);
    return LK_OK;
}
