/* A family and a seed make a case: a ROM, consoles, a cable and faults. */
#ifndef TESTS_MISBEHAVE_CASES_H
#define TESTS_MISBEHAVE_CASES_H

#include "scenario/scenario.h"

struct family {
    const char *name;
    enum lsk_platform platform;
    GByteArray *(*make_image)(GRand *random); /* NULL for the vandal ROM */
    uint32_t vices;                           /* that each of its cases has */
    uint32_t other_vices;                     /* that some have */
    uint32_t frames;
    uint32_t quick_seeds;
};

/* Writes the case's ROM to `image_path`, if it has one of its own. The caller frees them. */
struct lsk_settings *case_settings(const struct family *family, uint32_t seed,
                                   const char *image_path);

#endif
