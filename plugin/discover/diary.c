#include "discover/diary.h"

#include "mgba/memory.h"

enum {
    LARGEST_STORE = 64,
    /* A stack pointer that moves further has gone to another stack, or is used to copy data. */
    LARGEST_STACK_FRAME = 1024,
    GBA_INTERRUPT_STACKS = 0x03007F00,
    GBA_STACK_REGISTER = 13,
    GB_STACK_REGISTER = 4,
    SCRATCH_POPS = 16,
    SCRATCH_CHANGES = 4096,
    SCRATCH_CHANGES_A_FRAME = 64,
    COPY_CLOCKS = 2048,
    SET_UP_CLOCKS = 512,
    PORT_BYTES = 12,
};

struct cell {
    uint8_t first_value;
    uint8_t value;
    uint8_t store_size;
    uint8_t pops;
};

struct history {
    GArray *changes;
    uint32_t copies;      /* of what the port held */
    uint32_t first_store; /* the low bits of its time, or zero */
};

struct area_watch {
    struct lsk_diary *diary;
    const struct lsk_area *area;
};

struct lsk_diary {
    const struct lsk_layout *layout;
    const struct lsk_link *link;
    struct area_watch watches[LSK_MAX_AREAS];
    struct cell *cells;
    struct history *histories;
    uint64_t size;
    uint32_t stack_pointers[2]; /* the program's and the interrupts' */
    uint8_t port[PORT_BYTES];
    lsk_time port_read_at[PORT_BYTES];
};

void lsk_diary_make_scratch(struct lsk_diary *diary, uint32_t cell) {
    struct history *history = &diary->histories[cell];
    diary->cells[cell].pops = SCRATCH_POPS;
    if (history->changes != NULL) {
        diary->size -= history->changes->len;
        g_clear_pointer(&history->changes, g_array_unref);
    }
}

/* Counts what the stack has given up since the last store to it. */
static void follow_stack(const struct area_watch *watch, const struct lsk_console *console,
                         uint32_t address) {
    struct lsk_diary *diary = watch->diary;
    const struct lsk_area *area = watch->area;
    const bool is_gba = diary->layout->platform == LSK_PLATFORM_GBA;
    uint32_t top = lsk_console_register(console, is_gba ? GBA_STACK_REGISTER : GB_STACK_REGISTER);
    if (top - area->address.offset > area->size) {
        return;
    }
    uint32_t *last = &diary->stack_pointers[is_gba && top > GBA_INTERRUPT_STACKS];
    if (top - *last <= LARGEST_STACK_FRAME) {
        for (uint32_t at = MAX(*last, area->address.offset); at < top; at++) {
            const uint32_t cell = area->first_cell + at - area->address.offset;
            if (diary->cells[cell].pops < SCRATCH_POPS &&
                ++diary->cells[cell].pops == SCRATCH_POPS) {
                lsk_diary_make_scratch(diary, cell);
            }
        }
    }
    /* A push stores before it moves the pointer. */
    *last = top - address <= LARGEST_STORE ? address : top;
}

static bool is_from_port(const struct lsk_diary *diary, lsk_time now, uint8_t value) {
    for (uint32_t index = 0; index < PORT_BYTES; index++) {
        if (diary->port[index] == value && now - diary->port_read_at[index] < COPY_CLOCKS) {
            return true;
        }
    }
    return false;
}

static void add_change(struct lsk_diary *diary, uint32_t cell, lsk_time now, uint8_t value) {
    struct history *history = &diary->histories[cell];
    if (history->changes == NULL) {
        history->changes = g_array_new(FALSE, FALSE, sizeof(lsk_change));
    }
    const lsk_change change = now << 8 | value;
    g_array_append_val(history->changes, change);
    history->copies += is_from_port(diary, now, value);
    diary->size++;
    const lsk_time age = now - lsk_change_time(g_array_index(history->changes, lsk_change, 0));
    if (history->changes->len >
        SCRATCH_CHANGES + age / LSK_CLOCKS_PER_FRAME * SCRATCH_CHANGES_A_FRAME) {
        lsk_diary_make_scratch(diary, cell);
    }
}

static void written(void *context, struct lsk_console *console, uint32_t address, uint32_t size) {
    const struct area_watch *watch = context;
    struct lsk_diary *diary = watch->diary;
    const struct lsk_area *area = watch->area;
    const uint32_t start = MAX(address, area->address.offset);
    const uint32_t count = MIN(address + size, area->address.offset + area->size) - start;
    const uint32_t first = area->first_cell + start - area->address.offset;
    const bool linking = diary->link->cable.transfers_started > 0;
    if (linking) {
        follow_stack(watch, console, address);
    }
    if (diary->cells[first].pops == SCRATCH_POPS &&
        diary->cells[first + count - 1].pops == SCRATCH_POPS) {
        return;
    }
    uint8_t bytes[LARGEST_STORE];
    g_assert(count <= sizeof bytes);
    lsk_console_read(console, (struct lsk_address){start, area->address.bank}, bytes, count);
    for (uint32_t index = 0; index < count; index++) {
        struct cell *cell = &diary->cells[first + index];
        if (!linking) {
            cell->first_value = bytes[index];
        } else if (cell->value != bytes[index] && cell->pops < SCRATCH_POPS) {
            add_change(diary, first + index, lsk_console_now(console), bytes[index]);
        }
        cell->value = bytes[index];
        cell->store_size = (uint8_t)size;
        if (linking && diary->histories[first + index].first_store == 0) {
            diary->histories[first + index].first_store = (uint32_t)lsk_console_now(console) | 1;
        }
    }
}

static void accessed(void *context, struct lsk_console *console, uint32_t address, uint16_t value,
                     bool is_write) {
    struct lsk_diary *diary = context;
    const uint32_t slot = address == LSK_REG_SB ? 0 : address - LSK_REG_SIOMULTI0;
    if (is_write || slot >= PORT_BYTES || address == LSK_REG_SIOCNT) {
        return;
    }
    for (uint32_t byte = 0; byte < (address == LSK_REG_SB ? 1U : 2U); byte++) {
        diary->port[slot + byte] = (uint8_t)(value >> 8 * byte);
        diary->port_read_at[slot + byte] = lsk_console_now(console);
    }
}

static void powered(void *context, struct lsk_console *console, bool on) {
    struct lsk_diary *diary = context;
    for (uint32_t index = 0; on && index < diary->layout->area_count; index++) {
        const struct lsk_area *area = &diary->layout->areas[index];
        g_autofree uint8_t *bytes = g_malloc(area->size);
        lsk_console_read(console, area->address, bytes, area->size);
        for (uint32_t offset = 0; offset < area->size; offset++) {
            struct cell *cell = &diary->cells[area->first_cell + offset];
            if (cell->value != bytes[offset]) {
                cell->first_value = cell->value = bytes[offset];
            }
        }
    }
}

struct lsk_diary *lsk_diary_new(const struct lsk_layout *layout, struct lsk_console *console,
                                const struct lsk_link *link) {
    struct lsk_diary *diary = g_new0(struct lsk_diary, 1);
    diary->layout = layout;
    diary->link = link;
    diary->cells = g_new0(struct cell, layout->cells);
    diary->histories = g_new0(struct history, layout->cells);
    for (uint32_t index = 0; index < layout->area_count; index++) {
        const struct lsk_area *area = &layout->areas[index];
        diary->watches[index] = (struct area_watch){diary, area};
        lsk_console_watch(console, &(struct lsk_watch){.address = area->address,
                                                       .size = area->size,
                                                       .context = &diary->watches[index],
                                                       .written = written});
    }
    lsk_console_observe(console, &(struct lsk_console_observer){
                                     .context = diary, .powered = powered, .accessed = accessed});
    return diary;
}

void lsk_diary_free(struct lsk_diary *diary) {
    for (uint32_t cell = 0; cell < diary->layout->cells; cell++) {
        if (diary->histories[cell].changes != NULL) {
            g_array_unref(diary->histories[cell].changes);
        }
    }
    g_free(diary->histories);
    g_free(diary->cells);
    g_free(diary);
}

uint64_t lsk_diary_size(const struct lsk_diary *diary) {
    return diary->size;
}

struct lsk_trail lsk_diary_trail(const struct lsk_diary *diary, uint32_t cell) {
    struct lsk_trail trail = {.value = diary->cells[cell].first_value};
    const GArray *changes = diary->histories[cell].changes;
    if (changes != NULL) {
        trail.next = &g_array_index(changes, lsk_change, 0);
        trail.end = trail.next + changes->len;
    }
    return trail;
}

uint32_t lsk_diary_store_size(const struct lsk_diary *diary, uint32_t cell) {
    return diary->cells[cell].store_size;
}

bool lsk_diary_sets_up_together(const struct lsk_diary *diary, uint32_t cell, uint32_t other) {
    const uint32_t first = diary->histories[cell].first_store;
    const uint32_t second = diary->histories[other].first_store;
    return first != 0 && second != 0 && first - second + SET_UP_CLOCKS <= 2 * SET_UP_CLOCKS;
}

/* The depths of a stack are seldom reached, but are scratch if what lies above them is. */
bool lsk_diary_is_scratch(const struct lsk_diary *diary, uint32_t cell) {
    while (cell + 1 < diary->layout->cells && diary->cells[cell].pops > 0 &&
           diary->cells[cell].pops < SCRATCH_POPS) {
        cell++;
    }
    return diary->cells[cell].pops == SCRATCH_POPS;
}

bool lsk_diary_is_link_buffer(const struct lsk_diary *diary, uint32_t cell) {
    const struct history *history = &diary->histories[cell];
    return history->changes != NULL && history->copies >= history->changes->len * 15 / 16 &&
           history->copies > 0;
}
