#include "support.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *scratch;

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED) {
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char *scratch_path(const char *name) {
    if (scratch == NULL) {
        scratch = g_dir_make_tmp("linksoak-test-XXXXXX", NULL);
        atexit(remove_scratch);
    }
    return g_build_filename(scratch, name, NULL);
}

void write_scratch_bytes(const char *name, const void *bytes, size_t size) {
    g_autofree char *path = scratch_path(name);
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
}

void write_scratch(const char *name, const char *text) {
    write_scratch_bytes(name, text, strlen(text));
}

/* Commands use these folders unquoted, so one with a space in its path goes by a link. */
static char **with_folder(char **environment, const char *name, const char *folder) {
    g_autofree char *link = NULL;
    if (strpbrk(folder, " \t") != NULL) {
        g_autofree char *hidden = g_strconcat(".", name, NULL);
        link = scratch_path(hidden);
        assert_true(symlink(folder, link) == 0 || errno == EEXIST);
    }
    return g_environ_setenv(environment, name, link != NULL ? link : folder, TRUE);
}

outcome *shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *path = g_strconcat(BUILD_DIR ":", g_getenv("PATH"), NULL);
    g_auto(GStrv) environment = g_get_environ();
    environment = g_environ_setenv(environment, "PATH", path, TRUE);
    environment = with_folder(environment, "SOURCE", SOURCE_DIR);
    environment = with_folder(environment, "BUILD", BUILD_DIR);
    environment = with_folder(environment, "ROMS", BUILD_DIR "/roms");
    environment = with_folder(environment, "PROBES", BUILD_DIR "/probes");

    g_autofree char *folder = scratch_path(".");
    char *words[] = {"/bin/bash", "-c", command, NULL};
    outcome *result = g_new0(outcome, 1);
    int status = 0;
    assert_true(g_spawn_sync(folder, words, environment, G_SPAWN_DEFAULT, NULL, NULL, &result->out,
                             &result->err, &status, NULL));
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    result->json = json_tokener_parse(result->out);
    if (strstr(result->err, "Sanitizer") != NULL || strstr(result->err, "runtime error:") != NULL) {
        fail_msg("%s\n%s", command, result->err);
    }
    return result;
}

void outcome_free(outcome *result) {
    g_free(result->out);
    g_free(result->err);
    json_object_put(result->json);
    g_free(result);
}

json_object *json_at(const outcome *result, const char *pointer) {
    json_object *found = NULL;
    if (result->json == NULL || json_pointer_get(result->json, pointer, &found) != 0) {
        fail_msg("%s is not in:\n%s%s", pointer, result->out, result->err);
    }
    return found;
}

const char *text_at(const outcome *result, const char *pointer) {
    return json_object_get_string(json_at(result, pointer));
}

int64_t number_at(const outcome *result, const char *pointer) {
    return json_object_get_int64(json_at(result, pointer));
}

uint64_t peeked(const outcome *result, const char *where, uint32_t player) {
    g_autofree char *pointer = g_strdup_printf("/peek/%s/%u", where, player);
    const char *hex = text_at(result, pointer);
    uint64_t value = 0;
    for (size_t end = strlen(hex); end > 0; end -= 2) {
        value = value << 8 | (uint64_t)(g_ascii_xdigit_value(hex[end - 2]) << 4 |
                                        g_ascii_xdigit_value(hex[end - 1]));
    }
    return value;
}

void assert_verdict(const outcome *result, const char *verdict) {
    if (strcmp(text_at(result, "/verdict"), verdict) != 0) {
        fail_msg("expected %s:\n%s", verdict, result->out);
    }
    assert_int_equal(result->status, strcmp(verdict, "pass") == 0           ? 0
                                     : strcmp(verdict, "inconclusive") == 0 ? 3
                                                                            : 1);
}
