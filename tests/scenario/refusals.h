/* What the tests of input share. */
#ifndef TESTS_SCENARIO_REFUSALS_H
#define TESTS_SCENARIO_REFUSALS_H

#include "support.h"

/* A cmocka set-up. It brings halts.gb and halts.gba with their symbols, and ram.gb, whose header
 * gives it 32 KiB of cartridge RAM. */
int copy_roms(void **state);

/* The command must exit 2, with `message` in what it says and with nothing on standard output. */
void assert_refused(const char *command, const char *message);
/* The same for each pair of a command and a message. */
void assert_each_refused(const char *const (*cases)[2], size_t count);

#endif
