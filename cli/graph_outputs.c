/* The files that `lockstep closure` and `lockstep paths` write: their names, and room for them. */
#include "graph.h"

#include "files.h"
#include "io/output.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

lk_status lk_graph_outputs_check(const lk_graph_job *job) {
    for (int i = 0; i < LK_GRAPH_OUTPUTS; i++) {
        const char *output = job->outputs[i];
        if (!output)
            continue;
        for (int other = 0; other < i; other++)
            if (job->outputs[other] && lk_outputs_collide(output, job->outputs[other]))
                lk_cli_misuse("two outputs cannot both be '%s'", output);
        const bool is_text = i == LK_OUT_NODES || (i == LK_OUT_RESULT && lk_graph_lists_pairs(job));
        LK_TRY(lk_files_check_output(&job->common, output, is_text, &job->input, 1));
    }
    return LK_OK;
}

lk_status lk_graph_outputs_open(lk_graph_job *job) {
    const lk_result_layout layouts[] = {
        {job->format, job->is_paths ? LK_F64 : LK_U8, job->source >= 0, job->graph.reversed},
        {LK_RESULT_NPY, LK_S32, job->source >= 0, job->graph.reversed}};
    for (int i = 0; i < LK_COUNT(job->writers); i++) {
        if (!job->outputs[i])
            continue;
        if (!lk_output_is_stream(job->outputs[i])) /* a large temporary is not to be left behind */
            lk_interrupt_catch();
        LK_TRY(lk_result_writer_open(job->outputs[i], job->device, job->file, &layouts[i],
                                     &job->writers[i]));
    }
    return LK_OK;
}

static lk_status refuse(const lk_graph_job *job, int output, double bytes, double room) {
    const double unit = bytes < 1e9 ? 1e6 : 1e9;
    const char *list = output != LK_OUT_RESULT || lk_graph_lists_pairs(job)
                           ? ", or write it to a pipe"
                           : ", or write only the reachable pairs as an edge list (.csv)";
    return LK_FAIL(LK_ERROR_FILE,
                   "%s would take about %.1f %s, and its disk has room for %.1f; take one row with "
                   "--from%s",
                   job->outputs[output], bytes / unit, bytes < 1e9 ? "MB" : "GB", room / unit,
                   list);
}

lk_status lk_graph_outputs_check_space(const lk_graph_job *job) {
    struct stat disks[LK_OUT_NODES] = {0};
    double taken = 0; /* by the first output */
    for (int i = 0; i < LK_COUNT(job->writers) && job->source < 0; i++) {
        struct statvfs disk;
        const int file = job->writers[i] ? lk_result_writer_descriptor(job->writers[i]) : -1;
        if (file < 0 || fstat(file, &disks[i]) != 0 || !S_ISREG(disks[i].st_mode) ||
            fstatvfs(file, &disk) != 0 || !disk.f_blocks)
            continue;
        const double room = (double)disk.f_bavail * (double)disk.f_frsize -
                            (disks[i].st_dev == disks[0].st_dev ? taken : 0);
        taken = lk_result_writer_bytes(job->writers[i], job->counts);
        if (taken > room)
            return refuse(job, i, taken, room);
    }
    return LK_OK;
}

lk_status lk_graph_outputs_close(lk_graph_job *job, lk_status status) {
    if (status == LK_OK && job->outputs[LK_OUT_NODES])
        status = lk_graph_file_write_names(job->file, job->outputs[LK_OUT_NODES], job->device);
    for (int i = 0; i < LK_COUNT(job->writers); i++) {
        const lk_status closed = lk_result_writer_close(job->writers[i], status == LK_OK);
        status = status == LK_OK ? closed : status;
        job->writers[i] = NULL;
    }
    return status;
}
