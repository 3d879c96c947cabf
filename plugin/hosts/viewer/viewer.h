/* All consoles of a take in one SDL2 window. */
#ifndef LSK_HOSTS_VIEWER_VIEWER_H
#define LSK_HOSTS_VIEWER_VIEWER_H

#include "hosts/viewer/take.h"

struct lsk_viewer_options {
    /* Called once, after lsk_run_finish: at the first failure, or else as the window closes. */
    void (*finished)(void *context, const struct lsk_take *take);
    void *context;
};

/* Returns when the window is closed. False if there is no display. */
bool lsk_viewer_play(const struct lsk_scenario *scenario, const struct lsk_viewer_options *options,
                     GError **error);

#endif
