/* The state that is compared: sync, mirror and ignore. */
#include "scenario/scenario.h"

#include <string.h>

enum {
    MOST_STATE_BYTES = 4 << 20,
    MOST_IGNORED_ELEMENTS = 1 << 16,
};

/* How far `part` starts into `whole`, if both are reached by the same pointers. */
static bool offset_within(const struct lsk_place *whole, const struct lsk_place *part,
                          int64_t *offset) {
    const uint32_t depth = whole->indirections;
    if (part->indirections != depth ||
        (part->address.bank != whole->address.bank && part->address.bank != LSK_BANK_MAPPED &&
         whole->address.bank != LSK_BANK_MAPPED)) {
        return false;
    }
    *offset = (int64_t)part->address.offset - whole->address.offset;
    for (uint32_t index = 0; index < depth; index++) {
        if (*offset != 0) {
            return false;
        }
        *offset = (int64_t)part->offsets[index] - whole->offsets[index];
    }
    return true;
}

static bool mask_out(const struct lsk_place *whole, const struct lsk_place *part, uint8_t *mask) {
    const struct lsk_field bits = {.bit_offset = part->bit_offset, .bit_count = part->bit_count};
    int64_t offset = 0;
    bool overlaps = false;
    for (uint32_t byte = 0; byte < part->size && offset_within(whole, part, &offset); byte++) {
        if (offset + byte >= 0 && offset + byte < whole->size) {
            mask[offset + byte] &= (uint8_t)~lsk_field_mask(&bits, byte);
            overlaps = true;
        }
    }
    return overlaps;
}

static bool ignore_one(struct lsk_scenario *scenario, const char *where, bool *overlaps,
                       GError **error) {
    struct lsk_variable ignored;
    if (!lsk_scenario_resolve(scenario, where, LSK_MEMORY_OTHER_RAM, &ignored, error)) {
        return false;
    }
    uint8_t *mask = scenario->checks.mask;
    for (guint index = 0; index < scenario->checks.syncs->len; index++) {
        const struct lsk_variable *sync =
            &g_array_index(scenario->checks.syncs, struct lsk_variable, index);
        for (uint32_t player = 0; player < scenario->players; player++) {
            *overlaps |= mask_out(&sync->places[player], &ignored.places[player], mask);
        }
        mask += sync->places[0].size;
    }
    return true;
}

/* Each `[]` stands for every element. */
static bool read_ignore(struct lsk_scenario *scenario, const char *text, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(names, g_strdup(text));
    bool overlaps = false;
    for (guint index = 0; index < names->len; index++) {
        const char *name = g_ptr_array_index(names, index);
        const char *brackets = strstr(name, "[]");
        if (brackets == NULL) {
            if (!ignore_one(scenario, name, &overlaps, error)) {
                return false;
            }
            continue;
        }
        g_autofree char *array = g_strndup(name, (size_t)(brackets - name));
        struct lsk_place place;
        if (!lsk_symbols_resolve(scenario->checks.symbols[0], array, &place, error)) {
            return false;
        }
        if (names->len + lsk_place_length(&place) > MOST_IGNORED_ELEMENTS) {
            return lsk_fail(error, "[] stands for up to %d elements", MOST_IGNORED_ELEMENTS);
        }
        for (uint32_t element = 0; element < lsk_place_length(&place); element++) {
            g_ptr_array_add(names, g_strdup_printf("%s[%u%s", array, element, brackets + 1));
        }
    }
    return overlaps || lsk_fail(error, "%s is no part of any sync or mirror", text);
}

static bool build_mask(struct lsk_check_plan *plan, GError **error) {
    for (guint index = 0; index < plan->syncs->len; index++) {
        const struct lsk_place *place =
            &g_array_index(plan->syncs, struct lsk_variable, index).places[0];
        if (plan->state_size + place->size > MOST_STATE_BYTES) {
            return lsk_fail(error, "sync and mirror name more than 4 MiB together");
        }
        g_autofree uint8_t *mask = lsk_place_mask(place);
        plan->mask = g_realloc(plan->mask, plan->state_size + place->size);
        memcpy(plan->mask + plan->state_size, mask, place->size);
        plan->state_size += place->size;
    }
    return true;
}

bool lsk_scenario_read_state(struct lsk_scenario *scenario, GError **error) {
    struct lsk_check_plan *plan = &scenario->checks;
    if (!lsk_scenario_read_each(scenario, "mirror", lsk_scenario_read_mirror, error) ||
        !build_mask(plan, error) ||
        !lsk_scenario_read_each(scenario, "ignore", read_ignore, error)) {
        return false;
    }
    uint8_t left = plan->state_size == 0;
    for (uint32_t index = 0; index < plan->state_size; index++) {
        left |= plan->mask[index];
    }
    return left != 0 || lsk_fail(error, "ignore leaves nothing to compare. Ignore only a part of "
                                        "what sync and mirror name, or add to them");
}
