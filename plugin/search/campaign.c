#include "search/campaign.h"

static void free_group(gpointer data) {
    struct lsk_group *group = data;
    g_free(group->cause);
    g_free(group->message);
    g_free(group->command);
    g_free(group->scenario);
    g_free(group->needs);
    g_ptr_array_unref(group->rules);
    g_ptr_array_unref(group->other_causes);
    g_free(group);
}

static void clear_rung(gpointer data) {
    struct lsk_rung *rung = data;
    g_free(rung->label);
    g_free(rung->rule);
    g_free(rung->command);
}

static void clear_limit(gpointer data) {
    struct lsk_limit *limit = data;
    for (guint index = 0; index < limit->rungs->len; index++) {
        clear_rung(&g_array_index(limit->rungs, struct lsk_rung, index));
    }
    g_array_unref(limit->rungs);
}

struct lsk_campaign *lsk_campaign_new(enum lsk_campaign_kind kind) {
    struct lsk_campaign *campaign = g_new0(struct lsk_campaign, 1);
    campaign->kind = kind;
    campaign->groups = g_ptr_array_new_with_free_func(free_group);
    campaign->lost = g_ptr_array_new_with_free_func(g_free);
    campaign->notices = g_ptr_array_new_with_free_func(g_free);
    campaign->places = g_array_new(FALSE, FALSE, sizeof(struct lsk_place_verdict));
    campaign->limits = g_array_new(FALSE, FALSE, sizeof(struct lsk_limit));
    g_array_set_clear_func(campaign->limits, clear_limit);
    return campaign;
}

void lsk_campaign_free(struct lsk_campaign *campaign) {
    g_free(campaign->title);
    g_free(campaign->command);
    g_free(campaign->method);
    g_free(campaign->folder);
    g_ptr_array_unref(campaign->groups);
    g_ptr_array_unref(campaign->lost);
    g_ptr_array_unref(campaign->notices);
    g_array_unref(campaign->places);
    g_array_unref(campaign->limits);
    g_free(campaign);
}

enum lsk_verdict lsk_campaign_verdict(const struct lsk_campaign *campaign) {
    for (guint index = 0; index < campaign->groups->len; index++) {
        const struct lsk_group *group = g_ptr_array_index(campaign->groups, index);
        if (lsk_verdict_is_failure(group->verdict)) {
            return group->verdict;
        }
    }
    const bool doubtful = campaign->groups->len > 0 || campaign->lost->len > 0 ||
                          campaign->interrupted || campaign->tally.verdicts[LSK_VERDICT_PASS] == 0;
    return doubtful ? LSK_VERDICT_INCONCLUSIVE : LSK_VERDICT_PASS;
}
