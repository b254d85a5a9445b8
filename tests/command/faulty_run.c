/* Linked into a copy of the command with --wrap: a device that gets two pixels wrong, since no
 * real one gives --check anything to find. */
#include "lockstep.h"

#include <string.h>

typeof(lk_stereo_run_maps) __real_lk_stereo_run_maps, __wrap_lk_stereo_run_maps;
typeof(lk_sobel_run) __real_lk_sobel_run, __wrap_lk_sobel_run;
typeof(lk_signal_stream_push) __real_lk_signal_stream_push, __wrap_lk_signal_stream_push;
typeof(lk_signal_stream_view) __real_lk_signal_stream_view, __wrap_lk_signal_stream_view;
typeof(lk_spmv) __real_lk_spmv, __wrap_lk_spmv;
typeof(lk_closure_run) __real_lk_closure_run, __wrap_lk_closure_run;
typeof(lk_paths_run) __real_lk_paths_run, __wrap_lk_paths_run;

static bool is_reference(const lk_device *device) {
    lk_device_info info;
    lk_device_describe(device, &info);
    return strcmp(info.name, "reference") == 0;
}

static void flip_last_bit(const lk_array *image, int x, int y) {
    unsigned char *row = lk_array_row(image, y);
    row[x * lk_type_size(image->type)] ^= 1;
}

/* Where there is a confidence, only that is wrong. */
lk_status __wrap_lk_stereo_run_maps(lk_stereo_plan *plan, const lk_array *left,
                                    const lk_array *right, const lk_array *disparity,
                                    const lk_stereo_maps *maps, const lk_run *run) {
    const lk_status status = __real_lk_stereo_run_maps(plan, left, right, disparity, maps, run);
    if (status == LK_OK && !is_reference(lk_stereo_plan_device(plan))) {
        const lk_array *map = maps && maps->confidence ? maps->confidence : disparity;
        flip_last_bit(map, 40, 7);
        flip_last_bit(map, 3, 9);
    }
    return status;
}

/* This one gets a pixel of its first result wrong. */
lk_status __wrap_lk_sobel_run(lk_sobel_plan *plan, const lk_array *image, const lk_array *results,
                              const lk_run *run) {
    const lk_status status = __real_lk_sobel_run(plan, image, results, run);
    if (status == LK_OK && !is_reference(lk_sobel_plan_device(plan)))
        flip_last_bit(results, 5, 2);
    return status;
}

static bool is_faulty(const lk_signal_stream *stream) {
    return !is_reference(lk_signal_plan_device(lk_signal_stream_plan(stream)));
}

/* This one gets the last bit of a chunk's first float wrong, which only a conversion may not. */
lk_status __wrap_lk_signal_stream_push(lk_signal_stream *stream, const lk_array *chunk,
                                       const lk_array *result, const lk_run *run) {
    const lk_status status = __real_lk_signal_stream_push(stream, chunk, result, run);
    if (status == LK_OK && result && result->shape[0] && is_faulty(stream))
        flip_last_bit(result, 0, 0);
    return status;
}

lk_status __wrap_lk_signal_stream_view(lk_signal_stream *stream, lk_array *result,
                                       const lk_run *run) {
    const lk_status status = __real_lk_signal_stream_view(stream, result, run);
    if (status == LK_OK && is_faulty(stream))
        *(float *)result->data *= 2;
    return status;
}

/* This one doubles the third double of its result. */
lk_status __wrap_lk_spmv(const lk_device *device, const lk_sparse *matrix, const lk_array *x,
                         const lk_array *y, const lk_spmv_options *options,
                         const lk_spmv_scales *scales, const lk_run *run, lk_device_info *used) {
    const lk_status status = __real_lk_spmv(device, matrix, x, y, options, scales, run, used);
    if (status == LK_OK && !is_reference(device))
        ((double *)y->data)[2] *= 2;
    return status;
}

/* This one turns round whether its first source reaches node 2. */
lk_status __wrap_lk_closure_run(lk_closure_plan *plan, const lk_closure_results *results,
                                const lk_run *run) {
    const lk_status status = __real_lk_closure_run(plan, results, run);
    if (status == LK_OK && results->matrix && !is_reference(lk_closure_plan_device(plan)))
        flip_last_bit(results->matrix, 2, 0);
    return status;
}

/* This one has the right distances, but its first source's path to node 2 goes round for ever. */
lk_status __wrap_lk_paths_run(lk_paths_plan *plan, const lk_paths_results *results,
                              const lk_run *run) {
    const lk_status status = __real_lk_paths_run(plan, results, run);
    if (status == LK_OK && results->predecessors && !is_reference(lk_paths_plan_device(plan)))
        ((int32_t *)results->predecessors->data)[2] = 2;
    return status;
}
