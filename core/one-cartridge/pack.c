/* Packs a multiboot image in the BIOS's LZ77 format, to be unpacked in place from the top of work
 * RAM.
 *
 *     clash-pack IMAGE OUTPUT */
#include <glib.h>
#include <stdint.h>

enum {
    LZ77_TAG = 0x10,
    WINDOW = 4096,
    SHORTEST_MATCH = 3,
    LONGEST_MATCH = 18,
    WORK_RAM_BYTES = 0x40000,
};

struct match {
    size_t length;
    size_t distance;
};

static struct match longest_match(const uint8_t *image, size_t size, size_t at) {
    const size_t most = MIN(size - at, LONGEST_MATCH);
    struct match best = {0};
    for (size_t distance = 1; distance <= MIN(at, WINDOW) && best.length < most; distance++) {
        const uint8_t *earlier = image + at - distance;
        size_t length = 0;
        if (earlier[best.length] == image[at + best.length]) {
            while (length < most && earlier[length] == image[at + length]) {
                length++;
            }
        }
        best = length > best.length ? (struct match){length, distance} : best;
    }
    return best;
}

static void append(GString *packed, size_t byte) {
    g_string_append_c(packed, (char)(uint8_t)byte);
}

/* Returns the most by which unpacking ever has written more than it has read. */
static gssize pack(const uint8_t *image, size_t size, GString *packed) {
    for (size_t shift = 0; shift < 32; shift += 8) {
        append(packed, (size << 8 | LZ77_TAG) >> shift);
    }
    gssize lead = 0;
    size_t flags_at = 0;
    for (size_t at = 0, item = 0; at < size; item++) {
        if (item % 8 == 0) {
            flags_at = packed->len;
            append(packed, 0);
        }
        const struct match match = longest_match(image, size, at);
        if (match.length < SHORTEST_MATCH) {
            append(packed, image[at++]);
        } else {
            ((uint8_t *)packed->str)[flags_at] |= (uint8_t)(0x80 >> item % 8);
            append(packed, (match.length - SHORTEST_MATCH) << 4 | (match.distance - 1) >> 8);
            append(packed, match.distance - 1);
            at += match.length;
        }
        lead = MAX(lead, (gssize)at - (gssize)packed->len);
    }
    while (packed->len % 4 != 0) {
        append(packed, 0);
    }
    return lead;
}

int main(int count, char **arguments) {
    g_autoptr(GError) error = NULL;
    g_autofree char *image = NULL;
    gsize size = 0;
    if (count != 3 || !g_file_get_contents(arguments[1], &image, &size, &error)) {
        g_printerr("%s\n", error != NULL ? error->message : "usage: clash-pack IMAGE OUTPUT");
        return 1;
    }
    g_autoptr(GString) packed = g_string_new(NULL);
    const gssize lead = pack((const uint8_t *)image, size, packed);
    if (lead + (gssize)packed->len > WORK_RAM_BYTES) {
        g_printerr("%s is too large to unpack in work RAM\n", arguments[1]);
        return 1;
    }
    if (!g_file_set_contents(arguments[2], packed->str, (gssize)packed->len, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    return 0;
}
