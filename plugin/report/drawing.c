#include "report/drawing.h"

enum {
    /* A console's frames are not in step with the run's, and a Game Boy's may be longer. */
    DRAWING_LEAD = 3,
};

uint64_t lsk_frame_at(lsk_time time) {
    return MAX((time + LSK_CLOCKS_PER_FRAME - 1) / LSK_CLOCKS_PER_FRAME, 1);
}

bool lsk_step_drawing(struct lsk_run *run, bool (*is_wanted)(const void *context, uint64_t frame),
                      const void *context) {
    if (run->options.screens) {
        bool drawing = false;
        for (uint64_t ahead = 1; ahead <= DRAWING_LEAD && !drawing; ahead++) {
            drawing = is_wanted(context, run->frames + ahead);
        }
        lsk_rig_set_drawing(run->rig, drawing);
    }
    return lsk_run_step(run);
}

static bool is_last(const void *run, uint64_t frame) {
    return frame == ((const struct lsk_run *)run)->frames;
}

struct lsk_run *lsk_replay_to_last_picture(const struct lsk_run *run) {
    struct lsk_run *again = lsk_run_new(
        run->scenario, &(struct lsk_run_options){.seed = run->options.seed, .screens = true});
    while (again->frames < run->frames) {
        lsk_step_drawing(again, is_last, run);
    }
    return again;
}
