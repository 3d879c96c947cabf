/* What the manual's pieces of C take for granted. */
#include "net/hardened/hardened.h"

#include <linksoak/linksoak.h>

struct mCore {
    void (*setKeys)(struct mCore *core, uint32_t keys);
};

extern struct mCore *first_core;
extern struct mCore *second_core;
extern uint64_t seed;
extern uint32_t keys;
extern bool playing;

extern uint16_t frames_since_boot;
void wait_vblank(void);
uint8_t read_pad(void);
uint8_t state_checksum(void);
void step_game(const uint8_t *pads);
void draw(void);
void show_error(uint8_t status);
