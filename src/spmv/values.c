/* Fetching a caller's values for a pattern's entries. */
#include "spmv/values.h"

#include "cpu/pool.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>

#define INLINE static inline __attribute__((always_inline))

/* Which of the caller's entries a listed twin is. */
INLINE int64_t twin_at(const lk_spmv_pattern *p, int64_t at) {
    const int64_t twin = lk_index(p->twins, at);
    return twin < 0 ? ~twin : twin;
}

INLINE int64_t first_origin(const lk_spmv_pattern *p, int64_t entry) {
    const int64_t origin = lk_spmv_pattern_origin(p, entry);
    return origin < 0 ? twin_at(p, ~origin) : origin;
}

INLINE lk_spmv_number add_up(const lk_spmv_values *v, const lk_spmv_pattern *p, int64_t entry) {
    lk_spmv_number sum = lk_spmv_load(v->data, v->from, first_origin(p, entry));
    for (int64_t at = ~lk_spmv_pattern_origin(p, entry); at >= 0 && lk_index(p->twins, at) >= 0;
         at++) {
        const lk_spmv_number more = lk_spmv_load(v->data, v->from, twin_at(p, at + 1));
        sum = (lk_spmv_number){{sum.part[0] + more.part[0], sum.part[1] + more.part[1]}};
    }
    return v->conjugate ? (lk_spmv_number){{sum.part[0], -sum.part[1]}} : sum;
}

INLINE void convert(lk_spmv_values v, int64_t first, int64_t count, void *to, lk_type type) {
    const lk_spmv_pattern p = *v.pattern;
    const int parts = lk_is_complex(type) ? 2 : 1;
    for (int64_t i = 0; i < count; i++) {
        const lk_spmv_number value = add_up(&v, &p, first + i);
        for (int part = 0; part < parts; part++)
            if (lk_is_double(type))
                ((double *)to)[i * parts + part] = value.part[part];
            else
                ((float *)to)[i * parts + part] = (float)value.part[part];
    }
}

INLINE void pick(const char *data, lk_indices origins, int64_t first, int64_t count, char *to,
                 int64_t size) {
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * size, data + lk_index(origins, first + i) * size, (size_t)size);
}

const void *lk_spmv_values_get(const lk_spmv_values *v, int64_t first, int64_t count, void *room) {
    const lk_spmv_pattern *p = v->pattern;
    const bool same = v->from == v->to && !p->twins.data && !v->conjugate;
    if (same && !p->origins.data && count)
        return v->data + first * (int64_t)lk_type_size(v->to);
    if (same && v->to == LK_F32)
        pick(v->data, p->origins, first, count, room, sizeof(float));
    else if (same && v->to != LK_C128)
        pick(v->data, p->origins, first, count, room, sizeof(double));
    else if (v->to == LK_F32)
        convert(*v, first, count, room, LK_F32);
    else if (v->to == LK_F64)
        convert(*v, first, count, room, LK_F64);
    else
        convert(*v, first, count, room, v->to);
    return room;
}

void lk_spmv_values_put(const lk_spmv_values *v, int64_t first, int64_t count, void *to) {
    const void *found = lk_spmv_values_get(v, first, count, to);
    if (found != to)
        memcpy(to, found, (size_t)count * lk_type_size(v->to));
}

typedef struct job {
    const lk_spmv_values *values;
    int64_t entries;
    char *to;
    _Atomic int64_t underflows;
} job;

static void copy_piece(void *context, int64_t piece, int) {
    const job *j = context;
    const int64_t first = piece * LK_SPMV_PIECE, count = lk_min(LK_SPMV_PIECE, j->entries - first);
    const int64_t size = (int64_t)lk_type_size(j->values->to);
    lk_spmv_values_put(j->values, first, count, j->to + first * size);
}

void lk_spmv_values_copy(const lk_spmv_values *v, int threads, void *to) {
    job j = {v, v->pattern->starts[v->pattern->rows], to, 0};
    lk_parallel_for(threads, lk_divide_up(j.entries, LK_SPMV_PIECE), copy_piece, &j);
}

static lk_status check_piece(void *context, int64_t piece, int) {
    job *j = context;
    const lk_spmv_values v = *j->values;
    const lk_spmv_pattern p = *v.pattern;
    const int64_t end = lk_min((piece + 1) * LK_SPMV_PIECE, j->entries);
    int64_t underflows = 0;
    for (int64_t entry = piece * LK_SPMV_PIECE; entry < end; entry++) {
        const lk_spmv_number value = add_up(&v, &p, entry);
        bool underflow = false;
        for (int part = 0; part < (lk_is_complex(v.from) ? 2 : 1); part++) {
            const double exact = value.part[part];
            const float rounded = (float)exact;
            if (isinf(rounded) && !isinf(exact))
                return LK_FAIL(LK_ERROR_ARGUMENT,
                               "the value %g of entry %" PRId64 " is too large for %s", exact,
                               first_origin(&p, entry), lk_type_name(v.to));
            underflow |= fabsf(rounded) < FLT_MIN && rounded != exact;
        }
        underflows += underflow;
    }
    j->underflows += underflows;
    return LK_OK;
}

lk_status lk_spmv_values_check(const lk_spmv_values *v, int threads, int64_t *underflows) {
    job j = {v, v->pattern->starts[v->pattern->rows], NULL, 0};
    if ((lk_is_double(v->from) || v->pattern->twins.data) && !lk_is_double(v->to))
        LK_TRY(lk_parallel_try(threads, lk_divide_up(j.entries, LK_SPMV_PIECE), check_piece, &j));
    *underflows = j.underflows;
    return LK_OK;
}
