/* Results for a terminal. Each call appends to `text`; only hosts print. */
#ifndef LSK_REPORT_TEXT_H
#define LSK_REPORT_TEXT_H

#include "run/run.h"

/* `command` repeats the run, or is NULL. */
void lsk_report_run(GString *text, const struct lsk_run *run, const char *command);

/* Parts of that. */
void lsk_report_hazards(GString *text, const struct lsk_run *run);
void lsk_report_prints(GString *text, const struct lsk_findings *findings);

/* One line, with no end: its number, time and words. */
void lsk_report_transfer(GString *text, const struct lsk_transfer *transfer, uint32_t players);
/* "drop 12, latency 3410", or "none". */
void lsk_report_fault_counts(GString *text, const uint64_t *counts);

/* The same text with no control character but newlines, since ROMs, symbols and paths supply parts
 * of it. The caller frees it. */
char *lsk_text_for_terminal(const char *text);

#endif
