#include "report/trace/event.h"

const char *const LSK_EVENT_NAMES[LSK_EVENT_KIND_COUNT] = {
    "pins", "fault", "power", "interrupt", "transfer", "tick", "hazard", "print",
};

void lsk_event_free(struct lsk_event *event) {
    if (event->kind == LSK_EVENT_TRANSFER) {
        for (uint32_t index = 0; index < event->exchange->word_count; index++) {
            g_free(event->exchange->words[index].label);
        }
        g_free(event->exchange);
    }
    g_strfreev(event->values);
    g_free(event->text);
    g_free(event);
}
