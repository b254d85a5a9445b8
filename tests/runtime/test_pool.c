/* The thread pool, and the quota that sizes it. */
#include "cpu/pool.h"
#include "cpu/quota.h"
#include "support.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    MAX_PIECES = 1000,
    MAX_WIDTH = 70, /* more than a job has shares */
    CALLERS = 4
};

typedef struct tally {
    int threads;
    int depth; /* of further jobs inside each piece */
    pthread_t caller;
    int visits[MAX_PIECES];
    atomic_bool busy[MAX_WIDTH];
    atomic_bool wrong;
} tally;

static bool job_is_right(int threads, int count, int depth);

static void visit(void *context, int64_t index, int worker) {
    tally *t = context;
    if (worker < 0 || worker >= t->threads || atomic_exchange(&t->busy[worker], true) ||
        (worker == 0) != !!pthread_equal(pthread_self(), t->caller) ||
        (t->depth > 0 && !job_is_right(3, 5, t->depth - 1))) {
        t->wrong = true;
        return;
    }
    t->visits[index]++;
    t->busy[worker] = false;
}

static bool job_is_right(int threads, int count, int depth) {
    tally t = {.threads = threads, .depth = depth, .caller = pthread_self()};
    lk_parallel_for(threads, count, visit, &t);
    for (int i = 0; i < MAX_PIECES; i++)
        if (t.visits[i] != (i < count))
            return false;
    return !t.wrong;
}

static void runs_each_piece_once(void **) {
    const int widths[] = {1, 2, 3, 16, MAX_WIDTH};
    const int counts[] = {0, 1, 2, 17, 69, MAX_PIECES};
    for (int w = 0; w < LK_COUNT(widths); w++)
        for (int c = 0; c < LK_COUNT(counts); c++)
            assert_true(job_is_right(widths[w], counts[c], 0));
}

/* Returns only if CALLERS threads are inside at once; workers then outstay the caller's spin. */
static void meet(void *context, int64_t, int worker) {
    sigset_t blocked;
    pthread_sigmask(SIG_SETMASK, NULL, &blocked);
    if (sigismember(&blocked, SIGINT) != (worker > 0))
        abort();
    pthread_barrier_wait(context);
    if (worker > 0)
        usleep(2000);
}

static void hold_meetings(void) {
    pthread_barrier_t barrier;
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    pthread_barrier_init(&barrier, NULL, CALLERS);
    for (int round = 0; round < 10; round++) {
        lk_parallel_for(CALLERS, CALLERS, meet, &barrier);
        usleep(round * 100); /* on both sides of the time after which workers sleep */
    }
}

static void workers_wake_and_block_signals_also_after_fork(void **) {
    hold_meetings();
    in_child(hold_meetings);
}

static void tasks_may_start_jobs(void **) {
    assert_true(job_is_right(4, 50, 2));
}

static void *call_often(void *failures) {
    for (int round = 0; round < 500; round++)
        *(atomic_int *)failures += !job_is_right(2 + round % 3, 1 + round % 40, 0);
    return NULL;
}

static void callers_may_overlap_and_fork(void **) {
    pthread_t callers[CALLERS];
    atomic_int failures = 0;
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, call_often, &failures), 0);
#ifndef __SANITIZE_ADDRESS__ /* whose allocator may stay locked in the child of a busy process */
    in_child(hold_meetings);
#endif
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i], NULL);
    assert_int_equal(failures, 0);
}

static void pin_to_one_cpu(void) {
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(sched_getcpu(), &set);
    assert_int_equal(sched_setaffinity(0, sizeof set, &set), 0);
    assert_int_equal(lk_pool_default_threads(), 1);
}

static void default_follows_affinity(void **) {
    assert_in_range(lk_pool_default_threads(), 1, sysconf(_SC_NPROCESSORS_ONLN));
    in_child(pin_to_one_cpu);
}

static void quota_of_version_2_is_the_tightest_on_the_path(void **) {
    assert_int_equal(lk_quota_cpus(scratch_path("v2")), INT_MAX);
    write_scratch("v2/proc/self/cgroup", "0::/a/b/c\n");
    write_scratch("v2/proc/self/mountinfo", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                                            "30 20 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n");
    write_scratch("v2/cg/a/b/c/cpu.max", "max 100000\n");
    write_scratch("v2/cg/other/cpu.max", "100000 100000\n");
    assert_int_equal(lk_quota_cpus(scratch_path("v2")), INT_MAX);
    write_scratch("v2/cg/a/b/cpu.max", "400000 50000\n");
    assert_int_equal(lk_quota_cpus(scratch_path("v2")), 8);
    write_scratch("v2/cg/a/cpu.max", "250000 100000\n");
    assert_int_equal(lk_quota_cpus(scratch_path("v2")), 3);
    write_scratch("v2/cg/cpu.max", "1000 100000\n");
    assert_int_equal(lk_quota_cpus(scratch_path("v2")), 1);
}

static void quota_of_version_1_is_found_in_a_container(void **) {
    write_scratch("v1/proc/self/cgroup", "5:cpuset:/no\n4:cpuacct,cpu:/box/7/job\n0::/\n");
    write_scratch("v1/proc/self/mountinfo",
                  "31 20 0:27 / /cg/set rw - cgroup cgroup rw,cpuset\n"
                  "32 20 0:28 /box/7 /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n");
    write_scratch("v1/cg/set/cpu.cfs_quota_us", "1\n");
    write_scratch("v1/cg/set/cpu.cfs_period_us", "1\n");
    write_scratch("v1/cg/cpu/cpu.cfs_quota_us", "600000\n");
    write_scratch("v1/cg/cpu/cpu.cfs_period_us", "100000\n");
    write_scratch("v1/cg/cpu/job/cpu.cfs_quota_us", "-1\n");
    write_scratch("v1/cg/cpu/job/cpu.cfs_period_us", "100000\n");
    assert_int_equal(lk_quota_cpus(scratch_path("v1")), 6);
    write_scratch("v1/cg/cpu/job/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(lk_quota_cpus(scratch_path("v1")), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_each_piece_once),
        cmocka_unit_test(workers_wake_and_block_signals_also_after_fork),
        cmocka_unit_test(tasks_may_start_jobs),
        cmocka_unit_test(callers_may_overlap_and_fork),
        cmocka_unit_test(default_follows_affinity),
        cmocka_unit_test(quota_of_version_2_is_the_tightest_on_the_path),
        cmocka_unit_test(quota_of_version_1_is_found_in_a_container),
    };
    isolate();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
