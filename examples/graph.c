/* Asks which stops of a small network of ferries reach which, and finds the quickest way. */
#include <lockstep.h>

#include <stdio.h>

enum {
    STOPS = 5,
    FERRIES = 6
};

static const char *const names[STOPS] = {"harbour", "island", "lighthouse", "market", "reef"};
static const int32_t from[FERRIES] = {0, 0, 1, 3, 3, 2}, to[FERRIES] = {1, 3, 2, 1, 0, 4};
static const int32_t minutes[FERRIES] = {50, 15, 20, 25, 15, 10};

static bool count_pairs(const lk_device *device, const lk_graph *graph) {
    lk_closure_plan *plan = NULL;
    lk_closure_totals totals;
    const bool done = lk_closure_plan_create(device, graph, NULL, &plan) == LK_OK &&
                      lk_closure_run(plan, &(lk_closure_results){.totals = &totals}, NULL) == LK_OK;
    if (done)
        printf("%d pairs are connected, and %d stops have a round trip\n",
               (int)totals.reachable_pairs, (int)totals.nodes_on_cycle);
    lk_closure_plan_destroy(plan);
    return done;
}

static bool find_way(const lk_device *device, const lk_graph *graph, int start, int end) {
    static int32_t distances[STOPS][STOPS], before[STOPS][STOPS], path[STOPS];
    const lk_array distance_array = lk_array_image(distances, LK_S32, STOPS, STOPS);
    const lk_array before_array = lk_array_image(before, LK_S32, STOPS, STOPS);
    const lk_paths_results results = {.distances = &distance_array, .predecessors = &before_array};
    lk_paths_plan *plan = NULL;
    int64_t length = 0;
    const bool done = lk_paths_plan_create(device, graph, NULL, &plan) == LK_OK &&
                      lk_paths_run(plan, &results, NULL) == LK_OK &&
                      lk_graph_walk(before[start], STOPS, start, end, path, &length) == LK_OK;
    for (int64_t i = 0; i < length; i++)
        printf("%s%s", i ? " > " : "", names[path[i]]);
    if (length > 0)
        printf(": %d minutes\n", distances[start][end]);
    lk_paths_plan_destroy(plan);
    return done;
}

int main(void) {
    const lk_graph graph = {
        .edges = {LK_SPARSE_COO, STOPS, STOPS, lk_array_vector(from, LK_S32, FERRIES),
                  lk_array_vector(to, LK_S32, FERRIES), lk_array_vector(minutes, LK_S32, FERRIES)}};
    lk_device *device = NULL;
    const bool done = lk_device_open(NULL, &device) == LK_OK && count_pairs(device, &graph) &&
                      find_way(device, &graph, 0, 4);
    if (!done)
        fprintf(stderr, "%s\n", lk_error_message());
    lk_device_close(device);
    return !done;
}
