#include "checks/inbox.h"

#include <glib.h>
#include <string.h>

enum {
    /* Beyond this, the readings that keep a message waiting longest are given up. */
    MOST_READINGS = 256,
};

struct reading {
    uint64_t taken[LSK_MAX_PLAYERS]; /* of each sender's messages */
};

struct queue {
    GArray *messages;
    uint64_t forgotten; /* from its front */
};

struct lsk_inbox {
    struct queue queues[LSK_MAX_PLAYERS];
    GArray *readings; /* never empty; the best first */
};

struct lsk_inbox *lsk_inbox_new(void) {
    struct lsk_inbox *inbox = g_new0(struct lsk_inbox, 1);
    for (uint32_t sender = 0; sender < LSK_MAX_PLAYERS; sender++) {
        inbox->queues[sender].messages = g_array_new(FALSE, FALSE, sizeof(struct lsk_message));
    }
    inbox->readings = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct reading)), 1);
    return inbox;
}

void lsk_inbox_free(struct lsk_inbox *inbox) {
    for (uint32_t sender = 0; sender < LSK_MAX_PLAYERS; sender++) {
        g_array_unref(inbox->queues[sender].messages);
    }
    g_array_unref(inbox->readings);
    g_free(inbox);
}

void lsk_inbox_expect(struct lsk_inbox *inbox, uint32_t sender, const struct lsk_message *message) {
    g_array_append_vals(inbox->queues[sender].messages, message, 1);
}

static struct lsk_message message_at(const struct queue *queue, uint64_t index) {
    return index - queue->forgotten < queue->messages->len
               ? g_array_index(queue->messages, struct lsk_message, index - queue->forgotten)
               : (struct lsk_message){0, LSK_NEVER};
}

static bool could_be(struct lsk_message sent, const struct lsk_message *got) {
    return sent.value == got->value && sent.time <= got->time;
}

static struct reading *reading_at(const GArray *readings, guint index) {
    return &g_array_index(readings, struct reading, index);
}

static struct lsk_awaited next_from(const struct lsk_inbox *inbox, const struct reading *reading,
                                    uint32_t sender) {
    const uint64_t taken = reading->taken[sender];
    return (struct lsk_awaited){message_at(&inbox->queues[sender], taken), sender, taken + 1};
}

static struct lsk_awaited oldest_in(const struct lsk_inbox *inbox, const struct reading *reading) {
    struct lsk_awaited oldest = next_from(inbox, reading, 0);
    for (uint32_t sender = 1; sender < LSK_MAX_PLAYERS; sender++) {
        const struct lsk_awaited next = next_from(inbox, reading, sender);
        oldest = next.message.time < oldest.message.time ? next : oldest;
    }
    return oldest;
}

static gint best_first(gconstpointer first, gconstpointer second, gpointer inbox) {
    const lsk_time left = oldest_in(inbox, first).message.time;
    const lsk_time right = oldest_in(inbox, second).message.time;
    return left != right ? (left > right ? -1 : 1) : memcmp(first, second, sizeof(struct reading));
}

static void keep_best(struct lsk_inbox *inbox, GArray *readings) {
    g_array_sort_with_data(readings, best_first, inbox);
    g_array_set_size(inbox->readings, 0);
    for (guint index = 0; index < readings->len && inbox->readings->len < MOST_READINGS; index++) {
        const struct reading *reading = reading_at(readings, index);
        if (index == 0 || memcmp(reading, reading - 1, sizeof *reading) != 0) {
            g_array_append_vals(inbox->readings, reading, 1);
        }
    }
}

/* It keeps the last one taken, to recognise a repeat, and moves the rest only now and then. */
static void forget_taken(struct lsk_inbox *inbox, uint32_t sender) {
    struct queue *queue = &inbox->queues[sender];
    uint64_t taken = UINT64_MAX;
    for (guint index = 0; index < inbox->readings->len; index++) {
        taken = MIN(taken, reading_at(inbox->readings, index)->taken[sender]);
    }
    if (taken - queue->forgotten > queue->messages->len / 2 + 1) {
        g_array_remove_range(queue->messages, 0, (guint)(taken - 1 - queue->forgotten));
        queue->forgotten = taken - 1;
    }
}

bool lsk_inbox_receive(struct lsk_inbox *inbox, const struct lsk_message *got) {
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(struct reading));
    for (guint index = 0; index < inbox->readings->len; index++) {
        for (uint32_t sender = 0; sender < LSK_MAX_PLAYERS; sender++) {
            struct reading reading = *reading_at(inbox->readings, index);
            if (could_be(message_at(&inbox->queues[sender], reading.taken[sender]++), got)) {
                g_array_append_val(readings, reading);
            }
        }
    }
    if (readings->len == 0) {
        return false;
    }
    keep_best(inbox, readings);
    for (uint32_t sender = 0; sender < LSK_MAX_PLAYERS; sender++) {
        forget_taken(inbox, sender);
    }
    return true;
}

enum lsk_mishap lsk_inbox_diagnose(const struct lsk_inbox *inbox, const struct lsk_message *got) {
    enum lsk_mishap mishap = LSK_MISHAP_NEVER_SENT;
    for (uint32_t sender = 0; sender < LSK_MAX_PLAYERS; sender++) {
        const struct queue *queue = &inbox->queues[sender];
        const uint64_t taken = reading_at(inbox->readings, 0)->taken[sender];
        if (taken > 0 && could_be(message_at(queue, taken - 1), got)) {
            return LSK_MISHAP_REPEATED;
        }
        for (uint64_t index = taken; index < queue->forgotten + queue->messages->len; index++) {
            mishap = could_be(message_at(queue, index), got) ? LSK_MISHAP_EARLY : mishap;
        }
    }
    return mishap;
}

struct lsk_awaited lsk_inbox_oldest(const struct lsk_inbox *inbox) {
    return oldest_in(inbox, reading_at(inbox->readings, 0));
}

struct lsk_awaited lsk_inbox_next_from(const struct lsk_inbox *inbox, uint32_t sender) {
    return next_from(inbox, reading_at(inbox->readings, 0), sender);
}

uint64_t lsk_inbox_size(const struct lsk_inbox *inbox) {
    uint64_t size = 0;
    for (uint32_t sender = 0; sender < LSK_MAX_PLAYERS; sender++) {
        size += inbox->queues[sender].messages->len;
    }
    return size;
}
