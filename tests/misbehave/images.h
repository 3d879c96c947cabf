/* ROM images made from a seed. The caller frees each. */
#ifndef TESTS_MISBEHAVE_IMAGES_H
#define TESTS_MISBEHAVE_IMAGES_H

#include <glib.h>

#define PICK(random, array) (array)[g_rand_int_range(random, 0, G_N_ELEMENTS(array))]

static inline guint32 below(GRand *random, guint32 limit) {
    return (guint32)g_rand_int_range(random, 0, (gint32)limit);
}

static inline GByteArray *random_bytes(GRand *random, guint size) {
    GByteArray *bytes = g_byte_array_set_size(g_byte_array_new(), size);
    for (guint index = 0; index < size; index++) {
        bytes->data[index] = (guint8)g_rand_int(random);
    }
    return bytes;
}

/* Random bytes behind a valid header. Most crash within a few instructions. */
GByteArray *gb_noise(GRand *random);
GByteArray *gba_noise(GRand *random);

/* Random instructions that exist, in a loop that takes interrupts, runs from ROM or RAM, and keeps
 * its registers pointing at the hardware, at RAM and at itself. */
GByteArray *gb_babble(GRand *random);
GByteArray *gba_babble(GRand *random);

#endif
