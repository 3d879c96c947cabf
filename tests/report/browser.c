#include "browser.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 240,
};

static struct {
    GPid process;
    FILE *to;
    FILE *from;
    int last_id;
    char *session;
    char *page;
    json_object *reply;
    GString *complaints;
} browser;

static const char *field(json_object *message, const char *pointer) {
    json_object *found = NULL;
    return json_pointer_get(message, pointer, &found) == 0 && found != NULL
               ? json_object_get_string(found)
               : "";
}

static void note_event(json_object *event) {
    static const char *const always[] = {"Runtime.exceptionThrown", "Runtime.consoleAPICalled",
                                         "Log.entryAdded", "Page.javascriptDialogOpening", NULL};
    const char *method = field(event, "/method");
    const char *url = field(event, "/params/request/url");
    if (g_strv_contains(always, method) ||
        (strcmp(method, "Network.requestWillBeSent") == 0 && !g_str_has_prefix(url, "data:") &&
         g_strcmp0(url, browser.page) != 0)) {
        g_string_append_printf(browser.complaints, "%s\n", json_object_get_string(event));
    }
}

/* `format` gives the members of the parameters' object. */
G_GNUC_PRINTF(2, 3)
static void call(const char *method, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *parameters = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(browser.to, "{\"id\":%d,\"method\":\"%s\",%s\"params\":{%s}}%c", ++browser.last_id,
            method, browser.session != NULL ? browser.session : "", parameters, '\0');
    fflush(browser.to);
    do {
        g_autofree char *line = NULL;
        size_t size = 0;
        if (getdelim(&line, &size, '\0', browser.from) <= 0) {
            fail_msg(
                "Chromium has gone. To see why, run: chromium --headless --dump-dom about:blank");
        }
        json_object_put(browser.reply);
        browser.reply = json_tokener_parse(line);
        note_event(browser.reply);
    } while (g_ascii_strtoll(field(browser.reply, "/id"), NULL, 10) != browser.last_id);
    assert_string_equal(field(browser.reply, "/error"), "");
}

static void spawn(void) {
    g_autofree char *profile = scratch_path("profile");
    g_autofree char *profile_flag = g_strconcat("--user-data-dir=", profile, NULL);
    const char *const words[] = {
        g_getenv("CHROMIUM") != NULL ? g_getenv("CHROMIUM") : "chromium",
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--remote-debugging-pipe",
        "--window-size=1280,1400",
        profile_flag,
        geteuid() == 0 ? "--no-sandbox" : NULL, /* it does not start as root otherwise */
        NULL,
    };
    int commands[2];
    int replies[2];
    assert_true(g_unix_open_pipe(commands, FD_CLOEXEC, NULL));
    assert_true(g_unix_open_pipe(replies, FD_CLOEXEC, NULL));
    assert_true(g_spawn_async_with_pipes_and_fds(
        NULL, words, NULL,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
        -1, -1, -1, (int[]){commands[0], replies[1]}, (int[]){3, 4}, 2, &browser.process, NULL,
        NULL, NULL, NULL));
    close(commands[0]);
    close(replies[1]);
    browser.to = fdopen(commands[1], "w");
    browser.from = fdopen(replies[0], "r");
}

int browser_start(UNUSED_STATE) {
    static const char *const domains[] = {"Runtime.enable", "Log.enable", "Network.enable",
                                          "Page.enable"};
    browser.complaints = g_string_new(NULL);
    spawn();
    call("Target.createTarget", "\"url\":\"about:blank\"");
    call("Target.attachToTarget", "\"targetId\":\"%s\",\"flatten\":true",
         field(browser.reply, "/result/targetId"));
    browser.session =
        g_strdup_printf("\"sessionId\":\"%s\",", field(browser.reply, "/result/sessionId"));
    for (size_t index = 0; index < G_N_ELEMENTS(domains); index++) {
        call(domains[index], "%s", "");
    }
    return 0;
}

int browser_stop(UNUSED_STATE) {
    fclose(browser.to); /* it leaves when its pipe closes */
    waitpid(browser.process, NULL, 0);
    fclose(browser.from);
    return 0;
}

const char *browser_eval(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *expression = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *whole = g_strdup_printf(
        "(async ($) => { await new Promise(requestAnimationFrame); return String(await (%s)); })"
        "((selector) => document.querySelector(selector))",
        expression);
    json_object *quoted = json_object_new_string(whole);
    call("Runtime.evaluate", "\"expression\":%s,\"awaitPromise\":true",
         json_object_to_json_string(quoted));
    json_object_put(quoted);
    assert_string_equal(field(browser.reply, "/result/exceptionDetails"), "");
    return field(browser.reply, "/result/result/value");
}

char *browser_text(const char *selector) {
    return g_strdup(browser_eval("$(`%s`).textContent", selector));
}

void assert_shows(const char *selector, const char *part) {
    g_autofree char *text = browser_text(selector);
    assert_contains(text, part);
}

void browser_open(const char *name) {
    g_autofree char *path = scratch_path(name);
    assert_true(g_file_test(path, G_FILE_TEST_IS_REGULAR));
    alarm(PATIENCE_SECONDS); /* a page that never gets ready must not hang the suite */
    g_free(browser.page);
    browser.page = g_filename_to_uri(path, NULL, NULL);
    g_string_truncate(browser.complaints, 0);
    call("Page.navigate", "\"url\":\"%s\"", browser.page);
    while (strcmp(browser_eval("document.body?.dataset.ready"), "true") != 0) {
        assert_string_equal(browser.complaints->str, "");
    }
    browser_eval("new Promise(requestAnimationFrame)");
}

void browser_prefer(const char *color_scheme) {
    call("Emulation.setEmulatedMedia",
         "\"features\":[{\"name\":\"prefers-color-scheme\",\"value\":\"%s\"}]", color_scheme);
}

void browser_press(const char *key) {
    static const struct {
        const char *key;
        int code;
        const char *text;
    } known[] = {
        {"Tab", 9, ""},   {"Enter", 13, "\\r"},  {"End", 35, ""},
        {"Home", 36, ""}, {"ArrowLeft", 37, ""}, {"ArrowRight", 39, ""},
    };
    int code = 0;
    const char *text = "";
    for (size_t index = 0; index < G_N_ELEMENTS(known); index++) {
        if (strcmp(key, known[index].key) == 0) {
            code = known[index].code;
            text = known[index].text;
        }
    }
    call("Input.dispatchKeyEvent",
         "\"type\":\"keyDown\",\"key\":\"%s\",\"windowsVirtualKeyCode\":%d,\"text\":\"%s\"", key,
         code, text);
    call("Input.dispatchKeyEvent", "\"type\":\"keyUp\",\"key\":\"%s\"", key);
}

static void mouse(const char *type, const char *selector, double across, double down, int wheel) {
    const char *place = browser_eval(
        "(($(`%s`).scrollIntoView({block: 'nearest'}), box = $(`%s`).getBoundingClientRect()), "
        "`\"x\":${box.x + %f * box.width},\"y\":${box.y + %f * box.height}`)",
        selector, selector, across, down);
    call("Input.dispatchMouseEvent",
         "\"type\":\"%s\",%s,\"button\":\"%s\",\"clickCount\":1,\"deltaX\":0,\"deltaY\":%d", type,
         place, wheel != 0 ? "none" : "left", wheel);
}

void browser_click(const char *selector, double across, double down) {
    mouse("mousePressed", selector, across, down, 0);
    mouse("mouseReleased", selector, across, down, 0);
}

void browser_drag(const char *selector, double from_across, double to_across) {
    mouse("mousePressed", selector, from_across, 0.5, 0);
    mouse("mouseMoved", selector, to_across, 0.5, 0);
    mouse("mouseReleased", selector, to_across, 0.5, 0);
}

void browser_wheel(const char *selector, int amount) {
    mouse("mouseWheel", selector, 0.5, 0.5, amount);
}

const char *browser_complaints(void) {
    browser_eval("0");
    return browser.complaints->str;
}
