/* On a mock NVIDIA driver, whose kernels do nothing: any call may fail, and nothing is leaked. */
#include "gpu/nvrtc.h"
#include "solving.h"
#include "tests/runtime/mock_cuda.h"

static int launches;

static void count_launch(void *context, void *stream) {
    (void)stream;
    assert_non_null(context);
    launches++;
}

static lk_status solve(const way *w, bool closure) {
    const network n = random_network(40, 100, 9, 1);
    const lk_graph graph = sparse_graph(&n);
    return closure ? find_reach(w, &graph, blank_reach(n.nodes, NULL))
                   : find_routes(w, &graph, blank_routes(n.nodes, NULL));
}

static void any_call_may_fail(void **state) {
    (void)state;
    lk_device *device = NULL;
    assert_ok(lk_device_open(&(lk_device_options){.name = "cuda", .threads = 1}, &device));
    if (lk_nvrtc_check(device->gpu->sm, INT_MAX) != LK_OK)
        skip();
    const way w = {.device = device,
                   .closure = {.method = LK_CLOSURE_BLOCKED},
                   .paths = {.method = LK_PATHS_BLOCKED}};
    mock_cuda_spy = count_launch;
    for (int closure = 0; closure < 2; closure++) {
        launches = 0;
        assert_ok(solve(&w, closure));
        assert_true(launches > 0);
        const int live = mock_cuda.live;
        int errors = 0;
        for (int call = 1; mock_cuda.fail_in == 0; call++) {
            mock_cuda.fail_in = call;
            if (solve(&w, closure) != LK_OK) {
                assert_non_null(strstr(lk_error_message(), "CUDA error"));
                errors++;
            }
            assert_int_equal(mock_cuda.live, live);
            assert_int_equal(mock_cuda.contexts, 0);
        }
        mock_cuda.fail_in = 0;
        assert_true(errors > 10);
    }
    lk_device_close(device);
}

int main(void) {
    isolate();
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_call_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
