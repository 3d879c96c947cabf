/* The keys that each console holds in each of its frames. */
#ifndef LSK_RIG_INPUTS_H
#define LSK_RIG_INPUTS_H

#include "base/error.h"
#include "base/platform.h"

enum {
    LSK_DEFAULT_PRESS_FRAMES = 5,
};

/* Frames count from the console's power-on. */
struct lsk_press {
    uint8_t players;
    uint16_t keys; /* a bit for each enum lsk_key */
    uint32_t frame;
    uint32_t length;
};

/* "p2:START@420+5", "all:A,DOWN@30". */
bool lsk_press_parse(const char *text, enum lsk_platform platform, uint32_t players,
                     struct lsk_press *press, GError **error);
char *lsk_press_format(const struct lsk_press *press);

/* "A,DOWN". */
bool lsk_keys_parse(const char *text, enum lsk_platform platform, uint16_t *keys, GError **error);
char *lsk_keys_format(uint16_t keys);
uint16_t lsk_all_keys(enum lsk_platform platform);

/* It borrows `presses`, an array of struct lsk_press. */
struct lsk_script {
    const GArray *presses;
    uint16_t random_keys; /* played from the seed once a console's presses are over */
    uint32_t random_from; /* and not before this frame */
};

struct lsk_inputs;

struct lsk_inputs *lsk_inputs_new(const struct lsk_script *script, uint64_t seed);
void lsk_inputs_free(struct lsk_inputs *inputs);

/* Quickest when a console's frames come in order. */
uint16_t lsk_inputs_keys(struct lsk_inputs *inputs, uint32_t player, uint32_t frame);
/* The same with no seeded play. */
uint16_t lsk_inputs_presses(struct lsk_inputs *inputs, uint32_t player, uint32_t frame);

#endif
