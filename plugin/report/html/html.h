/* The report: one HTML file that needs nothing else. Its pictures and timeline come from replaying
 * the run, so a run that is never reported pays nothing for them. Each call writes the whole file
 * or nothing. */
#ifndef LSK_REPORT_HTML_HTML_H
#define LSK_REPORT_HTML_HTML_H

#include "base/error.h"

struct lsk_campaign;
struct lsk_run;

/* `run` is finished, and `command` repeats it. */
bool lsk_html_write_run(const struct lsk_run *run, const char *command, const char *path,
                        GError **error);

/* Replays the commonest failures from their scenario files. */
bool lsk_html_write_campaign(const struct lsk_campaign *campaign, const char *path, GError **error);

#endif
