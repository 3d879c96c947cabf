#include "gba/link_queue.h"

#include "hardware.h"

enum {
    TIMER = 3,
    NOTHING = 0x0000,
    ABSENT = 0xFFFF,
    RING_SIZE = LINK_QUEUE_SIZE + 1,
};

// One side writes `in` and the other `out`, so neither needs to mask interrupts.
struct queue {
    volatile uint16_t words[RING_SIZE];
    volatile uint8_t in;
    volatile uint8_t out;
};

uint16_t link_interval = LINK_DEFAULT_INTERVAL;

static struct queue incoming;
static struct queue outgoing;
static bool started; // the parent began a transfer that has not ended

static uint8_t length(const struct queue *queue) {
    return (uint8_t)(queue->in - queue->out) % RING_SIZE;
}

static void push(struct queue *queue, uint16_t word) {
    if (length(queue) < LINK_QUEUE_SIZE) {
        queue->words[queue->in] = word;
        queue->in = (uint8_t)(queue->in + 1) % RING_SIZE;
    }
}

static uint16_t pop(struct queue *queue) {
    if (length(queue) == 0) {
        return NOTHING;
    }
    uint16_t word = queue->words[queue->out];
    queue->out = (uint8_t)(queue->out + 1) % RING_SIZE;
    return word;
}

static void restart_timer(void) {
    REG_TMCNT_H(TIMER) = 0;
    REG_TMCNT_L(TIMER) = (uint16_t)-link_interval;
    REG_TMCNT_H(TIMER) = TIMER_ENABLE | TIMER_IRQ | TIMER_DIV_1024;
}

static void on_serial(void) {
    uint16_t word = REG_SIOMULTI(1 - link_player());
    if (word != NOTHING && word != ABSENT) {
        push(&incoming, word);
    }
    REG_SIOMLT_SEND = pop(&outgoing);
    if (started) {
        started = false;
        restart_timer();
    }
}

static void on_timer(void) {
    uint16_t control = REG_SIOCNT;
    if (!started && (control & (SIO_CHILD | SIO_ALL_READY)) == SIO_ALL_READY) {
        // Stopped until the transfer ends, so that a slow one does not eat the child's time.
        REG_TMCNT_H(TIMER) = 0;
        started = true;
        REG_SIOCNT = control | SIO_BUSY;
    }
}

void link_open(void) {
    link_close();
    incoming.in = incoming.out = outgoing.in = outgoing.out = 0;
    started = false;
    irq_set(IRQ_SERIAL, on_serial);
    irq_set(IRQ_TIMER3, on_timer);
    REG_RCNT = RCNT_SERIAL;
    REG_SIOCNT = SIO_MULTIPLAYER | SIO_BAUD_38400 | SIO_IRQ;
    REG_SIOMLT_SEND = NOTHING;
    restart_timer();
}

void link_close(void) {
    irq_clear(IRQ_SERIAL);
    REG_TMCNT_H(TIMER) = 0;
    irq_clear(IRQ_TIMER3);
    REG_RCNT = RCNT_GPIO;
}

uint8_t link_player(void) {
    return (REG_SIOCNT & SIO_CHILD) != 0;
}

uint8_t link_backlog(void) {
    return length(&outgoing);
}

void link_send(uint16_t word) {
    push(&outgoing, word);
}

bool link_read(uint16_t *word) {
    *word = pop(&incoming);
    return *word != NOTHING;
}
