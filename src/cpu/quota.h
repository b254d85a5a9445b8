/* The CPU quota that cgroups put on this process. */
#ifndef LK_CPU_QUOTA_H
#define LK_CPU_QUOTA_H

/* The tightest quota, version 1 or 2, of the process's cgroup and its ancestors, in CPUs rounded
 * up; INT_MAX if there is none. `root` goes before every path: "" reads the system's own files. */
int lk_quota_cpus(const char *root);

#endif
