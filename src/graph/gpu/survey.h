/* Looking through matrices that are on a GPU. */
#ifndef LK_GRAPH_GPU_SURVEY_H
#define LK_GRAPH_GPU_SURVEY_H

#include "graph/gpu/context.h"

typedef struct lk_graph_dense {
    lk_gpu_view view;
    int64_t type, rules;
} lk_graph_dense;

#define DENSE(matrix) VIEW((matrix).view), NUMBER((matrix).type), NUMBER((matrix).rules)

lk_graph_dense lk_graph_gpu_dense(lk_graph_gpu *g, const lk_graph_input *input);

/* Adds to a survey, but for its sum, the first `count` rows or with `listed` those of the context's
 * sources. Numbers from `far` on are absent, unless it is 0. Returns whether all that are present
 * lie from 0 to where whole numbers end. */
bool lk_graph_gpu_survey(lk_graph_gpu *g, lk_graph_dense matrix, int64_t columns, int64_t far,
                         int64_t count, bool listed, lk_survey *sum);

/* Surveys a graph that is on a GPU, which opens the context. If only the host can judge it, or say
 * what is wrong, it is brought there instead. */
lk_status lk_graph_gpu_inspect(lk_graph_gpu *g, const lk_device *device, lk_graph_input *input,
                               lk_survey *survey);

#endif
