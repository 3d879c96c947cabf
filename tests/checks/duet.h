/* Runs the Duet ROM, correct or broken on purpose. */
#ifndef TESTS_CHECKS_DUET_H
#define TESTS_CHECKS_DUET_H

#include "rom/flaws.h"
#include "support.h"

/* A test whose state is the console: "gb" or "gba". */
#define ON(console, test)                                                                          \
    { #test " on " console, test, NULL, NULL, (void *)(console) }
#define ON_BOTH(test) ON("gb", test), ON("gba", test)

/* `run --json` for 170 frames, with no key pressed. */
outcome *duet_idle(void **console, const char *flags);
/* The same with p1 pressing START, and with `flaw` set on `who`, such as "p2". */
outcome *duet(void **console, const char *who, enum flaw flaw, const char *flags);

/* Each checks the outcome and frees it. */
void expect(outcome *result, const char *verdict, const char *message_part);
void expect_refusal(outcome *result, const char *error_part);

#endif
