/* Sizes that the GPU's kernels and their launches agree on. */
#define SPMV_ITEMS 256     /* in a group on CSR */
#define SPMV_TEAM_GROUPS 6 /* on a unit: a team has few loads under way, so many must run */
#define SPMV_TEAM_TURNS 32 /* entries a member, past which a row goes to the whole group */
#define SPMV_MOVES 4       /* elements of x that a work-item puts in order */
