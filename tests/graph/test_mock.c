/* On a mock NVIDIA driver, whose kernels do nothing: NVRTC compiles every program for an old and a
 * new GPU, and any call to the driver may fail without a leak. */
#include "gpu/nvrtc.h"
#include "solving.h"
#include "tests/runtime/mock_cuda.h"

enum {
    CLOSURE = LK_PATHS_TYPE_AUTO /* in the place of an arithmetic */
};

static int launches;

static void count_launch(void *context, void *) {
    assert_non_null(context);
    launches++;
}

static lk_device *open_mock(void) {
    lk_device *device = NULL;
    mock_cuda_spy = count_launch;
    assert_ok(lk_device_open(&(lk_device_options){.name = "cuda", .threads = 1}, &device));
    return device;
}

static lk_status solve(const lk_device *device, int type, const lk_graph *graph, int nodes) {
    const way w = {.device = device,
                   .closure = {.method = LK_CLOSURE_BLOCKED},
                   .paths = {LK_PATHS_BLOCKED, .type = (lk_paths_type)type}};
    return type == CLOSURE ? find_reach(&w, graph, blank_reach(nodes, NULL))
                           : find_routes(&w, graph, blank_routes(nodes, NULL));
}

/* A graph on the device needs the survey's program too. */
static void compile_each_program(void) {
    lk_device *device = open_mock();
    assert_int_equal(device->gpu->sm, mock_cuda.sm);
    lk_graph graph = {0};
    const lk_array like = lk_array_image(NULL, LK_U8, 9, 9);
    assert_ok(lk_array_create(device, &like, &graph.matrix));
    for (int type = CLOSURE; type <= LK_PATHS_F64; type++) {
        launches = 0;
        assert_ok(solve(device, type, &graph, 9));
        assert_true(launches > 0);
    }
    lk_array_destroy(device, &graph.matrix);
    lk_device_close(device);
}

static void require_nvrtc(void) {
    if (lk_nvrtc_check(90, INT_MAX) != LK_OK)
        skip();
}

static void each_program_compiles(void **) {
    require_nvrtc();
    for (mock_cuda.sm = 75; mock_cuda.sm <= 90; mock_cuda.sm += 15)
        in_child(compile_each_program);
}

static void any_call_may_fail(void **) {
    require_nvrtc();
    mock_cuda.sm = 90; /* whose programs are in the cache */
    lk_device *device = open_mock();
    const network n = random_network(40, 100, 9, 1);
    const lk_graph graph = sparse_graph(&n);
    for (int type = CLOSURE; type <= LK_PATHS_I16; type++) {
        assert_ok(solve(device, type, &graph, n.nodes));
        const int live = mock_cuda.live;
        int errors = 0;
        for (int call = 1; mock_cuda.fail_in == 0; call++) {
            mock_cuda.fail_in = call;
            if (solve(device, type, &graph, n.nodes) != LK_OK) {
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
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_program_compiles),
                                       cmocka_unit_test(any_call_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
