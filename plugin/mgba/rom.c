#include "mgba/rom.h"

#include "base/files.h"
#include "mgba/cartridge.h"
#include "mgba/decoded.h"
#include "mgba/libmgba.h"
#include "mgba/spares.h"

#include <elf.h>

enum {
    GB_ROM_SIZE_CODE = 0x148,
    GB_HEADER_READ_BYTES = 0x200, /* mGBA knows no shorter file for a ROM */
    GB_SMALLEST_ROM = 0x8000,
    GB_LARGEST_SIZE_CODE = 8,
    GBA_HEADER_BYTES = 0xC0,
};

const char *lsk_platform_name(enum lsk_platform platform) {
    return platform == LSK_PLATFORM_GB ? "Game Boy" : "GBA";
}

/* To recognise a member, mGBA unpacks all of it. One past the limit is left for read_member(). */
static bool is_rom(struct VFile *file) {
    return file->size(file) > LSK_MAX_ROM_BYTES || mCoreIsCompatible(file) != mPLATFORM_NONE;
}

static bool fail_cut_short(const struct lsk_rom *rom, GError **error) {
    return lsk_fail(error,
                    "%s is cut short, at %zu bytes. Build or copy it again, at its full size",
                    rom->path, g_bytes_get_size(rom->file));
}

/* As far as its header tells. */
static size_t least_size(const struct lsk_rom *rom) {
    const uint8_t *bytes = g_bytes_get_data(rom->file, NULL);
    if (rom->platform == LSK_PLATFORM_GB) {
        const uint8_t code = bytes[GB_ROM_SIZE_CODE];
        return (size_t)GB_SMALLEST_ROM << (code <= GB_LARGEST_SIZE_CODE ? code : 0);
    }
    if (lsk_is_elf(rom->file)) {
        const Elf32_Ehdr *header = (const void *)bytes;
        return header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    }
    /* The first word branches to the code. */
    const size_t words = (size_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16);
    return MAX(bytes[2] < 0x80 ? (words + 3) * 4 : 0, GBA_HEADER_BYTES + 1);
}

static bool fail_unknown(const struct lsk_rom *rom, GError **error) {
    gsize size = 0;
    const char *bytes = g_bytes_get_data(rom->file, &size);
    const char *what = "not a Game Boy or GBA ROM";
    const char *cure =
        "Give the .gb, .gbc or .gba file that your build makes, with its header fixed";
    if (size < GB_HEADER_READ_BYTES) {
        what = size == 0 ? "empty" : "cut short, or not a Game Boy or GBA ROM";
    }
    if (size > 2 && (memcmp(bytes, "PK", 2) == 0 || memcmp(bytes, "7z", 2) == 0)) {
        what = "an archive that is cut short or damaged";
    } else if (size > 0 && g_utf8_validate_len(bytes, size, NULL)) {
        what = "text, not a Game Boy or GBA ROM";
        cure = "If it is a scenario, end its name with .yaml";
    }
    return lsk_fail(error, "%s is %s. %s", rom->path, what, cure);
}

/* Closes the file. */
static bool read_member(struct lsk_rom *rom, struct VFile *file, GError **error) {
    const ssize_t size = file->size(file);
    uint8_t *bytes = size > 0 && size <= LSK_MAX_ROM_BYTES ? g_malloc((gsize)size) : NULL;
    file->seek(file, 0, SEEK_SET);
    const ssize_t count = bytes != NULL ? file->read(file, bytes, (size_t)size) : 0;
    file->close(file);
    rom->file = g_bytes_new_take(bytes, (gsize)MAX(count, 0));
    if (size > LSK_MAX_ROM_BYTES) {
        return lsk_fail(error, "%s is too large for a ROM: the limit is %d MiB", rom->path,
                        LSK_MAX_ROM_BYTES >> 20);
    }
    return count == size || fail_cut_short(rom, error);
}

static bool read_bytes(struct lsk_rom *rom, GError **error) {
    /* mGBA would wait for ever on a pipe. */
    struct VDir *archive =
        g_file_test(rom->path, G_FILE_TEST_IS_REGULAR) ? VDirOpenArchive(rom->path) : NULL;
    if (archive == NULL) {
        rom->file = lsk_read_file(rom->path, "ROM", LSK_MAX_ROM_BYTES, error);
        return rom->file != NULL;
    }
    struct VFile *member = VDirFindFirst(archive, is_rom);
    const bool read =
        member != NULL
            ? read_member(rom, member, error)
            : lsk_fail(error, "%s holds no Game Boy or GBA ROM. Pack the .gb, .gbc or .gba file",
                       rom->path);
    archive->close(archive);
    return read;
}

/* Each core copies its ROM, and needs an ELF only as far as the last segment. */
static GBytes *strip_elf(GBytes *file) {
    gsize size = 0;
    const char *bytes = g_bytes_get_data(file, &size);
    const Elf32_Ehdr *header = (const void *)bytes;
    const size_t table_end = header->e_phoff + header->e_phnum * sizeof(Elf32_Phdr);
    size_t end = MAX(table_end, sizeof *header);
    for (size_t at = header->e_phoff; at < table_end && table_end <= size;
         at += sizeof(Elf32_Phdr)) {
        Elf32_Phdr segment;
        memcpy(&segment, bytes + at, sizeof segment);
        end = MAX(end, (size_t)segment.p_offset + segment.p_filesz);
    }
    Elf32_Ehdr *stripped = g_memdup2(bytes, MIN(end, size));
    stripped->e_shoff = stripped->e_shnum = stripped->e_shstrndx = 0;
    return g_bytes_new_take(stripped, MIN(end, size));
}

static bool identify(struct lsk_rom *rom, GError **error) {
    gsize size = 0;
    const void *bytes = g_bytes_get_data(rom->file, &size);
    enum mPlatform platform = mPLATFORM_NONE;
    if (size > 0) {
        struct VFile *file = VFileFromConstMemory(bytes, size);
        platform = mCoreIsCompatible(file);
        file->close(file);
    }
    if (platform == mPLATFORM_NONE) {
        return fail_unknown(rom, error);
    }
    rom->platform = platform == mPLATFORM_GB ? LSK_PLATFORM_GB : LSK_PLATFORM_GBA;
    if (size < least_size(rom)) {
        return fail_cut_short(rom, error);
    }
    rom->bytes = platform == mPLATFORM_GBA && lsk_is_elf(rom->file) ? strip_elf(rom->file)
                                                                    : g_bytes_ref(rom->file);
    if (rom->platform == LSK_PLATFORM_GBA) {
        rom->cartridge = lsk_cartridge_new(&rom->bytes);
        rom->code = lsk_code_new(size);
    }
    return true;
}

struct lsk_rom *lsk_rom_open(const char *path, GError **error) {
    struct lsk_rom *rom = g_new0(struct lsk_rom, 1);
    rom->path = g_strdup(path);
    rom->spares = lsk_spares_new();
    if (!read_bytes(rom, error) || !identify(rom, error)) {
        g_clear_pointer(&rom, lsk_rom_free);
    }
    return rom;
}

void lsk_rom_free(struct lsk_rom *rom) {
    if (rom != NULL) {
        lsk_spares_free(rom->spares);
        g_free(rom->path);
        g_bytes_unref(rom->file);
        g_bytes_unref(rom->bytes);
        lsk_cartridge_free(rom->cartridge);
        lsk_code_free(rom->code);
        g_free(rom);
    }
}

char *lsk_rom_hash(const struct lsk_rom *rom) {
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, rom->file);
}

bool lsk_is_elf(GBytes *file) {
    return g_bytes_get_size(file) >= SELFMAG &&
           memcmp(g_bytes_get_data(file, NULL), ELFMAG, SELFMAG) == 0;
}
