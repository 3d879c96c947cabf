/* Runs the meter ROMs, and reads what each console noted. */
#ifndef TESTS_CONFORMANCE_READINGS_H
#define TESTS_CONFORMANCE_READINGS_H

#include "roms/meter.h"
#include "support.h"

/* What to give linksoak for each mode. p1 leads; a speed is more keys. */
#define HOLD(keys) " --press " keys "@0+100000 "
#define MULTI "$PROBES/meter.gba" HOLD("all:A,B")
#define NORMAL_8 "$PROBES/meter.gba --cable gb" HOLD("all:R") HOLD("p1:SELECT")
#define NORMAL_32 "$PROBES/meter.gba --cable gb" HOLD("all:L") HOLD("p1:SELECT")
#define UART "$PROBES/meter.gba --cable uart" HOLD("all:L,R,A,B") HOLD("p1:SELECT")
#define GPIO "$PROBES/meter.gba --cable gb" HOLD("all:UP") HOLD("p1:SELECT")
#define GAME_BOY "$PROBES/meter.gb --model dmg" HOLD("p1:SELECT")

typedef struct {
    outcome *run;
    uint32_t players;
    struct meter consoles[4];
} readings;

/* The arguments are those of `linksoak run`. */
readings *take_readings(const char *format, ...) G_GNUC_PRINTF(1, 2);
void readings_free(readings *taken);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(readings, readings_free)

struct spread {
    int64_t least;
    int64_t mean;
    int64_t most;
};

/* Of the records' `cycles`. The first, which may hold the wait for a peer to boot, is left out. */
struct spread spread_of(const struct meter *meter);

/* Runs them with the fast scheduler, with an odd slice and with `--reference`. */
void assert_one_digest(const char *arguments);

#define assert_near(value, expected, tolerance)                                                    \
    assert_in_range(value, MAX((int64_t)(expected) - (tolerance), 0), (expected) + (tolerance))

#endif
