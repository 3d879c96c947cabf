#include "mgba/rom.h"

#include "mgba/cartridge.h"
#include "mgba/decoded.h"
#include "mgba/libmgba.h"

#include <errno.h>
#include <sys/stat.h>

enum {
    MAX_ROM_BYTES = 256 << 20, /* an ELF carries its debug information too */
    GB_ROM_SIZE_CODE = 0x148,
    GB_SMALLEST_ROM = 0x8000,
    GB_LARGEST_SIZE_CODE = 8,
    GBA_HEADER_BYTES = 0xC0,
};

const char *lsk_platform_name(enum lsk_platform platform) {
    return platform == LSK_PLATFORM_GB ? "Game Boy" : "GBA";
}

static bool is_rom(struct VFile *file) {
    return mCoreIsCompatible(file) != mPLATFORM_NONE;
}

static struct VFile *open_image(const char *path) {
    struct VDir *archive = VDirOpenArchive(path);
    if (archive == NULL) {
        return VFileOpen(path, O_RDONLY);
    }
    struct VFile *member = VDirFindFirst(archive, is_rom);
    struct VFile *copy = NULL;
    if (member != NULL) {
        const ssize_t size = MIN(member->size(member), MAX_ROM_BYTES + 1);
        copy = VFileMemChunk(NULL, (size_t)size);
        member->seek(member, 0, SEEK_SET);
        if (member->read(member, copy->map(copy, (size_t)size, MAP_WRITE), (size_t)size) != size) {
            copy->truncate(copy, 0);
        }
        member->close(member);
    }
    archive->close(archive);
    return copy != NULL ? copy : VFileMemChunk(NULL, 0);
}

static bool check_whole(const struct lsk_rom *rom, GError **error) {
    gsize size = 0;
    const uint8_t *bytes = g_bytes_get_data(rom->bytes, &size);
    gsize least = GBA_HEADER_BYTES + 1;
    if (rom->platform == LSK_PLATFORM_GB) {
        const uint8_t code = bytes[GB_ROM_SIZE_CODE];
        least = (gsize)GB_SMALLEST_ROM << (code <= GB_LARGEST_SIZE_CODE ? code : 0);
    }
    return size >= least ||
           lsk_fail(error,
                    "%s is cut short: it has %zu bytes and its header needs %zu. Build or copy it "
                    "again, padded to its full size",
                    rom->path, size, least);
}

static bool read_image(struct lsk_rom *rom, struct VFile *file, GError **error) {
    const ssize_t size = file->size(file);
    if (size > MAX_ROM_BYTES) {
        return lsk_fail(error, "%s is too large for a ROM: the limit is %d MB", rom->path,
                        MAX_ROM_BYTES >> 20);
    }
    const enum mPlatform platform = size > 0 ? mCoreIsCompatible(file) : mPLATFORM_NONE;
    if (platform == mPLATFORM_NONE) {
        return lsk_fail(error,
                        "%s is %s. Give the .gb, .gbc or .gba file that your build makes, with its "
                        "header fixed",
                        rom->path,
                        size > 0 ? "not a Game Boy or GBA ROM" : "empty, or holds no ROM");
    }
    rom->platform = platform == mPLATFORM_GB ? LSK_PLATFORM_GB : LSK_PLATFORM_GBA;
    uint8_t *bytes = g_malloc((gsize)size);
    file->seek(file, 0, SEEK_SET);
    const ssize_t count = file->read(file, bytes, (size_t)size);
    rom->bytes = g_bytes_new_take(bytes, (gsize)size);
    rom->cartridge = platform == mPLATFORM_GBA ? lsk_cartridge_new(rom->bytes) : NULL;
    rom->code =
        rom->platform == LSK_PLATFORM_GBA ? lsk_code_new(g_bytes_get_size(rom->bytes)) : NULL;
    return (count == size || lsk_fail(error, "cannot read all of %s", rom->path)) &&
           check_whole(rom, error);
}

struct lsk_rom *lsk_rom_open(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        lsk_fail(error, "%s is not a file: give the ROM itself", path);
        return NULL;
    }
    struct VFile *file = open_image(path);
    if (file == NULL) {
        lsk_fail(error, "cannot open the ROM %s: %s", path, g_strerror(errno));
        return NULL;
    }
    struct lsk_rom *rom = g_new0(struct lsk_rom, 1);
    rom->path = g_strdup(path);
    if (!read_image(rom, file, error)) {
        g_clear_pointer(&rom, lsk_rom_free);
    }
    file->close(file);
    return rom;
}

void lsk_rom_free(struct lsk_rom *rom) {
    if (rom != NULL) {
        g_free(rom->path);
        g_bytes_unref(rom->bytes);
        lsk_cartridge_free(rom->cartridge);
        lsk_code_free(rom->code);
        g_free(rom);
    }
}

char *lsk_rom_hash(const struct lsk_rom *rom) {
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, rom->bytes);
}
