#include "support.h"

#include "base/files.h"
#include "mgba/rom.h"

#include <glib/gstdio.h>
#include <string.h>

static struct lsk_symbols *opened;

int enter_scratch(void **state) {
    static const char blank[1 << 16];
    *state = g_dir_make_tmp("linksoak symbols é XXXXXX", NULL);
    assert_int_equal(g_chdir(*state), 0);
    write_file("game.gb", blank, sizeof blank);
    return 0;
}

int leave_scratch(void **state) {
    g_autofree char *path = *state;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_clear_pointer(&opened, lsk_symbols_free);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_remove(name);
    }
    return g_rmdir(path);
}

void write_file(const char *path, const char *data, gssize size) {
    assert_true(
        g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
}

char *read_file(const char *path, size_t *size) {
    char *data = NULL;
    assert_true(g_file_get_contents(path, &data, size, NULL));
    return data;
}

void copy_file(const char *from, const char *to) {
    size_t size = 0;
    g_autofree char *data = read_file(from, &size);
    write_file(to, data, (gssize)size);
}

struct lsk_symbols *try_open(const char *rom, const char *symbols_path, GError **error) {
    lsk_symbols_free(opened);
    g_autoptr(GBytes) bytes = lsk_read_file(rom, "ROM", SIZE_MAX, NULL);
    const struct lsk_rom image = {.path = (char *)rom,
                                  .platform = g_str_has_suffix(rom, ".gb") ? LSK_PLATFORM_GB
                                                                           : LSK_PLATFORM_GBA,
                                  .file = bytes};
    opened = lsk_symbols_open(&image, symbols_path, error);
    return opened;
}

struct lsk_symbols *open_symbols(const char *rom, const char *symbols_path) {
    g_autoptr(GError) error = NULL;
    if (!try_open(rom, symbols_path, &error)) {
        fail_msg("%s", error->message);
    }
    return opened;
}

void assert_open_fails(const char *rom, const char *symbols_path, const char *words) {
    g_autoptr(GError) error = NULL;
    assert_null(try_open(rom, symbols_path, &error));
    assert_mentions(g_strdup(error->message), words);
}

struct lsk_place resolve(struct lsk_symbols *symbols, const char *where) {
    g_autoptr(GError) error = NULL;
    struct lsk_place place;
    if (!lsk_symbols_resolve(symbols, where, &place, &error)) {
        fail_msg("%s", error->message);
    }
    return place;
}

void assert_place(struct lsk_symbols *symbols, const char *where, int32_t bank, uint32_t offset,
                  uint32_t size) {
    struct lsk_place place = resolve(symbols, where);
    if (place.address.bank != bank || place.address.offset != offset || place.size != size) {
        fail_msg("%s is %d:0x%X:%u", where, place.address.bank, place.address.offset, place.size);
    }
}

void assert_refused(struct lsk_symbols *symbols, const char *where, const char *words) {
    g_autoptr(GError) error = NULL;
    struct lsk_place place;
    if (lsk_symbols_resolve(symbols, where, &place, &error)) {
        fail_msg("%s was accepted", where);
    } else {
        assert_mentions(g_strdup(error->message), words);
    }
}

void assert_text(char *text, const char *expected) {
    assert_string_equal(text ? text : "(null)", expected);
    g_free(text);
}

void assert_mentions(char *text, const char *words) {
    if (!text || !strstr(text, words)) {
        fail_msg("\"%s\" lacks \"%s\"", text ? text : "(null)", words);
    }
    g_free(text);
}

char *list_fields(struct lsk_symbols *symbols, const char *where, const void *bytes) {
    struct lsk_place place = resolve(symbols, where);
    g_autoptr(GArray) fields = lsk_place_fields(&place, where);
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < fields->len; i++) {
        const struct lsk_field *field = &g_array_index(fields, struct lsk_field, i);
        g_autofree char *value = bytes ? lsk_field_format(field, bytes) : NULL;
        g_string_append_printf(list, "%s%s%s%s", i ? " " : "", field->name, value ? "=" : "",
                               value ? value : "");
    }
    return g_string_free(list, FALSE);
}
