/* Solves -u'' = 2 on a line by conjugate gradients, with one plan for all the products. */
#include <lockstep.h>

#include <stdio.h>

enum {
    POINTS = 999, /* between two ends that are held at 0 */
    ENTRIES = 3 * POINTS - 2
};

static int32_t rows[ENTRIES], columns[ENTRIES];
static double values[ENTRIES];

/* Second differences, as coordinates, which may come in any order. */
static lk_sparse assemble(void) {
    for (int i = 0; i < ENTRIES; i++) {
        rows[i] = (i + 1) / 3;
        columns[i] = rows[i] + (i + 1) % 3 - 1;
        values[i] = (rows[i] == columns[i] ? 2.0 : -1.0) * (POINTS + 1) * (POINTS + 1);
    }
    return (lk_sparse){LK_SPARSE_COO,
                       POINTS,
                       POINTS,
                       lk_array_vector(rows, LK_S32, ENTRIES),
                       lk_array_vector(columns, LK_S32, ENTRIES),
                       lk_array_vector(values, LK_F64, ENTRIES)};
}

static double dot(const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < POINTS; i++)
        sum += a[i] * b[i];
    return sum;
}

int main(void) {
    static double u[POINTS], residual[POINTS], direction[POINTS], product[POINTS];
    const lk_sparse matrix = assemble();
    const lk_array x = lk_array_vector(direction, LK_F64, POINTS);
    const lk_array y = lk_array_vector(product, LK_F64, POINTS);
    for (int i = 0; i < POINTS; i++)
        residual[i] = direction[i] = 2;

    lk_device *device = NULL;
    lk_spmv_plan *plan = NULL;
    bool done = lk_device_open(NULL, &device) == LK_OK &&
                lk_spmv_plan_create(device, &matrix, &x, NULL, &plan) == LK_OK;
    int steps = 0;
    for (double error = dot(residual, residual); done && error > 1e-12 && steps < POINTS; steps++) {
        done = lk_spmv_run(plan, &x, &y, NULL, NULL) == LK_OK;
        const double length = error / dot(direction, product), old_error = error;
        for (int i = 0; i < POINTS; i++) {
            u[i] += length * direction[i];
            residual[i] -= length * product[i];
        }
        error = dot(residual, residual);
        for (int i = 0; i < POINTS; i++)
            direction[i] = residual[i] + error / old_error * direction[i];
    }
    if (done) {
        lk_spmv_description stored;
        lk_spmv_plan_describe(plan, &stored);
        printf("%.2f bytes an entry, %d steps, u in the middle: %.6f\n",
               (double)stored.bytes / (double)stored.entries, steps, u[POINTS / 2]);
    } else {
        fprintf(stderr, "%s\n", lk_error_message());
    }
    lk_spmv_plan_destroy(plan);
    lk_device_close(device);
    return !done;
}
