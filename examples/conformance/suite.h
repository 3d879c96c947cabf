// A conformance ROM: one program on every console, each of which judges what it sees itself.
//
// The consoles meet once, and from then on keep to a timetable of beats by their own timers. None
// waits for another, so a check that fails spoils no later one.
#ifndef SUITE_H
#define SUITE_H

#include <stdbool.h>
#include <stdint.h>

// Where an expected value comes from.
enum basis {
    HARDWARE_TESTED = 'H',
    DOCUMENTED = 'D',
    OUR_CHOICE = 'C',
};

struct suite {
    uint8_t done;
    uint8_t checked;
    uint8_t failed;
};

extern struct suite suite;
// Whether Start was pressed on this console.
extern bool leads;

void expect(enum basis basis, const char *name, uint16_t got, uint16_t wanted);
void expect_near(enum basis basis, const char *name, uint16_t got, uint16_t wanted,
                 uint16_t tolerance);

// Each ROM has its own of these.

extern const char SUITE_TITLE[];
// Gets ready to be called by the leader.
void listen(void);
bool was_called(void);
// True if somebody answered. It returns as they learn of the call.
bool call(void);
void run_linked(void);
void run_unplugged(void);

#endif
