/* The CPU quota that cgroups put on this process. */
#ifndef LK_CPU_QUOTA_H
#define LK_CPU_QUOTA_H

#include <stdint.h>

/* The tightest quota, version 1 or 2, of the process's cgroup and its ancestors, in CPUs rounded
 * up; INT_MAX if there is none. `root` goes before every path: "" reads the system's own files. */
int lk_quota_cpus(const char *root);

/* The same for its memory, in bytes; INT64_MAX if there is no limit. */
int64_t lk_quota_bytes(const char *root);

#endif
