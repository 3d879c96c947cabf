#include "mgba/cartridge.h"

#include "mgba/libmgba.h"
#include "mgba/rom.h"

#include <mgba-util/crc32.h>
#include <mgba/internal/gba/gba.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MIRRORED_SIZE = 1 << 20,
};

struct lsk_cartridge {
    int pages;
    size_t size;
    uint32_t checksum;
};

/* Small ROMs too: of one whose size is no power of two, mGBA leaks a mapping with each core. */
struct lsk_cartridge *lsk_cartridge_new(GBytes **image) {
    gsize size = 0;
    const void *bytes = g_bytes_get_data(*image, &size);
    if (size > SIZE_CART0 || size == MIRRORED_SIZE || lsk_is_elf(*image) ||
        lsk_mgba_says(GBAIsMB, *image)) {
        return NULL;
    }
    struct lsk_cartridge *cartridge = g_new(struct lsk_cartridge, 1);
    *cartridge =
        (struct lsk_cartridge){memfd_create("rom", MFD_CLOEXEC), size, doCrc32(bytes, size)};
    g_autoptr(GMappedFile) file = write(cartridge->pages, bytes, size) == (ssize_t)size
                                      ? g_mapped_file_new_from_fd(cartridge->pages, FALSE, NULL)
                                      : NULL;
    if (file == NULL) {
        lsk_cartridge_free(cartridge);
        return NULL;
    }
    g_bytes_unref(*image);
    *image = g_mapped_file_get_bytes(file);
    return cartridge;
}

void lsk_cartridge_free(struct lsk_cartridge *cartridge) {
    if (cartridge != NULL) {
        close(cartridge->pages);
        g_free(cartridge);
    }
}

void lsk_cartridge_insert(const struct lsk_cartridge *cartridge, struct mCore *core) {
    struct GBA *board = core->board;
    struct GBAMemory *memory = &board->memory;
    GBALoadNull(board);
    const void *mapped = mmap(memory->rom, cartridge->size, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_FIXED, cartridge->pages, 0);
    g_assert(mapped == memory->rom);
    board->pristineRomSize = cartridge->size;
    board->romCrc32 = cartridge->checksum;
    /* Any other size is a flash cartridge's, with zeros after the ROM. */
    if ((cartridge->size & (cartridge->size - 1)) == 0) {
        memory->romSize = cartridge->size;
        memory->romMask = (uint32_t)cartridge->size - 1;
    }
    GBAVFameDetect(&memory->vfame, memory->rom, memory->romSize);
}
