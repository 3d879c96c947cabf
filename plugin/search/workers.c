#include "search/workers.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_MS = 100,
    STEPS_PER_WINDING = 32,
    NO_CHANNEL = -1,
};

struct worker {
    pid_t pid;
    uint64_t index;
};

struct pool {
    const struct lsk_work *work;
    struct worker *workers;
    struct pollfd *channels; /* a worker that has one is busy */
    uint32_t busy;
};

static void send_record(int channel, json_object *record) {
    const char *line = lsk_record_line(record);
    const size_t size = strlen(line) + 1;
    struct iovec parts[] = {{(void *)&size, sizeof size}, {(void *)line, size}};
    sendmsg(channel, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
    json_object_put(record);
}

static bool receive(int channel, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = TEMP_FAILURE_RETRY(read(channel, (char *)bytes + done, size - done));
        if (count <= 0) {
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

static json_object *receive_record(int channel) {
    size_t size = 0;
    if (!receive(channel, &size, sizeof size)) {
        return NULL;
    }
    g_autofree char *line = g_malloc(size);
    return receive(channel, line, size) ? json_tokener_parse(line) : NULL;
}

/* As fork(), with a channel between the two. The child does not outlive its parent. */
static pid_t fork_with_channel(int *channel) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return -1;
    }
    const pid_t parent = getpid();
    const pid_t pid = fork();
    if (pid == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)) {
        _exit(1);
    }
    *channel = ends[pid == 0];
    close(ends[pid != 0]);
    return pid;
}

static int reap(pid_t pid, int channel) {
    int status = 0;
    close(channel);
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status;
}

/* When the timer runs out, SIGPROF ends the process. Its interval remembers the patience. */
static void wind_timer(struct timeval patience) {
    setitimer(ITIMER_PROF, &(struct itimerval){patience, patience}, NULL);
}

static struct timeval timer_patience(void) {
    struct itimerval timer;
    getitimer(ITIMER_PROF, &timer);
    return timer.it_interval;
}

void lsk_work_beat(uint64_t step) {
    if (step % STEPS_PER_WINDING == 1) {
        wind_timer(timer_patience());
    }
}

json_object *lsk_work_branch(json_object *(*perform)(void *context, uint64_t index), void *context,
                             uint64_t index) {
    const struct timeval patience = timer_patience();
    int channel = NO_CHANNEL;
    const pid_t pid = fork_with_channel(&channel);
    if (pid < 0) {
        _exit(1);
    }
    if (pid == 0) {
        wind_timer(patience);
        send_record(channel, perform(context, index));
        _exit(0);
    }
    json_object *record = receive_record(channel);
    const int status = reap(pid, channel);
    if (record == NULL) {
        raise(WIFSIGNALED(status) ? WTERMSIG(status) : 0);
        _exit(WEXITSTATUS(status));
    }
    return record;
}

_Noreturn static void serve(const struct lsk_work *work, int channel) {
    /* A terminal signals the whole group, and it is the parent that decides what then. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    const uint32_t patience = work->crew.patience_ms;
    uint64_t index = 0;
    while (receive(channel, &index, sizeof index)) {
        wind_timer((struct timeval){patience / 1000, patience % 1000 * 1000});
        send_record(channel, work->perform(work->context, index));
    }
    _exit(0);
}

static int dismiss(struct pool *pool, uint32_t slot) {
    kill(pool->workers[slot].pid, SIGKILL);
    const int status = reap(pool->workers[slot].pid, pool->channels[slot].fd);
    pool->channels[slot].fd = NO_CHANNEL;
    pool->busy--;
    return status;
}

/* Gives the slot its next job, with a new worker if it has none, or else empties it. */
static bool assign(struct pool *pool, uint32_t slot, GError **error) {
    struct worker *worker = &pool->workers[slot];
    int channel = pool->channels[slot].fd;
    if (!pool->work->next(pool->work->context, &worker->index)) {
        if (channel != NO_CHANNEL) {
            dismiss(pool, slot);
        }
        return true;
    }
    if (channel == NO_CHANNEL) {
        worker->pid = fork_with_channel(&channel);
        if (worker->pid < 0) {
            return lsk_fail(error, "cannot start a worker: %s. Lower --jobs", g_strerror(errno));
        }
        if (worker->pid == 0) {
            serve(pool->work, channel);
        }
        pool->channels[slot].fd = channel;
        pool->busy++;
    }
    send(channel, &worker->index, sizeof worker->index, MSG_NOSIGNAL);
    return true;
}

static char *describe_loss(int status) {
    if (!WIFSIGNALED(status)) {
        return g_strdup_printf("its worker exited with status %d", WEXITSTATUS(status));
    }
    return WTERMSIG(status) == SIGPROF
               ? g_strdup("its worker spun without getting anywhere")
               : g_strdup_printf("its worker died (%s)", strsignal(WTERMSIG(status)));
}

static bool collect(struct pool *pool, uint32_t slot, GError **error) {
    g_autoptr(json_object) record = receive_record(pool->channels[slot].fd);
    g_autofree char *loss = record == NULL ? describe_loss(dismiss(pool, slot)) : NULL;
    return pool->work->collect(pool->work->context, pool->workers[slot].index, record, loss, error);
}

bool lsk_crew_is_stopped(const struct lsk_crew *crew) {
    return crew->stop != NULL && *crew->stop != 0;
}

static bool is_abandoned(const struct lsk_work *work) {
    return lsk_crew_is_stopped(&work->crew) ||
           (work->deadline != 0 && g_get_monotonic_time() >= work->deadline);
}

bool lsk_work_run(const struct lsk_work *work, GError **error) {
    const uint32_t jobs = work->crew.jobs;
    g_autofree struct worker *workers = g_new0(struct worker, jobs);
    g_autofree struct pollfd *channels = g_new0(struct pollfd, jobs);
    struct pool pool = {work, workers, channels, 0};
    bool going = true;
    for (uint32_t slot = 0; slot < jobs; slot++) {
        channels[slot] = (struct pollfd){.fd = NO_CHANNEL, .events = POLLIN};
        going = going && (is_abandoned(work) || assign(&pool, slot, error));
    }
    while (going && pool.busy > 0 && !is_abandoned(work)) {
        const bool ready = poll(channels, jobs, POLL_MS) > 0;
        for (uint32_t slot = 0; ready && going && slot < jobs; slot++) {
            if (channels[slot].revents != 0) {
                going = collect(&pool, slot, error) && assign(&pool, slot, error);
            }
        }
    }
    for (uint32_t slot = 0; slot < jobs; slot++) {
        if (channels[slot].fd != NO_CHANNEL) {
            dismiss(&pool, slot);
        }
    }
    return going;
}
