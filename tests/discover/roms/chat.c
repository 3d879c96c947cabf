/* No lockstep: each console counts the transfers and keeps a total of what the other pressed. */
#include "exchange.h"

volatile uint16_t messages;
volatile uint16_t heard;

int main(void) {
    const uint32_t slot = join();
    for (;;) {
        exchange(read_pad());
        heard = (uint16_t)(heard + inbox[slot ^ 1]);
        messages++;
    }
}
