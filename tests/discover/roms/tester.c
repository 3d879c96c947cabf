/* A cable tester that ignores the keys: each console sends rising numbers, and sums what it hears.
 * Beside the sum is a count of messages, which runs level on both unless the child joined late in
 * its frame. That is no desync. */
#include "exchange.h"

enum {
    LATE_LINE = 100,
};

static volatile struct {
    uint16_t sent;
    uint16_t sum;
    uint16_t heard;
} test;

int main(void) {
    const uint32_t slot = join();
    test.heard = slot != 0 && REG_VCOUNT < LATE_LINE;
    for (;;) {
        exchange(test.sent);
        test.sum = (uint16_t)(test.sum * 3 + inbox[0] + inbox[1]);
        test.heard++;
        test.sent++;
    }
}
