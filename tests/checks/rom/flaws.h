/* The ways in which Duet can be broken. A test writes one to the ROM's `flaw`. */
#ifndef DUET_FLAWS_H
#define DUET_FLAWS_H

enum flaw {
    FLAW_NONE,
    FLAW_CHEAT,
    FLAW_SULK,
    FLAW_SPIN,
    FLAW_CRASH,
    FLAW_GIVE_UP,
    FLAW_FATAL,
    FLAW_MISCOPY,
    FLAW_DEAF,
    FLAW_START_TWICE,
    FLAW_SEND_LATE,
    FLAW_DAWDLE,
    FLAW_LEAVE,
    FLAW_SKIP,
};

enum {
    FLAWED_STEP = 100, /* after both counters have wrapped, and a round has restarted */
};

#endif
