/* What a campaign's page opens with. */
#ifndef LSK_REPORT_HTML_CAMPAIGN_SUMMARY_H
#define LSK_REPORT_HTML_CAMPAIGN_SUMMARY_H

#include "search/campaign.h"

/* Its groups, borrowed: failures before doubts, and the commonest first. */
GPtrArray *lsk_campaign_commonest(const struct lsk_campaign *campaign);

/* The commonest failure; with none, whether the runs prove anything. */
enum lsk_verdict lsk_campaign_main_verdict(const struct lsk_campaign *campaign);

/* The caller frees it. */
char *lsk_campaign_sentence(const struct lsk_campaign *campaign);

#endif
