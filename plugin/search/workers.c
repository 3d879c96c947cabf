#include "search/workers.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct worker {
    pid_t pid;
    uint64_t index;
};

_Noreturn static void serve(const struct lsk_work *work, int channel) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    void *result = g_malloc(work->result_size);
    uint64_t index = 0;
    while (recv(channel, &index, sizeof index, 0) == sizeof index) {
        memset(result, 0, work->result_size);
        work->perform(work->context, index, result);
        send(channel, result, work->result_size, MSG_NOSIGNAL);
    }
    _exit(0);
}

static bool start(const struct lsk_work *work, struct worker *worker, struct pollfd *channel,
                  GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0 || (worker->pid = fork()) < 0) {
        return lsk_fail(error, "cannot start a worker: %s. Lower --jobs", g_strerror(errno));
    }
    if (worker->pid == 0) {
        serve(work, ends[1]);
    }
    close(ends[1]);
    *channel = (struct pollfd){.fd = ends[0], .events = POLLIN};
    return true;
}

static void assign(struct worker *worker, const struct pollfd *channel, uint64_t index) {
    worker->index = index;
    send(channel->fd, &index, sizeof index, MSG_NOSIGNAL);
}

static bool dispatch(const struct lsk_work *work, struct worker *workers, struct pollfd *channels,
                     uint32_t count, GError **error) {
    g_autofree void *result = g_malloc(work->result_size);
    uint64_t assigned = 0;
    for (; assigned < count; assigned++) {
        assign(&workers[assigned], &channels[assigned], assigned);
    }
    for (uint64_t collected = 0; collected < work->count;) {
        if (poll(channels, count, -1) < 0) {
            continue;
        }
        for (uint32_t each = 0; each < count; each++) {
            if (channels[each].revents == 0) {
                continue;
            }
            const uint64_t index = workers[each].index;
            if (recv(channels[each].fd, result, work->result_size, 0) !=
                (ssize_t)work->result_size) {
                return lsk_fail(error, "a worker died in run %" PRIu64, index + 1);
            }
            if (assigned < work->count) {
                assign(&workers[each], &channels[each], assigned++);
            }
            work->collect(work->context, index, result);
            collected++;
        }
    }
    return true;
}

bool lsk_work_run(const struct lsk_work *work, GError **error) {
    const uint32_t count = (uint32_t)MIN(work->jobs, work->count);
    g_autofree struct worker *workers = g_new0(struct worker, count);
    g_autofree struct pollfd *channels = g_new0(struct pollfd, count);
    uint32_t started = 0;
    while (started < count && start(work, &workers[started], &channels[started], error)) {
        started++;
    }
    const bool done = started == count && dispatch(work, workers, channels, count, error);
    for (uint32_t each = 0; each < started; each++) {
        close(channels[each].fd);
        kill(workers[each].pid, SIGKILL);
        waitpid(workers[each].pid, NULL, 0);
    }
    return done;
}
