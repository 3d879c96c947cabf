/* Input that looks at the game: steps and bots.
 *
 * They act between frames, when every console stands still, and their keys hold for the frame that
 * each console begins next. */
#ifndef LSK_RUN_PILOTS_H
#define LSK_RUN_PILOTS_H

#include "checks/scripts.h"

struct lsk_pilot {
    guint step;      /* the one that it waits at or presses */
    uint32_t frames; /* since that press began */
    lsk_time on_since;
    bool steers; /* seeded play must wait */
    uint16_t keys;
};

void lsk_pilot_frame(struct lsk_pilot *pilot, const struct lsk_scenario *scenario,
                     struct lsk_scripts *scripts, const struct lsk_console *console);
/* A run that stopped at a step did not test what it was meant to. */
void lsk_pilot_finish(const struct lsk_pilot *pilot, const struct lsk_scenario *scenario,
                      uint32_t player, struct lsk_findings *findings);

#endif
