/* Drawing costs more than emulating, so a run draws only the frames that somebody wants. */
#ifndef LSK_REPORT_DRAWING_H
#define LSK_REPORT_DRAWING_H

#include "run/run.h"

/* The frame, counted from 1, by whose end the time has come. */
uint64_t lsk_frame_at(lsk_time time);

/* lsk_run_step(), such that the screens are whole after each frame that is wanted. */
bool lsk_step_drawing(struct lsk_run *run, bool (*is_wanted)(const void *context, uint64_t frame),
                      const void *context);

/* A new run that stands where this one does, with its screens drawn. */
struct lsk_run *lsk_replay_to_last_picture(const struct lsk_run *run);

#endif
