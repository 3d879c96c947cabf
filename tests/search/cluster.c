/* scripts/cluster against an sshd of its own, on loopback. */
#include "relay.h"

#include <netinet/in.h>
#include <unistd.h>

#define FLAGS "--tick tick --sync tally --time 1s --seeds 12 --swarm --drop 2%% --json"
#define CLUSTER "$SOURCE/scripts/cluster --hosts far --ssh \"ssh -F $PWD/ssh.conf\" "

static unsigned free_port(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(probe, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(probe, (struct sockaddr *)&address, &size), 0);
    close(probe);
    return ntohs(address.sin_port);
}

static int start_sshd(UNUSED_STATE) {
    g_autoptr(outcome) started = shell(
        "set -e; port=%u; mkdir home; cp $PROBES/relay.* .\n"
        "for key in host user; do ssh-keygen -q -t ed25519 -N '' -f $key; done\n"
        "cat > sshd.conf <<END\n"
        "ListenAddress 127.0.0.1:$port\nHostKey $PWD/host\nAuthorizedKeysFile $PWD/user.pub\n"
        "PidFile $PWD/sshd.pid\nStrictModes no\nAuthenticationMethods publickey\nUsePAM no\n"
        "ForceCommand cd $PWD/home && HOME=$PWD/home PATH=$BUILD:/usr/bin:/bin "
        "bash -c \"\\$SSH_ORIGINAL_COMMAND\"\nEND\n"
        "cat > ssh.conf <<END\n"
        "Host far\nHostName 127.0.0.1\nPort $port\nIdentityFile $PWD/user\nIdentitiesOnly yes\n"
        "IdentityAgent none\nUserKnownHostsFile $PWD/known\nBatchMode yes\n"
        "KexAlgorithms curve25519-sha256\nEND\n"
        "echo \"[127.0.0.1]:$port $(cat host.pub)\" > known\n"
        "[ $UID != 0 ] || mkdir -p /run/sshd\n"
        "/usr/sbin/sshd -f $PWD/sshd.conf -E $PWD/sshd.log\n"
        "for i in $(seq 100); do [ -s sshd.pid ] || sleep 0.1; done; ssh -F ssh.conf far true",
        free_port());
    print_message("%s", started->err);
    return started->status;
}

static int stop_sshd(UNUSED_STATE) {
    outcome_free(shell("kill $(cat sshd.pid)"));
    return 0;
}

/* The first time that shard 2 runs, its connection is cut. */
static void a_lost_shard_is_tried_again(UNUSED_STATE) {
    write_scratch("flaky", "#!/bin/bash\n"
                           "if [[ $* == *2/3* ]] && mkdir ~/struck 2>/dev/null; then\n"
                           "    kill -KILL $PPID; exit 1\n"
                           "fi\n"
                           "exec linksoak \"$@\"\n");
    g_autoptr(outcome) here = shell("linksoak soak relay.gba " FLAGS);
    g_autoptr(outcome) spread = shell("chmod +x flaky; HOME=$PWD " CLUSTER "--shards 3 --linksoak "
                                      "$PWD/flaky --out 'far away' -- relay.gba " FLAGS);
    assert_verdict(spread, "desync");
    assert_string_equal(text_at(spread, "/digest"), text_at(here, "/digest"));
    assert_string_equal(text_at(spread, "/failures/0/rules"), text_at(here, "/failures/0/rules"));

    g_autoptr(outcome) replay = shell("%s --json", text_at(spread, "/failures/0/command"));
    assert_verdict(replay, "desync");
    g_autoptr(outcome) left = shell("rmdir home/struck && find home -name 'relay*'");
    assert_int_equal(left->status, 0);
    assert_string_equal(left->out, "");
}

static void a_shard_that_stays_lost_is_no_pass(UNUSED_STATE) {
    g_autoptr(outcome) lost =
        shell("HOME=$PWD " CLUSTER "--tries 1 --linksoak true --out lost -- relay.gba " FLAGS);
    assert_refused(lost, "were lost");
    g_autoptr(outcome) other = shell(CLUSTER "--out lost -- relay.gba --seed 9 " FLAGS);
    assert_refused(other, "another campaign");
    g_autoptr(outcome) again = shell("HOME=$PWD " CLUSTER "--out lost -- relay.gba " FLAGS);
    assert_int_equal(number_at(again, "/runs"), 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_shard_is_tried_again),
        cmocka_unit_test(a_shard_that_stays_lost_is_no_pass),
    };
    return cmocka_run_group_tests(tests, start_sshd, stop_sshd);
}
