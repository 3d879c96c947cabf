#include "report/trace/waveform.h"

#include "cable/modes.h"

enum {
    MULTI_SLOT_BITS = 18, /* a start bit, the word, a stop bit */
    MULTI_STOP_BIT = 1 << 17,
};

static void draw(const struct lsk_pen *pen, lsk_time time, uint32_t player, enum lsk_wire wire,
                 uint64_t bit) {
    pen->draw(pen->context, time, player, wire, (bit & 1U) != 0);
}

static bool is_fed_by(const struct lsk_exchange *exchange, uint32_t player, uint32_t source) {
    return lsk_has_player(exchange->reached, player) && exchange->upstream[player] == source;
}

/* The word on a console's SI, if it moves at all. */
static bool shifted_in(const struct lsk_exchange *exchange, uint32_t player, uint64_t *word) {
    const struct lsk_transfer *transfer = &exchange->transfer;
    const uint32_t source = exchange->upstream[player];
    if (lsk_has_player(transfer->members, player) && !transfer->cancelled) {
        *word = transfer->received[player];
        return true;
    }
    *word = source != LSK_NOBODY ? transfer->sent[source] : 0;
    return source != LSK_NOBODY && lsk_has_player(transfer->members, source);
}

/* Highest bit first; data changes as SC falls. A delay holds back the last rising edge. */
static void draw_shifts(const struct lsk_exchange *exchange, uint32_t player,
                        const struct lsk_pen *pen) {
    const struct lsk_transfer *transfer = &exchange->transfer;
    const lsk_time period = LSK_CLOCKS_PER_SECOND / transfer->bits_per_second;
    const lsk_time last_rise = transfer->cancelled ? transfer->start + transfer->bits * period
                                                   : transfer->end - transfer->disturbance.delay;
    const uint32_t missed =
        player != transfer->owner ? transfer->disturbance.missed_edges[player] : 0;
    uint64_t incoming = 0;
    const bool si_moves = shifted_in(exchange, player, &incoming);
    for (uint32_t left = transfer->bits - MIN(missed, transfer->bits); left-- > 0;) {
        const lsk_time rise = last_rise - MIN(left * period, last_rise - transfer->start);
        const lsk_time fall = rise - MIN(period / 2, rise - transfer->start);
        if (rise > transfer->end) {
            break;
        }
        draw(pen, fall, player, LSK_WIRE_SC, 0);
        if (lsk_has_player(transfer->members, player)) {
            draw(pen, fall, player, LSK_WIRE_SO, transfer->sent[player] >> (left + missed));
        }
        if (si_moves) {
            draw(pen, fall, player, LSK_WIRE_SI, incoming >> left);
        }
        draw(pen, left == 0 ? transfer->end : rise, player, LSK_WIRE_SC, 1);
    }
}

static lsk_time bit_time(const struct lsk_transfer *transfer, uint32_t bit) {
    return lsk_earlier(transfer->end, transfer->start + (lsk_time)bit * LSK_CLOCKS_PER_SECOND /
                                                            transfer->bits_per_second);
}

/* Lowest bit first. */
static void draw_frame(const struct lsk_transfer *transfer, uint32_t player, enum lsk_wire wire,
                       uint32_t first_bit, uint32_t bits, uint32_t frame,
                       const struct lsk_pen *pen) {
    for (uint32_t bit = 0; bit < bits; bit++) {
        draw(pen, bit_time(transfer, first_bit + bit), player, wire, frame >> bit);
    }
}

/* Each console in the chain sends a frame on SD, then lowers SO to hand over. */
static void draw_round(const struct lsk_exchange *exchange, uint32_t player,
                       const struct lsk_pen *pen) {
    const struct lsk_transfer *transfer = &exchange->transfer;
    const bool heard = lsk_has_player(transfer->members, player) && !transfer->cancelled;
    draw(pen, transfer->start, player, LSK_WIRE_SC, 0);
    for (uint32_t slot = 0; lsk_has_player(transfer->members, slot); slot++) {
        const uint32_t word =
            heard ? (uint16_t)(transfer->received[player] >> 16 * slot) : transfer->sent[slot];
        const uint32_t bad_stop_bit =
            slot != player ? transfer->disturbance.flips[player] << 1 & MULTI_STOP_BIT : 0;
        draw_frame(transfer, player, LSK_WIRE_SD, slot * MULTI_SLOT_BITS, MULTI_SLOT_BITS,
                   (word << 1 | MULTI_STOP_BIT) ^ bad_stop_bit, pen);
        const lsk_time handover = bit_time(transfer, (slot + 1) * MULTI_SLOT_BITS);
        draw(pen, handover, player, LSK_WIRE_SD, 1);
        if (slot == player || is_fed_by(exchange, player, slot)) {
            draw(pen, handover, player, slot == player ? LSK_WIRE_SO : LSK_WIRE_SI, 0);
        }
    }
    draw(pen, transfer->end, player, LSK_WIRE_SC, 1);
}

static void draw_uart(const struct lsk_exchange *exchange, uint32_t player,
                      const struct lsk_pen *pen) {
    const struct lsk_transfer *transfer = &exchange->transfer;
    const struct lsk_disturbance *disturbance = &transfer->disturbance;
    if (player == transfer->owner) {
        draw_frame(transfer, player, LSK_WIRE_SO, 0, transfer->frame_bits, transfer->frame, pen);
    } else if (is_fed_by(exchange, player, transfer->owner)) {
        const bool replaced =
            lsk_has_player(transfer->members, player) &&
            (lsk_has_player(disturbance->blanked, player) || disturbance->lag[player] > 0);
        const uint32_t wrong_bits =
            replaced ? (uint32_t)transfer->received[player] ^ transfer->sent[transfer->owner]
                     : disturbance->flips[player];
        draw_frame(transfer, player, LSK_WIRE_SI, 0, transfer->frame_bits,
                   transfer->frame ^ wrong_bits << 1, pen);
    }
}

void lsk_waveform_draw(const struct lsk_exchange *exchange, const struct lsk_pen *pen) {
    const enum lsk_mode mode = exchange->transfer.mode;
    for (uint32_t player = 0; player < LSK_MAX_PLAYERS; player++) {
        if (!lsk_has_player(exchange->reached, player)) {
            continue;
        }
        if (lsk_mode_shifts(mode)) {
            draw_shifts(exchange, player, pen);
        } else if (mode == LSK_MODE_MULTI) {
            draw_round(exchange, player, pen);
        } else if (mode == LSK_MODE_UART) {
            draw_uart(exchange, player, pen);
        }
    }
}
