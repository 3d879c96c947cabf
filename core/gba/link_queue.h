// Two GBAs in multi-player mode at 38400 baud, as a queue of 16-bit words each way. The parent
// starts transfers from a timer. Owns the serial port and timer 3.
//
// Two words are reserved and never delivered: 0x0000 says that a console has nothing to send, and
// 0xFFFF is what an absent one reads as.
#ifndef LINK_QUEUE_H
#define LINK_QUEUE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    LINK_QUEUE_SIZE = 15,
    LINK_DEFAULT_INTERVAL = 33, // 2 ms
};

// From the end of one transfer to the start of the next, in ticks of 1024 cycles. It is all the
// time that the child has to take its word and load another.
extern uint16_t link_interval;

void link_open(void);
void link_close(void);

// 0 on the parent and 1 on the child.
uint8_t link_player(void);

// How many words wait to be sent. A word that finds either queue full is lost.
uint8_t link_backlog(void);
void link_send(uint16_t word);

// Takes the oldest word received, if there is one.
bool link_read(uint16_t *word);

#endif
