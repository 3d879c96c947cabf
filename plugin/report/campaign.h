/* A finished campaign or suite, for a terminal and for scripts. */
#ifndef LSK_REPORT_CAMPAIGN_H
#define LSK_REPORT_CAMPAIGN_H

#include "search/campaign.h"
#include "search/suite.h"

void lsk_report_campaign(GString *text, const struct lsk_campaign *campaign);
json_object *lsk_json_campaign(const struct lsk_campaign *campaign);
/* Parts of that, which the page has too. */
void lsk_json_add_tally(json_object *object, const struct lsk_tally *tally);
json_object *lsk_json_group(const struct lsk_group *group);
json_object *lsk_json_rung(const struct lsk_rung *rung);

void lsk_report_test(GString *text, const struct lsk_test *test);
void lsk_report_suite(GString *text, const struct lsk_suite *suite);
json_object *lsk_json_suite(const struct lsk_suite *suite);
void lsk_report_junit(GString *text, const struct lsk_suite *suite, GDateTime *started);

/* "desync, not pass: The consoles disagree...". The caller frees it. */
char *lsk_describe_test(const struct lsk_test *test);

#endif
