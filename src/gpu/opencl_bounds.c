/* Turning the comments that lk_bound_registers() leaves in PTX into directives. */
#include "gpu/opencl_bounds.h"

#include "core/base.h"

#include <stdio.h>
#include <stdlib.h>

static const char comment[] = "// groups a unit: ", size[] = ".reqntid";

static char *find(char *from, const char *end, const char *word) {
    return memmem(from, (size_t)(end - from), word, strlen(word));
}

/* The directive is shorter than the comment, whose room it takes. */
bool lk_opencl_add_bounds(lk_gpu_binary *binary) {
    char *next = binary->data;
    const char *end = binary->data ? next + binary->bytes : NULL;
    bool changed = false;
    for (char *found; next && (found = find(next, end, comment));) {
        char *line_end = memchr(found, '\n', (size_t)(end - found)), *header = NULL;
        for (char *at = next; (at = find(at, found, size)); at++)
            header = at;
        if (!line_end || !header)
            break;
        char directive[32];
        const int length = (int)(line_end - found);
        const long groups = strtol(found + strlen(comment), NULL, 10);
        if (snprintf(directive, sizeof directive, ".minnctapersm %-*ld\n",
                     length - (int)strlen(".minnctapersm \n"), groups) != length ||
            length >= (int)sizeof directive)
            break;
        memmove(header + length, header, (size_t)(found - header));
        memcpy(header, directive, (size_t)length);
        next = line_end;
        changed = true;
    }
    return changed;
}
