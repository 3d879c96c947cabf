#include "discover/recording.h"

#include "run/run.h"

enum {
    MOST_CHANGES = 8 << 20,
};

static void finished(void *context, const struct lsk_transfer *transfer) {
    struct lsk_recording *recording = context;
    lsk_traffic_add(&recording->traffic, transfer);
    if (transfer->disturbance.delay > LSK_CLOCKS_PER_FRAME) {
        const struct lsk_period stall = {transfer->start, transfer->end};
        g_array_append_val(recording->stalls, stall);
    }
}

static bool has_room(const struct lsk_recording *recording) {
    uint64_t changes = 0;
    for (uint32_t player = 0; player < recording->players; player++) {
        changes += lsk_diary_size(recording->diaries[player]);
    }
    return changes < MOST_CHANGES;
}

void lsk_recording_forget(struct lsk_recording *recording, const GArray *streams) {
    for (uint32_t player = 0; player < recording->players; player++) {
        for (guint index = 0; index < streams->len; index++) {
            lsk_diary_make_scratch(recording->diaries[player],
                                   g_array_index(streams, uint32_t, index));
        }
    }
}

struct lsk_recording *lsk_recording_new(const struct lsk_settings *settings,
                                        const struct lsk_layout *layout, const GArray *streams,
                                        GError **error) {
    g_autoptr(lsk_scenario) scenario = lsk_scenario_new(settings, error);
    if (scenario == NULL) {
        return NULL;
    }
    struct lsk_recording *recording = g_new0(struct lsk_recording, 1);
    recording->settings = lsk_settings_copy(settings);
    recording->layout = layout;
    recording->players = scenario->players;
    recording->stalls = g_array_new(FALSE, FALSE, sizeof(struct lsk_period));

    g_autoptr(lsk_run) run =
        lsk_run_new(scenario, &(struct lsk_run_options){.seed = scenario->seed});
    struct lsk_link *link = run->rig->link;
    lsk_link_observe(link, &(struct lsk_link_observer){.context = recording, .finished = finished});
    for (uint32_t player = 0; player < scenario->players; player++) {
        recording->diaries[player] = lsk_diary_new(layout, run->rig->consoles[player], link);
    }
    lsk_recording_forget(recording, streams);
    while (lsk_run_step(run) && has_room(recording)) {
    }
    recording->linked_at = link->first_exchange;
    recording->keys_from = lsk_scenario_boot_time(scenario, scenario->seed, 0) +
                           (lsk_time)scenario->script.random_from * LSK_CLOCKS_PER_FRAME;
    recording->end = link->barrier;
    return recording;
}

void lsk_recording_free(struct lsk_recording *recording) {
    for (uint32_t player = 0; player < recording->players; player++) {
        lsk_diary_free(recording->diaries[player]);
    }
    g_array_unref(recording->stalls);
    lsk_settings_free(recording->settings);
    g_free(recording);
}
