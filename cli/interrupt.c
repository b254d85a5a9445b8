/* Letting a job end in good order on Ctrl-C, SIGTERM or the loss of its terminal. */
#include "cli.h"
#include "core/base.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* timeout(1) signals a process and then its group, which is one request. */
static const double echo_seconds = 0.1;

static atomic_int caught;
static _Atomic double caught_at;

void lk_interrupt_raise(void) {
    signal(caught, SIG_DFL);
    raise(caught);
}

static void on_signal(int number) {
    if (number != SIGALRM && !caught) {
        caught_at = lk_seconds();
        caught = number;
    } else if (number != SIGALRM && lk_seconds() - caught_at > echo_seconds) {
        lk_interrupt_raise();
    }
    alarm(1);
}

int lk_interrupt_caught(void) {
    return caught;
}

void lk_interrupt_hear_alarm(bool hears) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGALRM);
    pthread_sigmask(hears ? SIG_UNBLOCK : SIG_BLOCK, &set, NULL);
}

void lk_interrupt_catch(void) {
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    lk_interrupt_hear_alarm(false);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < LK_COUNT(numbers); i++)
        if (signal(numbers[i], SIG_IGN) != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    signal(SIGPIPE, SIG_IGN); /* as on the pool's threads, a closed pipe fails the write */
    signal(SIGXFSZ, SIG_IGN); /* and so does a limit on a file's size, which then leaves no file */
}
