#include "report/trace/vcd.h"

#include "report/trace/waveform.h"

#include <inttypes.h>

enum {
    /* 100 ns. Finer would slow sigrok, which makes a sample of every step. */
    STEPS_PER_SECOND = 10000000,
    /* A wire keeps its last bit past the edge that samples it. */
    HOLD_CLOCKS = 4,
    FAULT_PULSE_CLOCKS = 1024,
    FAULT_SIGNAL = LSK_MAX_PLAYERS * LSK_WIRE_COUNT,
    SIGNAL_COUNT,
};

struct change {
    lsk_time time;
    uint32_t signal;
    bool high;
};

struct lsk_vcd {
    uint32_t players;
    lsk_time from;
    bool started; /* the first levels are written */
    uint64_t step;
    bool levels[SIGNAL_COUNT];
    lsk_time drawn_until[SIGNAL_COUNT];
    GArray *changes; /* that are still to be written */
};

static uint64_t step_at(lsk_time time) {
    return time / LSK_CLOCKS_PER_SECOND * STEPS_PER_SECOND +
           time % LSK_CLOCKS_PER_SECOND * STEPS_PER_SECOND / LSK_CLOCKS_PER_SECOND;
}

static char code_of(uint32_t signal) {
    return (char)('A' + signal);
}

/* Player 1's wires have the plain names, as a probe on that port would. */
struct lsk_vcd *lsk_vcd_new(GString *text, uint32_t players, lsk_time from) {
    static const char *const prefixes[LSK_MAX_PLAYERS] = {"", "p2_", "p3_", "p4_"};
    static const char *const names[LSK_WIRE_COUNT] = {"SC", "SD", "SI", "SO"};
    struct lsk_vcd *vcd = g_new0(struct lsk_vcd, 1);
    vcd->players = players;
    vcd->from = from;
    vcd->changes = g_array_new(FALSE, FALSE, sizeof(struct change));
    g_string_append(text, "$version linksoak " LSK_VERSION " $end\n"
                          "$timescale 100 ns $end\n"
                          "$scope module link $end\n");
    for (uint32_t signal = 0; signal < players * LSK_WIRE_COUNT; signal++) {
        vcd->levels[signal] = true;
        g_string_append_printf(text, "$var wire 1 %c %s%s $end\n", code_of(signal),
                               prefixes[signal / LSK_WIRE_COUNT], names[signal % LSK_WIRE_COUNT]);
    }
    g_string_append_printf(text, "$var wire 1 %c fault $end\n$upscope $end\n$enddefinitions $end\n",
                           code_of(FAULT_SIGNAL));
    return vcd;
}

static void write_level(const struct lsk_vcd *vcd, GString *text, uint32_t signal) {
    const char line[] = {vcd->levels[signal] ? '1' : '0', code_of(signal), '\n'};
    g_string_append_len(text, line, sizeof line);
}

static void write_step(struct lsk_vcd *vcd, GString *text, uint64_t step) {
    if (!vcd->started) {
        vcd->started = true;
        vcd->step = step_at(vcd->from);
        g_string_append_printf(text, "#%" PRIu64 "\n$dumpvars\n", vcd->step);
        for (uint32_t signal = 0; signal < vcd->players * LSK_WIRE_COUNT; signal++) {
            write_level(vcd, text, signal);
        }
        write_level(vcd, text, FAULT_SIGNAL);
        g_string_append(text, "$end\n");
    }
    if (step > vcd->step) {
        vcd->step = step;
        g_string_append_printf(text, "#%" PRIu64 "\n", step);
    }
}

static gint compare_changes(gconstpointer first, gconstpointer second) {
    const lsk_time left = ((const struct change *)first)->time;
    const lsk_time right = ((const struct change *)second)->time;
    return left < right ? -1 : left > right;
}

/* Transfers can overlap, so a change waits until no later event can come before it. */
static void write_changes(struct lsk_vcd *vcd, GString *text, lsk_time until) {
    g_array_sort(vcd->changes, compare_changes);
    guint count = 0;
    for (; count < vcd->changes->len; count++) {
        const struct change *change = &g_array_index(vcd->changes, struct change, count);
        if (change->time >= until) {
            break;
        }
        if (change->time < vcd->from) {
            vcd->levels[change->signal] = change->high;
        } else if (vcd->levels[change->signal] != change->high) {
            write_step(vcd, text, step_at(change->time));
            vcd->levels[change->signal] = change->high;
            write_level(vcd, text, change->signal);
        }
    }
    g_array_remove_range(vcd->changes, 0, count);
}

static void change(struct lsk_vcd *vcd, lsk_time time, uint32_t signal, bool high) {
    const struct change next = {time, signal, high};
    g_array_append_val(vcd->changes, next);
}

static void draw(void *context, lsk_time time, uint32_t player, enum lsk_wire wire, bool high) {
    struct lsk_vcd *vcd = context;
    change(vcd, time, player * LSK_WIRE_COUNT + wire, high);
    vcd->drawn_until[player * LSK_WIRE_COUNT + wire] = time;
}

static void rest(struct lsk_vcd *vcd, const struct lsk_event *event) {
    for (uint32_t signal = 0; signal < vcd->players * LSK_WIRE_COUNT; signal++) {
        const uint32_t player = signal / LSK_WIRE_COUNT;
        const lsk_time held = lsk_later(vcd->drawn_until[signal],
                                        vcd->drawn_until[player * LSK_WIRE_COUNT + LSK_WIRE_SC]);
        change(vcd, held != 0 ? lsk_later(event->time, held + HOLD_CLOCKS) : event->time, signal,
               (event->pins[player] >> signal % LSK_WIRE_COUNT & 1U) != 0);
    }
}

void lsk_vcd_add(struct lsk_vcd *vcd, GString *text, const struct lsk_event *event) {
    if (event->kind == LSK_EVENT_PINS) {
        write_changes(vcd, text, event->time);
        rest(vcd, event);
    } else if (event->kind == LSK_EVENT_TRANSFER) {
        write_changes(vcd, text, event->time);
        lsk_waveform_draw(event->exchange, &(struct lsk_pen){draw, vcd});
    } else if (event->kind == LSK_EVENT_FAULT) {
        change(vcd, event->time, FAULT_SIGNAL, true);
        change(vcd, event->time + FAULT_PULSE_CLOCKS, FAULT_SIGNAL, false);
    }
}

void lsk_vcd_close(struct lsk_vcd *vcd, GString *text, lsk_time end) {
    write_changes(vcd, text, LSK_NEVER);
    /* A last sample, which decoders need in order to see the last edge. */
    write_step(vcd, text, MAX(step_at(end), vcd->step + STEPS_PER_SECOND / 1000));
    g_array_unref(vcd->changes);
    g_free(vcd);
}
