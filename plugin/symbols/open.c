/* Reads a ROM's symbol files into a table, and checks that they belong to it. */
#include "base/files.h"
#include "mgba/rom.h"
#include "symbols/calls.h"
#include "symbols/elf.h"
#include "symbols/sdcc.h"

#include <xxhash.h>

enum {
    MAX_TEXT_BYTES = 64 << 20,
    TABLES_KEPT = LSK_MAX_PLAYERS,
};

struct file {
    const char *path;
    GBytes *bytes;
};

static void clear_file(void *file) {
    g_bytes_unref(((struct file *)file)->bytes);
}

static void free_tables(void *tables) {
    g_ptr_array_unref(tables);
}

/* A campaign builds its scenario again for each failure that it reports. */
static GPtrArray *recent_tables(void) {
    static GPrivate key = G_PRIVATE_INIT(free_tables);
    if (!g_private_get(&key)) {
        g_private_set(&key, g_ptr_array_new_with_free_func((GDestroyNotify)lsk_symbols_free));
    }
    return g_private_get(&key);
}

/* By name and content, and not by folder: a scenario file reaches a ROM by another path. */
static uint64_t identify(const GArray *files, const struct lsk_rom *rom) {
    uint64_t identity = (uint64_t)rom->platform << 1 | rom->is_packed;
    for (guint i = 0; i < files->len; i++) {
        const struct file *file = &g_array_index(files, struct file, i);
        g_autofree char *name = g_path_get_basename(file->path);
        identity = XXH3_64bits_withSeed(g_bytes_get_data(file->bytes, NULL),
                                        g_bytes_get_size(file->bytes), identity + g_str_hash(name));
    }
    return identity;
}

static bool parse_file(struct lsk_symbols *symbols, const struct file *file, GError **error) {
    g_ptr_array_add(symbols->paths, g_strdup(file->path));
    if (g_bytes_get_size(file->bytes) == 0) {
        return lsk_fail(error, "%s is empty: link the ROM again, or remove it", file->path);
    }
    if (symbols->platform == LSK_PLATFORM_GB || !lsk_is_elf(file->bytes)) {
        return lsk_read_symbol_text(symbols, file->path, file->bytes, error);
    }
    symbols->elf = lsk_elf_open(file->path, file->bytes, error);
    if (symbols->elf) {
        lsk_elf_read_symbols(symbols->elf, symbols);
    }
    return symbols->elf != NULL;
}

static bool parse_files(struct lsk_symbols *symbols, const GArray *files, GError **error) {
    for (guint i = 0; i < files->len; i++) {
        if (!parse_file(symbols, &g_array_index(files, struct file, i), error)) {
            return false;
        }
    }
    lsk_table_index(symbols);
    return !symbols->moved_name ||
           lsk_fail(error,
                    "%s and %s are from different builds: they disagree on where '%s' is. Remove "
                    "the older one",
                    (char *)symbols->paths->pdata[0], (char *)symbols->paths->pdata[1],
                    symbols->moved_name);
}

static struct lsk_symbols *table_of(const GArray *files, const struct lsk_rom *rom,
                                    GError **error) {
    GPtrArray *recent = recent_tables();
    const uint64_t identity = identify(files, rom);
    for (guint i = 0; i < recent->len; i++) {
        if (((struct lsk_symbols *)recent->pdata[i])->identity == identity) {
            return g_atomic_rc_box_acquire(recent->pdata[i]);
        }
    }
    struct lsk_symbols *symbols = lsk_table_new(rom->platform);
    symbols->rom_is_packed = rom->is_packed;
    if (!parse_files(symbols, files, error)) {
        lsk_symbols_free(symbols);
        return NULL;
    }
    if (recent->len == TABLES_KEPT) {
        g_ptr_array_remove_index(recent, 0);
    }
    symbols->identity = identity;
    g_ptr_array_add(recent, g_atomic_rc_box_acquire(symbols));
    return symbols;
}

static bool check_rom(const struct lsk_symbols *symbols, const struct lsk_rom *rom,
                      GError **error) {
    if (symbols->elf) {
        return lsk_elf_check_rom(symbols->elf, rom, error);
    }
    const char *path = symbols->paths->len > 0 ? symbols->paths->pdata[0] : NULL;
    if (symbols->last_rom_bank > 1 &&
        (size_t)symbols->last_rom_bank * LSK_GB_ROM_BANK_BYTES >= g_bytes_get_size(rom->file)) {
        return lsk_fail(error,
                        "%s is from another build than the ROM, which has no bank %d. Link the "
                        "ROM again",
                        path, symbols->last_rom_bank);
    }
    if (lsk_calls_miss_main(symbols, rom->file)) {
        return lsk_fail(error,
                        "%s is from another build than the ROM, which never calls its main. Give "
                        "the symbols that were linked with %s",
                        path, rom->path);
    }
    return rom->platform != LSK_PLATFORM_GB || lsk_sdcc_functions_fit(symbols, rom->file) ||
           lsk_fail(error,
                    "%s is from another build than the ROM, whose functions end in other places. "
                    "Link the ROM again",
                    path);
}

static bool add_file(GArray *files, const char *path, enum lsk_platform platform, GError **error) {
    const size_t most = platform == LSK_PLATFORM_GB ? MAX_TEXT_BYTES : LSK_MAX_ROM_BYTES;
    const struct file file = {path, lsk_read_file(path, "symbol file", most, error)};
    g_array_append_val(files, file);
    return file.bytes != NULL;
}

static struct lsk_symbols *open_table(const struct lsk_rom *rom, const char *path, GError **error) {
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct file));
    g_array_set_clear_func(files, clear_file);
    g_autoptr(GPtrArray) beside = path ? g_ptr_array_new() : lsk_symbol_files_beside(rom);
    bool read = !path || add_file(files, path, rom->platform, error);
    for (guint i = 0; read && i < beside->len; i++) {
        read = add_file(files, beside->pdata[i], rom->platform, error);
    }
    if (!path && lsk_is_elf(rom->file)) {
        const struct file itself = {rom->path, g_bytes_ref(rom->file)};
        g_array_append_val(files, itself);
    }
    struct lsk_symbols *symbols = read ? table_of(files, rom, error) : NULL;
    if (symbols && !check_rom(symbols, rom, error)) {
        g_clear_pointer(&symbols, lsk_symbols_free);
    }
    return symbols;
}

/* Files beside the ROM that are damaged or stale say nothing against the one that was named. */
static bool check_against_beside(const struct lsk_symbols *named, const struct lsk_rom *rom,
                                 const char *path, GError **error) {
    struct lsk_symbols *own =
        named->linker != LSK_LINKER_UNKNOWN ? open_table(rom, NULL, NULL) : NULL;
    const bool fits = !own || !lsk_calls_favour(own, named, rom->file) ||
                      lsk_fail(error,
                               "%s is from another build than the ROM, whose calls go to the "
                               "labels in %s. Leave it out, and that file is read",
                               path, (char *)own->paths->pdata[0]);
    lsk_symbols_free(own);
    return fits;
}

struct lsk_symbols *lsk_symbols_open(const struct lsk_rom *rom, const char *path, GError **error) {
    struct lsk_symbols *symbols = open_table(rom, path, error);
    if (symbols && path && !check_against_beside(symbols, rom, path, error)) {
        g_clear_pointer(&symbols, lsk_symbols_free);
    }
    return symbols;
}
