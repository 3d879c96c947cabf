/* Linked into a coverage build. gcov writes its counts in exit(), which a forked worker never
 * calls: it leaves by _exit(), or is killed. The linker's --wrap leads both here. */
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_US = 1000,
    MOST_POLLS = 5000,
};

_Noreturn void real_exit(int status) __asm__("__real__exit");
_Noreturn void wrap_exit(int status) __asm__("__wrap__exit");
int real_kill(pid_t pid, int number) __asm__("__real_kill");
int wrap_kill(pid_t pid, int number) __asm__("__wrap_kill");
void dump_counts(void) __asm__("__gcov_dump");

void wrap_exit(int status) {
    dump_counts();
    real_exit(status);
}

static void count_and_die(int number) {
    (void)number;
    dump_counts(); /* NOLINT(bugprone-signal-handler): if it sticks, the parent kills it anyway */
    raise(SIGKILL);
}

int wrap_kill(pid_t pid, int number) {
    siginfo_t end = {0};
    if (number == SIGKILL && real_kill(pid, SIGUSR2) == 0) {
        for (int polls = 0; polls < MOST_POLLS && end.si_pid == 0; polls++) {
            usleep(POLL_US);
            waitid(P_PID, (id_t)pid, &end, WEXITED | WNOHANG | WNOWAIT);
        }
    }
    return real_kill(pid, number);
}

__attribute__((constructor)) static void prepare(void) {
    signal(SIGUSR2, count_and_die);
    /* Under a test's limit on file size, the counts of all other runs would be cut short. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        setenv("GCOV_PREFIX", "/dev/null", 1);
        setenv("GCOV_ERROR_FILE", "/dev/null", 1);
    }
}
