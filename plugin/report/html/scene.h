/* One run as the page shows it: its result, and the screens and events around its failure. */
#ifndef LSK_REPORT_HTML_SCENE_H
#define LSK_REPORT_HTML_SCENE_H

#include "run/run.h"

#include <json.h>

/* Replays `run`, which is finished. */
json_object *lsk_scene_new(const struct lsk_run *run, const char *command);

#endif
