#include "search/pack.h"

#include "scenario/file.h"

#include <errno.h>
#include <string.h>

static const char *const SYMBOL_SUFFIXES[] = {".elf", ".sym", ".noi", ".cdb", ".map"};

static bool copy_into(const char *path, const char *folder, GError **error) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *target = g_build_filename(folder, name, NULL);
    g_autofree char *contents = NULL;
    gsize size = 0;
    return g_file_get_contents(path, &contents, &size, error) &&
           g_file_set_contents(target, contents, (gssize)size, error);
}

/* game.elf and game.gba.elf, in either case, belong to game.gba. */
static bool holds_symbols_of(const char *name, const char *rom) {
    const char *dot = strrchr(rom, '.');
    const size_t stem = dot != NULL ? (size_t)(dot - rom) : strlen(rom);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t index = 0; index < G_N_ELEMENTS(SYMBOL_SUFFIXES); index++) {
        if (g_str_has_suffix(lower, SYMBOL_SUFFIXES[index])) {
            return g_ascii_strncasecmp(name, rom, stem) == 0 && name[stem] == '.';
        }
    }
    return false;
}

static bool copy_with_symbols(const char *path, const char *folder, GError **error) {
    g_autofree char *home = g_path_get_dirname(path);
    g_autofree char *rom = g_path_get_basename(path);
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return lsk_fail(error, "cannot make %s: %s", folder, g_strerror(errno));
    }
    g_autoptr(GDir) neighbours = g_dir_open(home, 0, error);
    bool copied = neighbours != NULL && copy_into(path, folder, error);
    for (const char *name = NULL; copied && (name = g_dir_read_name(neighbours)) != NULL;) {
        g_autofree char *neighbour = g_build_filename(home, name, NULL);
        copied = !holds_symbols_of(name, rom) || copy_into(neighbour, folder, error);
    }
    return copied;
}

bool lsk_pack(const struct lsk_settings *settings, const char *folder, GError **error) {
    if (g_file_test(folder, G_FILE_TEST_EXISTS)) {
        return lsk_fail(error, "--pack: %s is there already. Remove it, or give another", folder);
    }
    g_autoptr(lsk_settings) packed = lsk_settings_copy(settings);
    uint32_t count = 0;
    for (guint index = 0; index < packed->entries->len; index++) {
        struct lsk_setting *setting = g_ptr_array_index(packed->entries, index);
        if ((setting->key->flags & (LSK_KEY_PATH | LSK_KEY_FLAG_ONLY)) != LSK_KEY_PATH) {
            continue;
        }
        g_autofree char *old = setting->value;
        const size_t prefix = lsk_players_prefix_length(old);
        g_autofree char *place = g_strdup_printf("%s/%s-%u", folder, setting->key->name, ++count);
        g_autofree char *name = g_path_get_basename(old + prefix);
        setting->value = g_strdup_printf("%.*s%s/%s", (int)prefix, old, place, name);
        if (!copy_with_symbols(old + prefix, place, error)) {
            return false;
        }
    }
    g_autofree char *path = g_build_filename(folder, "campaign.yaml", NULL);
    return lsk_settings_write_file(packed, path, NULL, error);
}
