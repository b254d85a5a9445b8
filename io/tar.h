/* Finding a file inside a plain tar, so that it can be read in place. */
#ifndef LK_IO_TAR_H
#define LK_IO_TAR_H

#include "source.h"

#include <limits.h>

/* Narrows `source`, a whole tar, to its one file that is named `wanted`, in any letter case,
 * and gives that name. A first * stands for anything. Hidden files do not count. */
lk_status lk_tar_enter(lk_source *source, const char *wanted, char name[PATH_MAX]);

#endif
