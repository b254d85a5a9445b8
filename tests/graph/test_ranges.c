/* No distance wraps or is rounded unasked: a plan widens its type, or says what does not fit. */
#include "solving.h"

/* Three edges in a row, whose lengths add up to this. */
static network chain(double length) {
    const double third = trunc(length / 3);
    return NETWORK(4, {2, 0, third}, {0, 3, length - 2 * third}, {3, 1, third});
}

static void the_default_type_holds_every_distance(void **) {
    static const struct {
        double length;
        lk_paths_type narrowest, widest;
    } cases[] = {
        {300, LK_PATHS_I16, LK_PATHS_I16},         {32766, LK_PATHS_I16, LK_PATHS_I32},
        {32767, LK_PATHS_I16, LK_PATHS_I32},       {32768, LK_PATHS_I16, LK_PATHS_I32},
        {65536, LK_PATHS_I32, LK_PATHS_I32},       {-32769, LK_PATHS_I16, LK_PATHS_I32},
        {0x1p24 + 1, LK_PATHS_I32, LK_PATHS_I32},  {0x1p31 - 2, LK_PATHS_I32, LK_PATHS_F64},
        {0x1p31 - 1, LK_PATHS_I32, LK_PATHS_F64},  {0x1p32, LK_PATHS_F64, LK_PATHS_F64},
        {-0x1p31 - 1, LK_PATHS_I16, LK_PATHS_F64}, {0x1p50 + 1, LK_PATHS_F64, LK_PATHS_F64},
    };
    for (int i = 0; i < LK_COUNT(cases); i++)
        EACH_WAY (w) {
            const network n = chain(cases[i].length);
            const lk_graph graph = i % 2 ? dense_graph(&n) : sparse_graph(&n);
            routes *r = blank_routes(n.nodes, NULL);
            assert_ok(find_routes(&w, &graph, r));
            assert_routes(&w, &n, r);
            assert_in_range(r->description.type, cases[i].narrowest, cases[i].widest);
            assert_int_not_equal(r->description.type, LK_PATHS_F32);
        }
}

static void real_weights_keep_their_type(void **) {
    const network n = NETWORK(2, {0, 1, 0.1});
    const float narrow = 0.1F;
    EACH_WAY (w) {
        lk_graph graph = sparse_graph(&n);
        routes *r = blank_routes(n.nodes, NULL);
        assert_ok(find_routes(&w, &graph, r));
        assert_true(r->description.type == LK_PATHS_F64 && r->distances[1] == 0.1);
        graph.edges.values = lk_array_vector(&narrow, LK_F32, 1);
        assert_ok(find_routes(&w, &graph, r));
        assert_true(r->description.type == LK_PATHS_F32 && r->distances[1] == narrow);
    }
}

static void assert_too_much(network n, lk_paths_type type, lk_type result, const char *words) {
    EACH_WAY (w)
        for (int dense = 0; dense < 2; dense++) {
            const lk_graph graph = dense ? dense_graph(&n) : sparse_graph(&n);
            routes *r = blank_routes(n.nodes, NULL);
            r->arrays[0] = lk_array_image(r->distances, result, n.nodes, n.nodes);
            w.paths.type = type;
            assert_fails(find_routes(&w, &graph, r), LK_ERROR_ARGUMENT, words);
        }
}

static void a_type_that_is_asked_for_must_hold_everything(void **) {
    assert_too_much(chain(70000), LK_PATHS_I16, LK_F64, "too large for i16");
    assert_too_much(chain(300000), LK_PATHS_I16, LK_F64, "too large for i16");
    assert_too_much(chain(0x1p32), LK_PATHS_I32, LK_F64, "too large for i32");
    assert_too_much(chain(0.5), LK_PATHS_I32, LK_F64, "whole");
    assert_too_much(chain(1e60), LK_PATHS_F32, LK_F64, "too large");
    assert_too_much(chain(6e38), LK_PATHS_F32, LK_F64, "too large");
    assert_too_much(NETWORK(3, {0, 1, 1e308}, {1, 2, 1e308}), LK_PATHS_TYPE_AUTO, LK_F64,
                    "too large");
    assert_too_much(NETWORK(3, {0, 1, 1e308}, {2, 1, -1e308}), LK_PATHS_TYPE_AUTO, LK_F64,
                    "too large");
}

static void a_result_must_hold_every_distance(void **) {
    assert_too_much(chain(INT32_MAX), LK_PATHS_TYPE_AUTO, LK_S32, "too large for int32");
    assert_too_much(chain(-0x1p31 - 1), LK_PATHS_TYPE_AUTO, LK_S32, "too large for int32");
    assert_too_much(chain(0.5), LK_PATHS_TYPE_AUTO, LK_S32, "whole");
    assert_too_much(chain(6e38), LK_PATHS_TYPE_AUTO, LK_F32, "too large for float32");
    const network n = chain(INT32_MAX - 1);
    const lk_graph graph = sparse_graph(&n);
    EACH_WAY (w) {
        int32_t distances[4][4] = {0};
        routes *r = blank_routes(n.nodes, NULL);
        r->arrays[0] = lk_array_image(distances, LK_S32, 4, 4);
        assert_ok(find_routes(&w, &graph, r));
        assert_int_equal(distances[2][1], INT32_MAX - 1);
        assert_int_equal(distances[1][2], LK_UNREACHABLE);
    }
}

static void integers_are_exact_below_2_to_the_53_and_refused_from_there(void **) {
    const network n = chain(3);
    int64_t weights[] = {1LL << 52, 0, 0};
    lk_graph graph = sparse_graph(&n);
    graph.edges.values = lk_array_vector(weights, LK_S64, 3);
    EACH_WAY (w) {
        routes *r = blank_routes(n.nodes, NULL);
        weights[2] = (1LL << 52) - 1;
        assert_ok(find_routes(&w, &graph, r));
        assert_true(r->distances[2 * 4 + 1] == 0x1p53 - 1);
        weights[2] += 2;
        assert_fails(find_routes(&w, &graph, r), LK_ERROR_ARGUMENT, "2^53");
        weights[2] = INT64_MAX;
        assert_fails(find_routes(&w, &graph, r), LK_ERROR_ARGUMENT, "2^53");
    }
}

static void whole_doubles_are_as_exact_as_integers(void **) {
    const network far = NETWORK(4, {0, 1, 4e15}, {1, 3, 3}, {1, 2, 1}, {2, 3, 1});
    const lk_graph graph = sparse_graph(&far);
    EACH_WAY (w) {
        routes *r = blank_routes(far.nodes, NULL);
        assert_ok(find_routes(&w, &graph, r));
        assert_int_equal(r->before[3], 2);
    }
    assert_too_much(NETWORK(3, {0, 1, 0x1p53 - 1}, {1, 2, 2}), LK_PATHS_TYPE_AUTO, LK_F64, "2^53");
}

static void a_negative_weight_costs_decimals_nothing(void **) {
    const network n = NETWORK(4, {0, 1, 0.1}, {2, 1, -5000}, {1, 3, 1e-9});
    const lk_graph graph = sparse_graph(&n);
    EACH_WAY (w) {
        routes *r = blank_routes(n.nodes, NULL);
        assert_ok(find_routes(&w, &graph, r));
        assert_true(r->distances[1] == 0.1 && r->distances[4 + 3] == 1e-9);
        assert_true(r->distances[2 * 4 + 3] == -4999.999999999);
    }
}

/* Differences of heights, in hundredths or in thirds, make every cycle 0 but for their rounding. */
static void a_cycle_is_judged_by_its_own_weights(void **) {
    for (int seed = 0; seed < 20; seed++) {
        network n = random_network(40, 400, 0, seed);
        for (int i = 0; i < n.edges; i++) {
            const int rise = n.to[i] * (7919 + seed) % 4001 - n.from[i] * (7919 + seed) % 4001;
            n.weights[i] = rise / (seed % 2 ? 100.0 : 3.0);
        }
        const lk_graph graph = sparse_graph(&n);
        EACH_WAY (w) {
            routes *r = blank_routes(n.nodes, NULL);
            lk_graph_difference difference = {0};
            assert_ok(find_routes(&w, &graph, r));
            assert_ok(lk_paths_compare(&graph, r->description.type, &r->results, 0, &difference));
            assert_int_equal(difference.wrong + difference.wrong_paths, 0);
            assert_true(fabs(r->distances[n.from[0] * n.nodes + n.to[0]] - n.weights[0]) < 1e-10);
        }
    }
    assert_too_much(NETWORK(3, {0, 1, 1e-9}, {1, 0, -2e-9}, {2, 0, -1e7}), LK_PATHS_TYPE_AUTO,
                    LK_F64, "0 -> 1 -> 0 weighs -1e-09");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_type_holds_every_distance),
        cmocka_unit_test(real_weights_keep_their_type),
        cmocka_unit_test(a_type_that_is_asked_for_must_hold_everything),
        cmocka_unit_test(a_result_must_hold_every_distance),
        cmocka_unit_test(integers_are_exact_below_2_to_the_53_and_refused_from_there),
        cmocka_unit_test(whole_doubles_are_as_exact_as_integers),
        cmocka_unit_test(a_negative_weight_costs_decimals_nothing),
        cmocka_unit_test(a_cycle_is_judged_by_its_own_weights),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
