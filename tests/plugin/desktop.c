#include "desktop.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 180,
    POLL_MICROSECONDS = 100000,
};

static GPid server;
static GPid manager;
static GPid program;

static void lead_group(gpointer unused G_GNUC_UNUSED) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static GPid spawn(const char *command, const char *log) {
    g_autofree char *line = g_strdup_printf("PATH='%s':$PATH SOURCE='%s' ROMS='%s/roms'; "
                                            "exec env %s >%s 2>&1",
                                            BUILD_DIR, SOURCE_DIR, BUILD_DIR, command, log);
    g_autofree char *folder = scratch_path(".");
    char *words[] = {"/bin/bash", "-c", line, NULL};
    GPid child = 0;
    write_scratch(log, "");
    assert_true(g_spawn_async(folder, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, lead_group, NULL,
                              &child, NULL));
    return child;
}

static void stop(GPid *child, int signal) {
    if (*child != 0) {
        kill(-*child, signal);
        waitpid(*child, NULL, 0);
        *child = 0;
    }
}

static void keep_waiting(gint64 since, const char *what) {
    if (g_get_monotonic_time() - since > (gint64)PATIENCE_SECONDS * G_USEC_PER_SEC) {
        g_autoptr(outcome) log = shell("tail -n 60 log");
        photograph("timed-out");
        fail_msg("waited in vain for: %s\n%s", what, log->out);
    }
    g_usleep(POLL_MICROSECONDS);
}

static bool succeeds(const char *command) {
    g_autoptr(outcome) result = shell("%s", command);
    return result->status == 0;
}

void await(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (const gint64 since = g_get_monotonic_time(); !succeeds(command);) {
        keep_waiting(since, command);
    }
}

void must(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(outcome) result = shell("%s", command);
    if (result->status != 0) {
        fail_msg("%s\n%s%s", command, result->out, result->err);
    }
}

int desktop_open(UNUSED_STATE) {
    g_autofree char *home = scratch_path("home");
    g_setenv("HOME", home, TRUE);
    g_setenv("XDG_CONFIG_HOME", home, TRUE);
    g_setenv("XDG_RUNTIME_DIR", home, TRUE);
    g_setenv("TMPDIR", home, TRUE);
    /* The dummy driver would serve only a program's first window. */
    g_setenv("SDL_AUDIODRIVER", "disk", TRUE);
    g_setenv("SDL_DISKAUDIOFILE", "/dev/null", TRUE);
    g_setenv("SDL_VIDEODRIVER", "x11", TRUE);
    g_setenv("QT_QPA_PLATFORM", "xcb", TRUE);
    g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
    must("mkdir -m 700 home");

    server = spawn("Xvfb -displayfd 3 -screen 0 1400x900x24 -nolisten tcp -noreset 3>display",
                   "server.log");
    await("grep -q . display");
    g_autoptr(outcome) number = shell("echo -n :$(cat display)");
    g_setenv("DISPLAY", number->out, TRUE);
    manager = spawn("openbox --sm-disable --startup 'touch managed'", "manager.log");
    await("test -e home/managed");
    return 0;
}

int desktop_clear(UNUSED_STATE) {
    stop(&program, SIGKILL);
    return 0;
}

int desktop_close(UNUSED_STATE) {
    stop(&manager, SIGKILL);
    stop(&server, SIGTERM);
    return 0;
}

void launch(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    program = spawn(command, "log");
}

int await_exit(void) {
    int status = 0;
    for (const gint64 since = g_get_monotonic_time(); waitpid(program, &status, WNOHANG) == 0;) {
        keep_waiting(since, "the program to end");
    }
    program = 0;
    must("! grep -A 30 -E 'Sanitizer|runtime error:' log");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void await_log(int count, const char *pattern) {
    await("test $(grep -cE '%s' log) -ge %d", pattern, count);
}

long await_window(const char *pattern) {
    await("xdotool search --onlyvisible --name '%s' >window", pattern);
    g_autoptr(outcome) found = shell("cat window");
    return strtol(found->out, NULL, 10);
}

void press(long window, const char *keys) {
    await("xdotool windowactivate %ld && test $(xdotool getwindowfocus) = %ld", window, window);
    must("xdotool key %s", keys);
}

void photograph(const char *name) {
    must("mkdir -p $BUILD/screenshots && import -window root $BUILD/screenshots/%s.png", name);
}
