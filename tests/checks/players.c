/* Mirrored state and delivery among more than two players. */
#include "duet.h"

#define DELIVERY "--send post --receive collect"
#define BY_SEAT "--tick tick --mirror 'mine=seats[]'"
#define RIVALS "--tick tick --mirror 'mine=rivals[0],rivals[1],rivals[2]'"

/* The flaw is p3's, and concerns a message of p2's. */
static outcome *quartet(int players, enum flaw flaw, const char *flags) {
    g_autofree char *bot = g_strdup_printf("if player == 3 then flaw = %d end\n", flaw);
    write_scratch("flaw.lua", bot);
    return shell("linksoak run \"$PROBES\"/quartet.gba --json --no-report --frames 170 "
                 "--timeout 500ms --players %d --bot flaw.lua %s",
                 players, flags);
}

static void each_console_mirrors_every_other(UNUSED_STATE) {
    for (int players = 2; players <= 4; players++) {
        expect(quartet(players, FLAW_NONE, BY_SEAT), "pass", "");
    }
    expect(quartet(4, FLAW_NONE, RIVALS), "pass", "");
    expect(quartet(3, FLAW_MISCOPY, BY_SEAT), "desync", "mine");
    g_autoptr(outcome) result = quartet(4, FLAW_MISCOPY, RIVALS);
    assert_verdict(result, "desync");
    assert_string_equal(text_at(result, "/differences/0/name"),
                        "mine (on p1, in rivals[0]; on p3, in rivals[1]; on p4, in rivals[1])");
    expect_refusal(quartet(4, FLAW_NONE, "--tick tick --mirror mine=rivals[0]"), "seats[]");
}

static void each_message_reaches_every_other_console(UNUSED_STATE) {
    expect(quartet(3, FLAW_NONE, DELIVERY), "pass", "");
    expect(quartet(4, FLAW_NONE, DELIVERY), "pass", "");
    expect(quartet(4, FLAW_MISCOPY, DELIVERY), "violation", "p3 received 0x8 ");
    expect(quartet(4, FLAW_DEAF, DELIVERY), "violation", "lost or overtaken");
    expect(quartet(4, FLAW_NONE, DELIVERY " --fault 'drop at=60 to=p4'"), "violation", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_console_mirrors_every_other),
        cmocka_unit_test(each_message_reaches_every_other_console),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
