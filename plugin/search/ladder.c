#include "search/ladder.h"

#include "base/quantity.h"

#include <inttypes.h>

uint64_t lsk_ladder(uint32_t step) {
    static const uint64_t digits[] = {1, 2, 5};
    return step < G_N_ELEMENTS(digits) ? digits[step] : 10 * lsk_ladder(step - 3);
}

lsk_time lsk_microseconds(uint64_t count) {
    g_autofree char *text = g_strdup_printf("%" PRIu64 "us", count);
    lsk_time time = LSK_NEVER;
    lsk_parse_time(text, LSK_PLATFORM_GBA, &time, NULL);
    return time;
}
