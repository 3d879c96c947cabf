// The wire format of `hardened`, and what its CRC is sure to catch.
#include "net/hardened/packet.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum {
    BODY_SIZE = sizeof(hardened_packet.body),
    BITS = 8 * sizeof(hardened_packet),
};

static uint32_t bitwise_crc32c(const uint8_t *bytes, size_t size) {
    uint32_t crc = 0xFFFFFFFF;
    while (size--) {
        crc ^= *bytes++;
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0x82F63B78 : 0);
        }
    }
    return ~crc;
}

static uint32_t signature(void) {
    const uint8_t *bytes = hardened_packet.signature;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void send(uint8_t player, uint16_t seed, const uint8_t *body, uint8_t *wire) {
    hardened_open(HARDENED_MAX_PLAYERS, 0, 0);
    hardened_seat(player);
    hardened.seed = seed;
    memcpy(&hardened_packet.body, body, BODY_SIZE);
    hardened_packet_send();
    for (int i = 0; i < HARDENED_PACKET_SIZE; i++) {
        wire[i] = hardened_transmit();
    }
    assert_int_equal(hardened_transmit(), HARDENED_IDLE);
}

static void packets_are_framed_signed_and_read_back(void **state) {
    (void)state;
    assert_int_equal(bitwise_crc32c((const uint8_t *)"123456789", 9), 0xE3069283);
    uint32_t random = 1;
    for (int round = 0; round < 100000; round++) {
        uint8_t body[BODY_SIZE];
        for (int i = 0; i < BODY_SIZE; i++) {
            random = random * 1664525 + 1013904223;
            body[i] = random >> 24;
        }
        uint16_t seed = random >> 8;
        uint8_t wire[HARDENED_PACKET_SIZE];
        send(0, seed, body, wire);
        assert_int_equal(signature(),
                         bitwise_crc32c(body, BODY_SIZE) ^ (body[0] & PACKET_HELLO ? 0 : seed));
        assert_in_range(wire[0], 0xF0, 0xFB);
        for (int i = 1; i < HARDENED_PACKET_SIZE; i++) {
            assert_true(wire[i] < PACKET_MARK);
        }
        assert_true(hardened_packet_open(0, wire));
        assert_memory_equal(&hardened_packet.body, body, BODY_SIZE);
    }
}

static void the_documented_example_is_right(void **state) {
    (void)state;
    const uint8_t body[] = {0x2A, 0x2C, 0x5D, 0x10, 0x10, 0x11, 0xF0};
    const uint8_t expected[] = {0xF1, 0x3A, 0x3C, 0x4D, 0x00, 0x00,
                                0x01, 0xE0, 0x4C, 0x37, 0x8C, 0xE6};
    uint8_t wire[HARDENED_PACKET_SIZE];
    send(1, 0x1234, body, wire);
    assert_memory_equal(wire, expected, sizeof(wire));
}

static void another_sender_or_session_is_refused(void **state) {
    (void)state;
    const uint8_t body[BODY_SIZE] = {0};
    uint8_t wire[HARDENED_PACKET_SIZE];
    for (int sender = 0; sender < HARDENED_MAX_PLAYERS; sender++) {
        send(sender, 500, body, wire);
        for (int claimed = 0; claimed < HARDENED_MAX_PLAYERS; claimed++) {
            assert_int_equal(hardened_packet_open(claimed, wire), claimed == sender);
        }
        hardened.seed = 501;
        assert_false(hardened_packet_open(sender, wire));
    }
}

static int compare(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

// A CRC is linear: flipped bits pass only if what each leaves in the signature cancels out. If all
// sets of up to three bits leave something different, no six cancel. If each bit leaves an odd
// number of ones, no odd number of them does.
static void any_seven_flipped_bits_are_caught(void **state) {
    (void)state;
    const uint8_t body[BODY_SIZE] = {0};
    uint8_t wire[HARDENED_PACKET_SIZE];
    send(0, 0, body, wire);
    uint32_t left[BITS];
    for (int bit = 0; bit < BITS; bit++) {
        wire[1 + bit / 8] ^= 1 << bit % 8;
        assert_false(hardened_packet_open(0, wire));
        left[bit] = signature();
        assert_true(__builtin_parity(left[bit]));
        wire[1 + bit / 8] ^= 1 << bit % 8;
    }

    static uint32_t sums[BITS * BITS * BITS / 6 + BITS * BITS];
    size_t count = 1;
    for (int a = 0; a < BITS; a++) {
        sums[count++] = left[a];
        for (int b = 0; b < a; b++) {
            sums[count++] = left[a] ^ left[b];
            for (int c = 0; c < b; c++) {
                sums[count++] = left[a] ^ left[b] ^ left[c];
            }
        }
    }
    qsort(sums, count, sizeof(*sums), compare);
    for (size_t i = 1; i < count; i++) {
        assert_int_not_equal(sums[i - 1], sums[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packets_are_framed_signed_and_read_back),
        cmocka_unit_test(the_documented_example_is_right),
        cmocka_unit_test(another_sender_or_session_is_refused),
        cmocka_unit_test(any_seven_flipped_bits_are_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
