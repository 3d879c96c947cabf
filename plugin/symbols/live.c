#include "symbols/live.h"

#include <string.h>

bool lsk_place_locate(const struct lsk_place *place, const struct lsk_console *console,
                      enum lsk_platform platform, struct lsk_address *address) {
    *address = place->address;
    for (uint32_t index = 0; index < place->indirections; index++) {
        uint32_t pointer = 0;
        lsk_console_read(console, *address, (uint8_t *)&pointer,
                         platform == LSK_PLATFORM_GB ? 2 : 4);
        *address =
            (struct lsk_address){GUINT32_FROM_LE(pointer) + place->offsets[index], LSK_BANK_MAPPED};
        if (pointer == 0 || lsk_memory_kind(platform, address->offset, 1) == LSK_MEMORY_UNMAPPED) {
            return false;
        }
    }
    return true;
}

bool lsk_place_read(const struct lsk_place *place, const struct lsk_console *console,
                    enum lsk_platform platform, uint8_t *bytes) {
    struct lsk_address address;
    if (!lsk_place_locate(place, console, platform, &address)) {
        memset(bytes, 0, place->size);
        return false;
    }
    lsk_console_read(console, address, bytes, place->size);
    return true;
}

uint8_t lsk_field_mask(const struct lsk_field *field, uint32_t byte) {
    if (field->bit_count == 0) {
        return UINT8_MAX;
    }
    const uint64_t bits = UINT64_MAX >> (64 - field->bit_count);
    return (uint8_t)(byte == 0 ? bits << field->bit_offset
                               : bits >> (8 * byte - field->bit_offset));
}

uint8_t *lsk_place_mask(const struct lsk_place *place) {
    uint8_t *mask = g_malloc0(place->size);
    g_autoptr(GArray) fields = lsk_place_fields(place, "");
    for (guint index = 0; index < fields->len; index++) {
        const struct lsk_field *field = &g_array_index(fields, struct lsk_field, index);
        for (uint32_t byte = 0; byte < field->size; byte++) {
            mask[field->offset + byte] |= lsk_field_mask(field, byte);
        }
    }
    return mask;
}

bool lsk_masked_equal(const uint8_t *first, const uint8_t *second, const uint8_t *mask,
                      uint32_t size) {
    uint8_t differing = 0;
    for (uint32_t index = 0; index < size; index++) {
        differing |= (first[index] ^ second[index]) & mask[index];
    }
    return differing == 0;
}
