/* The thread pool.
 *
 * A job lives on its caller's stack. The caller offers it to idle workers, each through its own
 * mailbox, works on it, and then withdraws the offers that nobody took, so a sleeping or
 * descheduled worker delays no one. Callers that overlap or nest simply find fewer idle workers.
 * The pieces are cut into one contiguous share a thread, which a thread finishes before it helps
 * with the others: like jobs then touch the same memory from the same core. */
#include "cpu/pool.h"

#include "core/base.h"
#include "cpu/quota.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_SHARES = 64,         /* 4 KiB of the caller's stack; further threads double up */
    SPINS_PER_CLOCK = 32,    /* reading the clock costs about as much as a spin */
    CALLER_ASLEEP = 1 << 30, /* a flag in job.helpers */
    MASK_BITS = 32
};

/* Long enough to bridge the gap between one run's jobs; waking a thread takes a third of it. */
static const double spin_seconds = 150e-6;

typedef struct share {
    alignas(LK_CACHE_LINE) _Atomic int64_t next;
    int64_t end;
} share;

typedef struct job {
    lk_task *task;
    void *context;
    int share_count;
    alignas(LK_CACHE_LINE) atomic_uint helpers; /* offers neither withdrawn nor finished */
    share shares[MAX_SHARES];
} job;

typedef struct worker {
    alignas(LK_CACHE_LINE) _Atomic(void *) mailbox; /* null, a job on offer, or itself when held */
    int number; /* in the job on offer; only whoever holds the mailbox touches it */
    atomic_bool asleep;
} worker;

static worker workers[LK_MAX_THREADS - 1];
static atomic_int worker_count;
static atomic_uint bell; /* all workers sleep on it, so that one system call wakes any set */
static pthread_mutex_t growing = PTHREAD_MUTEX_INITIALIZER;

static void sleep_on(atomic_uint *word, unsigned seen, unsigned mask) {
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, seen, NULL, NULL, mask);
}

static void wake(atomic_uint *word, unsigned mask) {
    syscall(SYS_futex, word, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, NULL, NULL, mask);
}

static unsigned mask_of(const worker *w) {
    return 1U << ((w - workers) % MASK_BITS);
}

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Spins until `ready(subject)`; false if that takes too long. */
static bool spin_until(bool (*ready)(void *), void *subject) {
    const double deadline = lk_seconds() + spin_seconds;
    do {
        for (int spin = 0; spin < SPINS_PER_CLOCK; spin++) {
            if (ready(subject))
                return true;
            relax();
        }
    } while (lk_seconds() < deadline);
    return false;
}

static void do_pieces(job *j, int number) {
    for (int step = 0; step < j->share_count; step++) {
        share *s = &j->shares[(number + step) % j->share_count];
        /* Looking first leaves a finished share's cache line shared. */
        while (atomic_load_explicit(&s->next, memory_order_relaxed) < s->end) {
            const int64_t index = atomic_fetch_add_explicit(&s->next, 1, memory_order_relaxed);
            if (index < s->end)
                j->task(j->context, index, number);
        }
    }
}

static bool swap_mailbox(worker *w, void *from, void *to) {
    return atomic_load(&w->mailbox) == from &&
           atomic_compare_exchange_strong(&w->mailbox, &from, to);
}

static bool has_offer(void *subject) {
    const void *content = atomic_load(&((worker *)subject)->mailbox);
    return content && content != subject;
}

static void await_offer(worker *w) {
    if (spin_until(has_offer, w))
        return;
    const unsigned seen = atomic_load(&bell);
    atomic_store(&w->asleep, true);
    if (!has_offer(w))
        sleep_on(&bell, seen, mask_of(w));
    atomic_store(&w->asleep, false);
}

static void *serve(void *subject) {
    worker *w = subject;
    for (;;) {
        await_offer(w);
        void *offer = atomic_load(&w->mailbox);
        if (!offer || offer == w || !swap_mailbox(w, offer, w))
            continue;
        job *j = offer;
        do_pieces(j, w->number);
        atomic_store(&w->mailbox, NULL);
        /* The job may be gone after this; a wake-up at its old address is harmless. */
        if (atomic_fetch_sub(&j->helpers, 1) == (CALLER_ASLEEP | 1))
            wake(&j->helpers, FUTEX_BITSET_MATCH_ANY);
    }
    return NULL;
}

/* A child of fork() has none of its parent's threads. */
static void forget_workers(void) {
    const int64_t touched = lk_min(atomic_load(&worker_count) + 1, LK_COUNT(workers));
    memset(workers, 0, (size_t)touched * sizeof(worker));
    atomic_store(&worker_count, 0);
    pthread_mutex_init(&growing, NULL);
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_workers);
}

void lk_pool_reserve(int threads) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const int wanted = (int)lk_min(threads, LK_MAX_THREADS) - 1;
    if (atomic_load(&worker_count) >= wanted)
        return;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&growing);
    /* Workers inherit the mask, so the program's signals go to its own threads. Faults stay open,
     * since a blocked one kills the process without running its handler. */
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    for (int count = atomic_load(&worker_count); count < wanted; count++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, serve, &workers[count]) != 0)
            break;
        pthread_detach(thread);
        atomic_store(&worker_count, count + 1);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_mutex_unlock(&growing);
}

/* Offers the job to up to `wanted` idle workers, and returns how many mailboxes it looked at. */
static int offer_job(job *j, int wanted) {
    const int count = atomic_load(&worker_count);
    unsigned sleepers = 0;
    int offers = 0;
    int seen = 0;
    atomic_init(&j->helpers, (unsigned)wanted);
    for (; seen < count && offers < wanted; seen++) {
        worker *w = &workers[seen];
        if (!swap_mailbox(w, NULL, w))
            continue;
        w->number = ++offers;
        atomic_store(&w->mailbox, j);
        if (atomic_load(&w->asleep))
            sleepers |= mask_of(w);
    }
    if (offers < wanted)
        atomic_fetch_sub(&j->helpers, (unsigned)(wanted - offers));
    if (sleepers) {
        atomic_fetch_add(&bell, 1);
        wake(&bell, sleepers);
    }
    return seen;
}

static bool has_no_helpers(void *subject) {
    return (atomic_load(&((job *)subject)->helpers) & ~(unsigned)CALLER_ASLEEP) == 0;
}

static void finish_job(job *j, int mailboxes) {
    for (int i = 0; i < mailboxes && !has_no_helpers(j); i++)
        if (swap_mailbox(&workers[i], j, NULL))
            atomic_fetch_sub(&j->helpers, 1);
    if (spin_until(has_no_helpers, j))
        return;
    for (unsigned left; (left = atomic_fetch_or(&j->helpers, CALLER_ASLEEP)) % CALLER_ASLEEP != 0;)
        sleep_on(&j->helpers, left | CALLER_ASLEEP, FUTEX_BITSET_MATCH_ANY);
}

void lk_parallel_for(int threads, int64_t count, lk_task *task, void *context) {
    const int width = (int)lk_min(lk_min(threads, LK_MAX_THREADS), count);
    if (width <= 1) {
        for (int64_t index = 0; index < count; index++)
            task(context, index, 0);
        return;
    }
    lk_pool_reserve(width);
    job j; /* not zeroed: most of its shares go unused */
    j.task = task;
    j.context = context;
    j.share_count = (int)lk_min(width, MAX_SHARES);
    int64_t start = 0;
    for (int i = 0; i < j.share_count; i++) {
        atomic_init(&j.shares[i].next, start);
        start += count / j.share_count + (i < count % j.share_count);
        j.shares[i].end = start;
    }
    const int mailboxes = offer_job(&j, width - 1);
    do_pieces(&j, 0);
    finish_job(&j, mailboxes);
}

int lk_pool_default_threads(void) {
    static atomic_int quota; /* read once: it takes several files */
    if (atomic_load(&quota) == 0)
        atomic_store(&quota, lk_quota_cpus(""));
    cpu_set_t sets[8]; /* room for the 8,192 CPUs that Linux can have */
    const int cpus = sched_getaffinity(0, sizeof sets, sets) ? 1 : CPU_COUNT_S(sizeof sets, sets);
    return (int)lk_clamp(lk_min(cpus, atomic_load(&quota)), 1, LK_MAX_THREADS);
}
