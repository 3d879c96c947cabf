/* The first few variables of a desync, read from every tick so that the page can plot them. */
#ifndef LSK_REPORT_HTML_FOLLOWED_H
#define LSK_REPORT_HTML_FOLLOWED_H

#include "run/run.h"

struct lsk_followed;

struct lsk_followed *lsk_followed_new(const struct lsk_run *run);
void lsk_followed_free(struct lsk_followed *followed);

/* A recorder's `read_tick`: their values, in the order of the failure's differences. */
char **lsk_followed_read(void *followed, const struct lsk_tick *tick);

#endif
