// The master does not wait, so the slave re-arms in the serial interrupt itself.
#include "net/classic/classic.h"

#include "gb/link_byte.h"

static void on_byte(void) {
    link_arm(slave_answer(link_byte()));
}

void rearm_start(void) {
    link_open(on_byte);
}
