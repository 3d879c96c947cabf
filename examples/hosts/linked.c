/* Links two copies of a ROM for five seconds, under any rules given, and prints each transfer.
 *
 *     cc linked.c $(pkg-config --cflags --libs linksoak) -lmgba -o linked-host
 *     ./linked-host clash-classic.gb 'drop rate=5%' */
#include "cores.h"

#include <inttypes.h>
#include <linksoak/linksoak.h>

static void check(bool succeeded, const struct lsk_hub_error *error) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", error->message);
        exit(2);
    }
}

static void print_transfer(void *stream, const struct lsk_hub_transfer *transfer) {
    fprintf(stream, "#%" PRIu64 " p1 sent %" PRIX32 ", p2 sent %" PRIX32 "%s\n", transfer->number,
            transfer->sent[0], transfer->sent[1], transfer->damage.dropped ? ", dropped" : "");
}

int main(int count, char **arguments) {
    if (count < 2) {
        fputs("usage: linked-host ROM [RULE...]\n", stderr);
        return 2;
    }
    struct mCore *cores[2] = {open_core(arguments[1]), open_core(arguments[1])};
    const bool is_gb = cores[0]->platform(cores[0]) == mPLATFORM_GB;

    struct lsk_hub_error error;
    struct lsk_hub *hub = lsk_hub_new(is_gb ? LSK_HUB_GB : LSK_HUB_GBA, 2, 1, &error);
    check(hub != NULL, &error);
    for (int index = 2; index < count; index++) {
        check(lsk_hub_add_rule(hub, arguments[index], &error), &error);
    }
    lsk_hub_observe(hub, &(struct lsk_hub_observer){.context = stdout, .finished = print_transfer});
    check(lsk_hub_attach(hub, 0, cores[0], LSK_HUB_SILENT, &error), &error);
    check(lsk_hub_attach(hub, 1, cores[1], LSK_HUB_SILENT, &error), &error);

    for (int frame = 0; frame < 300; frame++) {
        cores[0]->setKeys(cores[0], frame >= 60 && frame < 65 ? KEY_START : 0);
        cores[1]->setKeys(cores[1], frame >= 70 && frame < 75 ? KEY_START : 0);
        lsk_hub_advance(hub, LSK_HUB_FRAME);
    }
    printf("digest %016" PRIx64 "\n", lsk_hub_digest(hub));

    lsk_hub_free(hub);
    close_core(cores[0]);
    close_core(cores[1]);
    return 0;
}
