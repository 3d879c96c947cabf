/* Finds a ROM's symbol files, tells their formats apart, and checks that they belong to it. */
#include "symbols/elf.h"
#include "symbols/text.h"

#include <elf.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

enum {
    MAX_TEXT_MIB = 64,
    MAX_FILE_MIB = 1024,
    HEADING_BYTES = 4096,
};

typedef bool text_reader(struct lsk_symbols *symbols, struct lsk_text *text, GError **error);

static bool starts_with(GBytes *file, const char *magic) {
    return g_bytes_get_size(file) >= strlen(magic) &&
           memcmp(g_bytes_get_data(file, NULL), magic, strlen(magic)) == 0;
}

static bool is_elf(GBytes *file) {
    return starts_with(file, "\177ELF");
}

static bool is_archive(GBytes *file) {
    return starts_with(file, "PK\3\4") || starts_with(file, "7z\xBC\xAF");
}

static GBytes *map_file(const char *path, GError **error) {
    GStatBuf status;
    if (g_stat(path, &status) != 0) {
        lsk_fail(error, "%s: %s.", path, g_strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        lsk_fail(error, "%s is not a file.", path);
    } else if (status.st_size > (off_t)MAX_FILE_MIB << 20) {
        lsk_fail(error, "%s is larger than the limit of %d MiB.", path, MAX_FILE_MIB);
    } else {
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
        return file ? g_mapped_file_get_bytes(file) : NULL;
    }
    return NULL;
}

/* The file as UTF-8 with no byte-order mark, or NULL if it is not text. */
static char *decode_text(GBytes *file) {
    size_t size = 0;
    const char *data = g_bytes_get_data(file, &size);
    if (starts_with(file, "\xFF\xFE") || starts_with(file, "\xFE\xFF")) {
        return g_convert(data, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, NULL);
    }
    size_t mark = starts_with(file, "\xEF\xBB\xBF") ? 3 : 0;
    return memchr(data, '\0', size) ? NULL : g_strndup(data + mark, size - mark);
}

static const char *skip_comments(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n\f");
        if (*text != ';') {
            return text;
        }
        text = strchrnul(text, '\n');
    }
}

/* By content, since two formats share ".map" and three ".sym". */
static text_reader *reader_for(const char *text) {
    static const struct {
        const char *pattern;
        text_reader *read;
    } formats[] = {
        {"^[[:xdigit:]]+:[[:xdigit:]]|^BOOT:|^[[:xdigit:]]+ \\w+\\r?\\n", lsk_read_rgbds_sym},
        {"^SUMMARY:|^\\w+ [Bb]ank #", lsk_read_rgbds_map},
        {"^DEF ", lsk_read_sdcc_noi},
        {"^M:|^L:", lsk_read_sdcc_cdb},
        {"^ASxxxx Linker|Decimal Bytes \\(Attributes\\)", lsk_read_sdcc_map},
    };
    g_autofree char *heading = g_strndup(skip_comments(text), HEADING_BYTES);
    for (size_t i = G_N_ELEMENTS(formats); i-- > 0;) {
        if (g_regex_match_simple(formats[i].pattern, heading, G_REGEX_RAW, 0)) {
            return formats[i].read;
        }
    }
    return NULL;
}

static bool read_text(struct lsk_symbols *symbols, const char *path, GBytes *file, GError **error) {
    if (g_bytes_get_size(file) > (size_t)MAX_TEXT_MIB << 20) {
        return lsk_fail(error, "%s is larger than the limit of %d MiB.", path, MAX_TEXT_MIB);
    }
    g_autofree char *contents = decode_text(file);
    if (contents && !*skip_comments(contents)) {
        return lsk_fail(error, "%s holds no symbols: link the ROM again, or remove it.", path);
    }
    text_reader *read = contents ? reader_for(contents) : NULL;
    if (!read) {
        return lsk_fail(error,
                        "%s is not a Game Boy symbol file. Give the .sym or .map of rgblink, or "
                        "the .cdb, .noi or .map of sdcc's linker.",
                        path);
    }
    struct lsk_text text = {.path = path, .rest = contents};
    return read(symbols, &text, error);
}

static bool read_file(struct lsk_symbols *symbols, const char *path, GError **error) {
    g_autoptr(GBytes) file = map_file(path, error);
    if (!file) {
        return false;
    }
    g_ptr_array_add(symbols->paths, g_strdup(path));
    if (g_bytes_get_size(file) == 0) {
        return lsk_fail(error, "%s is empty: link the ROM again, or remove it.", path);
    }
    if (symbols->platform == LSK_PLATFORM_GB) {
        return read_text(symbols, path, file, error);
    }
    if (!is_elf(file)) {
        return lsk_fail(
            error, "%s is not an ELF file. Give the .elf that the GBA ROM was made from.", path);
    }
    symbols->elf = lsk_elf_open(symbols, path, error);
    return symbols->elf != NULL;
}

/* game.EXT, game.gb.EXT or GAME.EXT, whichever exists. */
static char *beside(const char *rom_path, const char *extension) {
    const char *dot = strrchr(rom_path, '.');
    int whole = (int)strlen(rom_path);
    int stem = dot && !strchr(dot, '/') ? (int)(dot - rom_path) : whole;
    g_autofree char *upper = g_ascii_strup(extension, -1);
    for (int i = 0; i < 4; i++) {
        g_autofree char *path =
            g_strdup_printf("%.*s.%s", i < 2 ? stem : whole, rom_path, i % 2 ? upper : extension);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            return g_steal_pointer(&path);
        }
    }
    return NULL;
}

/* sdcc's assembler leaves a listing named .sym, with addresses from before linking. */
static bool is_assembler_listing(const char *path) {
    g_autoptr(GBytes) file = map_file(path, NULL);
    return file &&
           (starts_with(file, "ASxxxx Assembler") || starts_with(file, "\fASxxxx Assembler"));
}

static bool read_files_beside(struct lsk_symbols *symbols, const char *rom_path, GError **error) {
    if (symbols->platform == LSK_PLATFORM_GBA) {
        g_autofree char *elf = beside(rom_path, "elf");
        return !elf || read_file(symbols, elf, error);
    }
    g_autofree char *cdb = beside(rom_path, "cdb");
    g_autofree char *noi = beside(rom_path, "noi");
    g_autofree char *sym = beside(rom_path, "sym");
    g_autofree char *map = beside(rom_path, "map");
    /* The .noi has all that sdcc's .sym and .map have, and no name in it is cut short. */
    bool wants_sym = sym && !cdb && !noi && !is_assembler_listing(sym);
    const char *const paths[] = {cdb, noi, wants_sym ? sym : NULL, noi ? NULL : map};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (paths[i] && !read_file(symbols, paths[i], error)) {
            return false;
        }
    }
    if (symbols->moved_name) {
        return lsk_fail(error,
                        "%s and %s are from different builds: they disagree on where '%s' is. "
                        "Remove the older one.",
                        (char *)symbols->paths->pdata[0], (char *)symbols->paths->pdata[1],
                        symbols->moved_name);
    }
    return true;
}

bool lsk_symbols_check_rom(struct lsk_symbols *symbols, const uint8_t *rom, size_t size,
                           GError **error) {
    if (symbols->elf) {
        return (size >= SELFMAG && memcmp(rom, ELFMAG, SELFMAG) == 0) ||
               lsk_elf_check_rom(symbols->elf, rom, size, error);
    }
    if (symbols->last_rom_bank > 1 &&
        (size_t)symbols->last_rom_bank * LSK_GB_ROM_BANK_BYTES >= size) {
        return lsk_fail(error,
                        "%s is from another build than the ROM, which has no bank %d. Link the "
                        "ROM again.",
                        (char *)symbols->paths->pdata[0], symbols->last_rom_bank);
    }
    return true;
}

static bool load(struct lsk_symbols *symbols, const char *rom_path, const char *symbols_path,
                 GError **error) {
    g_autoptr(GBytes) rom = map_file(rom_path, error);
    if (!rom) {
        return false;
    }
    if (!symbols_path && is_elf(rom)) {
        return read_file(symbols, rom_path, error);
    }
    if (!(symbols_path ? read_file(symbols, symbols_path, error)
                       : read_files_beside(symbols, rom_path, error))) {
        return false;
    }
    return is_archive(rom) || is_elf(rom) ||
           lsk_symbols_check_rom(symbols, g_bytes_get_data(rom, NULL), g_bytes_get_size(rom),
                                 error);
}

struct lsk_symbols *lsk_symbols_open(const char *rom_path, const char *symbols_path,
                                     enum lsk_platform platform, GError **error) {
    struct lsk_symbols *symbols = lsk_table_new(platform);
    if (!load(symbols, rom_path, symbols_path, error)) {
        g_clear_pointer(&symbols, lsk_symbols_free);
    }
    return symbols;
}
