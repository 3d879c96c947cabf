#include "report/trace/exchange.h"

#include "cable/modes.h"

static bool sends(const struct lsk_transfer *transfer, uint32_t player) {
    const bool one_way = transfer->mode == LSK_MODE_UART || transfer->mode == LSK_MODE_GPIO;
    return one_way ? player == transfer->owner : lsk_has_player(transfer->members, player);
}

/* Whether the game takes a word of this transfer to be from `from`, plugged in or not. */
static bool hears(const struct lsk_cable *cable, const struct lsk_transfer *transfer,
                  uint32_t player, uint32_t from) {
    if (from == player || transfer->cancelled || !lsk_has_player(transfer->members, player)) {
        return false;
    }
    if (lsk_mode_shifts(transfer->mode)) {
        /* On the GBA cable, p1 takes its grounded SI for the answer of p2. */
        return cable->kind != LSK_CABLE_GBA || from == (player == 0 ? 1 : player - 1);
    }
    return transfer->mode == LSK_MODE_MULTI ||
           (transfer->mode == LSK_MODE_UART && from == transfer->owner);
}

/* Every word goes past the labeller, which may be following a packet. */
static void add_word(struct lsk_exchange *exchange, struct lsk_word word,
                     struct lsk_labels *labels) {
    const struct lsk_transfer *transfer = &exchange->transfer;
    word.label = labels != NULL ? lsk_labels_ask(labels, transfer, &word) : NULL;
    const bool intact = sends(transfer, word.from) && word.value == transfer->sent[word.from];
    if (word.from == word.player || !intact) {
        exchange->words[exchange->word_count++] = word;
    } else {
        g_free(word.label);
    }
}

struct lsk_exchange *lsk_exchange_new(const struct lsk_cable *cable,
                                      const struct lsk_transfer *transfer,
                                      struct lsk_labels *labels) {
    struct lsk_exchange *exchange = g_new0(struct lsk_exchange, 1);
    exchange->transfer = *transfer;
    exchange->reached = transfer->members | (lsk_wires_peers(cable, transfer->owner) &
                                             (uint8_t)~lsk_transfer_cut_off(transfer));
    for (uint8_t player = 0; player < cable->players; player++) {
        exchange->upstream[player] = (uint8_t)lsk_wires_upstream(cable, player);
        if (sends(transfer, player)) {
            add_word(exchange, (struct lsk_word){player, player, transfer->sent[player], NULL},
                     labels);
        }
        for (uint8_t from = 0; from < cable->players; from++) {
            const uint32_t shift = transfer->mode == LSK_MODE_MULTI ? 16U * from : 0;
            const uint32_t value =
                (uint32_t)(transfer->received[player] >> shift) & lsk_low_bits(transfer->bits);
            if (hears(cable, transfer, player, from)) {
                add_word(exchange, (struct lsk_word){player, from, value, NULL}, labels);
            }
        }
    }
    return exchange;
}

const char *lsk_exchange_absence(const struct lsk_exchange *exchange, uint32_t player) {
    if (lsk_has_player(exchange->transfer.members, player)) {
        return NULL;
    }
    return lsk_has_player(exchange->reached, player) ? "not listening" : "cut off";
}
