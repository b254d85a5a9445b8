/* NPP's Sobel functions in a loop, so that no Python is timed with them. The caller loads NPP, and
 * its types are declared here so that no toolkit is needed. */
#include "lockstep/core.h"

typedef struct pair {
    int x, y;
} pair;

typedef struct npp_context {
    void *stream;
    int device, units, threads_a_unit, threads_a_block;
    size_t shared_bytes;
    int major, minor;
    unsigned stream_flags;
    void *workspace;
} npp_context;

/* `arrays` has the image, dx, dy, the magnitude and the angle; those not wanted have no data. */
typedef struct npp_job {
    lk_array arrays[5];
    int mask, norm;
} npp_job;

enum {
    NPP_BORDER_REPLICATE = 2
};

/* nppiFilterSobelVertBorder_* and nppiGradientVectorSobelBorder_*. */
typedef int npp_filter(void *, int, pair, pair, void *, int, pair, int, int, npp_context);
typedef int npp_gradient(void *, int, pair, pair, void *, int, void *, int, void *, int, void *,
                         int, pair, int, int, int, npp_context);

/* Calls whichever function is not null `count` times, on each job in turn. Returns NPP's status. */
LK_API int lk_npp_repeat(npp_filter *filter, npp_gradient *gradient, const npp_context *context,
                         const npp_job *jobs, int job_count, int count);

#define IMAGE(index) a[index].data, (int)a[index].strides[0]

int lk_npp_repeat(npp_filter *filter, npp_gradient *gradient, const npp_context *context,
                  const npp_job *jobs, int job_count, int count) {
    int status = 0;
    for (int i = 0; status == 0 && i < count; i++) {
        const npp_job *job = &jobs[i % job_count];
        const lk_array *a = job->arrays;
        const pair size = {(int)a->shape[1], (int)a->shape[0]}, origin = {0, 0};
        status = filter ? filter(IMAGE(0), size, origin, IMAGE(1), size, job->mask,
                                 NPP_BORDER_REPLICATE, *context)
                        : gradient(IMAGE(0), size, origin, IMAGE(1), IMAGE(2), IMAGE(3), IMAGE(4),
                                   size, job->mask, job->norm, NPP_BORDER_REPLICATE, *context);
    }
    return status;
}
