/* The ways in which Finale stops, on both consoles at one tick. A test writes one to `ending`. */
#ifndef FINALE_ENDINGS_H
#define FINALE_ENDINGS_H

enum ending {
    ENDING_NONE,
    /* The game is over. */
    ENDING_WINNER,       /* the state says so, and the link goes on */
    ENDING_LATE_WINNER,  /* the same, just after the tick */
    ENDING_STILL_SCREEN, /* the state says so, and nothing more happens */
    ENDING_HANG_UP,      /* the port is closed */
    ENDING_OWN_LOOP,     /* the link goes on, under another loop */
    /* It is stuck. */
    ENDING_FREEZE,
    ENDING_DEADLOCK,     /* each listens for the other, and reads its keys */
    ENDING_STARVED,      /* words flow, and neither takes them */
    ENDING_BAD_HANDOVER, /* the state moves on to a new round, for which each waits for the other */
    ENDING_TIME_OUT,     /* a deadlock, until both hang up */
};

enum {
    LAST_STEP = 120,
};

#endif
