/* What one console passes to its send function, the other gets from its receive function: once,
 * and in order. */
#include "checks/check.h"

#include "mgba/memory.h"

#include <inttypes.h>

enum {
    GB_SP = 4,
    ARM_LR = 14,
    MOST_IN_FLIGHT = 1 << 20,
};

struct message {
    uint64_t value;
    lsk_time time;
};

struct station {
    struct lsk_check *check;
    GQueue sent;         /* and not yet received */
    GQueue received;     /* in this frame */
    GHashTable *returns; /* the places that receive returns to, each with a watch */
    bool is_receiving;
    uint64_t delivered; /* of its messages */
    uint64_t last_value;
};

struct delivery_check {
    struct lsk_check check;
    struct station stations[2];
};

static void note(const struct station *station, const struct lsk_console *console,
                 const struct lsk_hook *hook, GQueue *queue) {
    const struct lsk_scenario *scenario = station->check->context->scenario;
    struct message message = {.time = lsk_console_now(console)};
    if (hook->variable.where != NULL) {
        const struct lsk_place *place = &hook->variable.places[lsk_console_player(console)];
        uint8_t bytes[sizeof message.value];
        lsk_place_read(place, console, scenario->platform, bytes);
        message.value = (uint64_t)lsk_place_decode(place, bytes);
    } else {
        message.value = lsk_console_register(console, hook->register_index) >> hook->shift;
    }
    message.value &= UINT64_MAX >> (64 - 8 * hook->size);
    const GArray *blanks = scenario->checks.delivery.blanks;
    for (guint index = 0; index < blanks->len; index++) {
        if (g_array_index(blanks, uint64_t, index) == message.value) {
            return;
        }
    }
    g_queue_push_tail(queue, g_memdup2(&message, sizeof message));
}

static void send_called(void *context, struct lsk_console *console) {
    struct station *station = context;
    note(station, console, &station->check->context->scenario->checks.delivery.send,
         &station->sent);
}

static void receive_returned(void *context, struct lsk_console *console) {
    struct station *station = context;
    if (station->is_receiving) {
        station->is_receiving = false;
        note(station, console, &station->check->context->scenario->checks.delivery.receive,
             &station->received);
    }
}

static void receive_called(void *context, struct lsk_console *console) {
    struct station *station = context;
    uint32_t offset = lsk_console_register(console, ARM_LR) & ~1U;
    if (station->check->context->scenario->platform == LSK_PLATFORM_GB) {
        uint16_t top = 0;
        lsk_console_read(
            console, (struct lsk_address){lsk_console_register(console, GB_SP), LSK_BANK_MAPPED},
            (uint8_t *)&top, sizeof top);
        offset = GUINT16_FROM_LE(top);
    }
    station->is_receiving = true;
    if (g_hash_table_add(station->returns, GUINT_TO_POINTER(offset))) {
        lsk_console_watch(console, &(struct lsk_watch){.address = {offset, LSK_BANK_MAPPED},
                                                       .context = station,
                                                       .called = receive_returned});
    }
}

static void fail(const struct station *from, uint32_t sender, const struct message *got) {
    const struct message *due = from->sent.head != NULL ? from->sent.head->data : NULL;
    const char *cause = "a message was never sent";
    for (const GList *link = from->sent.head; link != NULL; link = link->next) {
        const struct message *later = link->data;
        if (later->value == got->value && later->time <= got->time) {
            cause = "a message was lost or overtaken";
        }
    }
    if (from->delivered > 0 && got->value == from->last_value) {
        cause = "a message came twice";
    }
    g_autofree char *expected = due != NULL && due->time <= got->time
                                    ? g_strdup_printf("0x%" PRIX64, due->value)
                                    : g_strdup("nothing");
    lsk_findings_fail(from->check->context->findings, LSK_VERDICT_VIOLATION, got->time, cause,
                      "p%u received 0x%" PRIX64 " where %s was due as p%u's message %" PRIu64
                      ": %s",
                      2 - sender, got->value, expected, sender + 1, from->delivered + 1, cause);
}

static void match(struct station *from, struct station *to, uint32_t sender) {
    while (to->received.length > 0) {
        g_autofree struct message *got = g_queue_pop_head(&to->received);
        const struct message *due = g_queue_peek_head(&from->sent);
        if (due == NULL || due->value != got->value || due->time > got->time) {
            fail(from, sender, got);
            g_queue_clear_full(&to->received, g_free);
            return;
        }
        from->delivered++;
        from->last_value = got->value;
        g_free(g_queue_pop_head(&from->sent));
    }
}

static void check_overdue(const struct station *from, uint32_t sender) {
    const struct lsk_check_context *context = from->check->context;
    const struct lsk_link *link = context->rig->link;
    const struct message *oldest = from->sent.head->data;
    const lsk_time since =
        lsk_later(lsk_later(oldest->time, link->first_exchange), lsk_whole_since(context->rig));
    if (since + context->scenario->checks.timeout <= link->barrier) {
        lsk_findings_fail(
            context->findings, LSK_VERDICT_VIOLATION, link->barrier, "a message never arrived",
            "p%u's message %" PRIu64 ", 0x%" PRIX64 ", sent at %.3f s, never arrived", sender + 1,
            from->delivered + 1, oldest->value, lsk_seconds(oldest->time));
    } else if (from->sent.length > MOST_IN_FLIGHT) {
        lsk_findings_halt(context->findings,
                          "p%u sent over a million messages that are not yet received. Check "
                          "--send and --no-message",
                          sender + 1);
    }
}

static void frame(struct lsk_check *check) {
    struct station *stations = ((struct delivery_check *)check)->stations;
    for (uint32_t sender = 0; sender < 2; sender++) {
        match(&stations[sender], &stations[1 - sender], sender);
        if (stations[sender].sent.length > 0) {
            check_overdue(&stations[sender], sender);
        }
    }
}

static void finish(struct lsk_check *check) {
    const struct station *stations = ((struct delivery_check *)check)->stations;
    if (stations[0].delivered + stations[1].delivered == 0) {
        lsk_findings_doubt(check->context->findings,
                           "No message was delivered. Check --send and --receive, and that the "
                           "functions are not inlined");
    } else {
        check->context->findings->checks_held++;
    }
}

static void clear(struct lsk_check *check) {
    for (uint32_t player = 0; player < 2; player++) {
        struct station *station = &((struct delivery_check *)check)->stations[player];
        g_queue_clear_full(&station->sent, g_free);
        g_queue_clear_full(&station->received, g_free);
        g_hash_table_unref(station->returns);
    }
}

struct lsk_check *lsk_delivery_check_new(const struct lsk_check_context *context) {
    const struct lsk_delivery_plan *plan = &context->scenario->checks.delivery;
    if (plan->send.function.where == NULL) {
        return NULL;
    }
    struct delivery_check *delivery = g_new0(struct delivery_check, 1);
    delivery->check = (struct lsk_check){.frame = frame, .finish = finish, .clear = clear};
    for (uint32_t player = 0; player < 2; player++) {
        struct station *station = &delivery->stations[player];
        station->check = &delivery->check;
        station->returns = g_hash_table_new(NULL, NULL);
        lsk_console_watch(context->rig->consoles[player],
                          &(struct lsk_watch){.address = plan->send.function.places[player].address,
                                              .context = station,
                                              .called = send_called});
        lsk_console_watch(
            context->rig->consoles[player],
            &(struct lsk_watch){.address = plan->receive.function.places[player].address,
                                .context = station,
                                .called = receive_called});
    }
    return &delivery->check;
}
