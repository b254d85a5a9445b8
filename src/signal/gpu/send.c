/* Laying tables out as the kernels read them, in floats. */
#include "signal/gpu/send.h"

#include "gpu/memory.h"
#include "signal/twiddles.h"

#include <stdlib.h>

/* Floats on their way to the device. */
typedef struct table {
    float *values;
    int64_t count;
} table;

static lk_status start_table(int64_t count, table *t) {
    *t = (table){lk_allocate_zeroed(count * (int64_t)sizeof(float)), count};
    return t->values ? LK_OK : LK_ERROR_MEMORY;
}

static void set_complex(const table *t, int64_t index, signal_complex value) {
    t->values[2 * index] = (float)value.re;
    t->values[2 * index + 1] = (float)value.im;
}

static lk_status send_table(const lk_signal_chain *chain, const table *t, void **buffer) {
    const lk_array from = {t->values, LK_F32, 1, .shape = {t->count}};
    lk_array to = from;
    to.memory = lk_gpu_get_memory(chain->device->gpu);
    lk_status status = lk_gpu_job_allocate(chain->job, lk_array_bytes(&from), &to.data);
    if (status == LK_OK)
        status = lk_gpu_copy(chain->device->gpu, chain->device->threads, &to, &from);
    free(t->values);
    *buffer = to.data;
    return status;
}

lk_status lk_signal_send_values(const lk_signal_chain *chain, const signal_complex *values,
                                int count, bool real, void **buffer) {
    table t;
    if (!values)
        return LK_OK;
    LK_TRY(start_table((real ? 1 : 2) * (int64_t)count, &t));
    for (int i = 0; i < count; i++)
        if (real)
            t.values[i] = (float)values[i].re;
        else
            set_complex(&t, i, values[i]);
    return send_table(chain, &t, buffer);
}

lk_status lk_signal_send_twiddles(const lk_signal_chain *chain, const lk_signal_roots *roots,
                                  const lk_signal_shape *shape, void **buffer) {
    const int last = shape->radices[shape->passes - 1];
    table t;
    LK_TRY(start_table(2LL * shape->span * shape->part / last * (1 + signal_count_twiddles(last)),
                       &t));
    for (int pass = 0, span = shape->span; pass < shape->passes; span *= shape->radices[pass++]) {
        const int radix = shape->radices[pass], step = roots->length / span / radix;
        for (int i = 0; i < signal_count_twiddles(radix); i++)
            for (int place = 0; place < span; place++)
                set_complex(
                    &t, (1 + i) * span + place,
                    lk_signal_root(roots, signal_twiddle_root(radix, span, place, i) * step));
    }
    return send_table(chain, &t, buffer);
}

lk_status lk_signal_send_roots(const lk_signal_chain *chain, const lk_signal_roots *roots,
                               void **buffer) {
    table t;
    LK_TRY(start_table(2 * (roots->length + 1LL), &t));
    for (int i = 0; i <= roots->length; i++)
        set_complex(&t, i, lk_signal_root(roots, lk_max(i - 1, 0)));
    return send_table(chain, &t, buffer);
}
