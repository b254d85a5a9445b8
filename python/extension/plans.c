/* Making, finding and evicting plans. */
#include "plans.h"

#include "array.h"
#include "core/array.h"
#include "core/base.h"

#include <strings.h>

/* A plan's memory is a few times that of one run's images, which is what the cache counts. */
enum {
    CACHE_PLANS = 32,
    CACHE_IMAGE_BYTES = 512 << 20
};

lk_py_shelf lk_py_cache;
static unsigned forks;

void lk_py_shelves_after_fork(void) {
    forks++;
}

lk_array lk_py_request_like(const lk_py_request *request) {
    const lk_py_format *format = &request->format;
    lk_array like = lk_array_image(NULL, format->type, format->rows, format->columns);
    if (request->operation->takes_batches) {
        like = (lk_array){
            .type = format->type,
            .rank = 4,
            .shape = {format->frames, format->rows, format->columns, format->colour ? 3 : 1}};
    }
    if (request->operation->takes_samples)
        like = (lk_array){.type = format->type, .rank = 1, .shape = {format->columns}};
    like.memory = lk_py_memory(format->cuda);
    return like;
}

lk_status lk_py_plan_hire_crew(lk_py_plan *plan) {
    const lk_py_request *request = &plan->request;
    const lk_array like = lk_py_request_like(request);
    lk_device device = *request->operation->get_device(plan->handle);
    const int threads = device.threads;
    device.threads = 1;
    if (!plan->crew)
        plan->crew = lk_allocate_zeroed(threads * (int64_t)sizeof *plan->crew);
    for (; plan->crew && plan->crew_size < threads; plan->crew_size++) {
        lk_py_plan *member = &plan->crew[plan->crew_size];
        member->request = *request;
        member->array_count = plan->array_count;
        LK_TRY(
            request->operation->create(&device, &like, &request->settings.family, &member->handle));
    }
    return plan->crew ? LK_OK : LK_ERROR_MEMORY;
}

static void release(lk_py_plan *plan) {
    plan->request.operation->destroy(plan->handle);
    for (int i = 0; i < LK_COUNT(plan->spares); i++)
        free(plan->spares[i]);
}

/* Destroys a plan and all older ones, which waits for their work on a GPU. */
static void destroy(lk_py_plan *plan) {
    if (!plan)
        return;
    PyThreadState *thread = PyEval_SaveThread();
    while (plan) {
        lk_py_plan *older = plan->older;
        for (int i = 0; i < plan->crew_size; i++)
            release(&plan->crew[i]);
        release(plan);
        free(plan->crew);
        free(plan);
        plan = older;
    }
    PyEval_RestoreThread(thread);
}

static void cut_off(lk_py_plan **link) {
    lk_py_plan *rest = *link;
    *link = NULL;
    destroy(rest);
}

void lk_py_shelf_clear(lk_py_shelf *shelf) {
    cut_off(&shelf->newest);
}

bool lk_py_cache_give_way(lk_status status) {
    if (status != LK_ERROR_MEMORY || !lk_py_cache.newest)
        return false;
    lk_py_shelf_clear(&lk_py_cache);
    return true;
}

/* Unless a device is named in full, images in CUDA memory name their own. */
lk_status lk_py_request_device(const lk_py_request *request, int64_t runs, lk_device *device) {
    const lk_py_settings *settings = &request->settings;
    const char *name = settings->named ? settings->device : NULL;
    const char *wanted = settings->device[0] ? settings->device : "auto";
    char holder[sizeof settings->device];
    (void)snprintf(holder, sizeof holder, "cuda:%d", request->format.cuda);
    if (request->format.cuda != LK_PY_HOST &&
        (strcasecmp(wanted, "auto") == 0 || strcasecmp(wanted, "cuda") == 0))
        name = holder;
    lk_device *opened = NULL;
    LK_TRY(lk_device_open(
        &(lk_device_options){name, settings->variant, settings->threads, .runs = runs}, &opened));
    *device = *opened;
    lk_device_close(opened);
    return LK_OK;
}

static lk_status create(const lk_py_shelf *shelf, int64_t runs, lk_py_plan *plan) {
    const lk_py_request *request = &plan->request;
    const lk_array like = lk_py_request_like(request);
    const bool has_device = shelf->has_device;
    lk_device device = shelf->device;
    runs = lk_max(runs, shelf->runs);
    PyThreadState *thread = PyEval_SaveThread();
    lk_status status = has_device ? LK_OK : lk_py_request_device(request, runs, &device);
    if (status == LK_OK)
        status =
            request->operation->create(&device, &like, &request->settings.family, &plan->handle);
    PyEval_RestoreThread(thread);
    LK_TRY(status);
    if (request->operation->get_bytes)
        plan->bytes = request->operation->get_bytes(plan->handle, &like);
    if (!request->operation->get_results)
        return LK_OK;
    const int inputs = request->operation->input_count;
    const int results = request->operation->get_results(plan->handle, &like, plan->results);
    const lk_array image =
        lk_array_image(NULL, like.type, request->format.rows, request->format.columns);
    plan->array_count = inputs + results;
    for (int i = 0; i < plan->array_count; i++)
        plan->bytes += request->format.frames *
                       lk_array_bytes(i < inputs ? &image : &plan->results[i - inputs]);
    return LK_OK;
}

static lk_py_plan *make(lk_py_shelf *shelf, const lk_py_request *request, int64_t runs) {
    lk_py_plan *plan = lk_allocate_zeroed(sizeof *plan);
    if (!plan) {
        PyErr_NoMemory();
        return NULL;
    }
    memcpy(&plan->request, request, sizeof *request);
    lk_status status = create(shelf, runs, plan);
    if (lk_py_cache_give_way(status))
        status = create(shelf, runs, plan);
    if (!lk_py_check(status)) {
        free(plan);
        return NULL;
    }
    if (shelf->runs && !shelf->has_device) {
        shelf->device = *request->operation->get_device(plan->handle);
        shelf->has_device = true;
    }
    return plan;
}

lk_py_plan *lk_py_shelf_take(lk_py_shelf *shelf, const lk_py_request *request, int64_t runs) {
    if (shelf->forks != forks) {
        shelf->forks = forks;
        shelf->has_device = false;
        lk_py_shelf_clear(shelf);
    }
    lk_py_plan **link = &shelf->newest;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): requests start as zero bytes
    while (*link && memcmp(&(*link)->request, request, sizeof *request) != 0)
        link = &(*link)->older;
    lk_py_plan *plan = *link;
    if (plan) {
        *link = plan->older;
        plan->older = NULL;
        if (shelf->runs ||
            !lk_device_is_outgrown(request->operation->get_device(plan->handle), runs))
            return plan;
        destroy(plan);
    }
    return make(shelf, request, runs);
}

/* The newest plan stays, whatever its size. */
static void trim_cache(void) {
    lk_py_plan **link = &lk_py_cache.newest;
    int64_t bytes = 0;
    for (int count = 0; *link && count < CACHE_PLANS; count++, link = &(*link)->older) {
        bytes += (*link)->bytes * (1 + (*link)->crew_size);
        if (count > 0 && bytes > CACHE_IMAGE_BYTES)
            break;
    }
    cut_off(link);
}

void lk_py_shelf_put(lk_py_shelf *shelf, lk_py_plan *plan) {
    plan->older = shelf->newest;
    shelf->newest = plan;
    if (shelf == &lk_py_cache)
        trim_cache();
}
