/* Loads the cable as a plugin, and damages transfers with code of its own.
 *
 *     cc dlopen.c $(pkg-config --cflags linksoak) -lmgba -ldl -o dlopen-host
 *     ./dlopen-host liblinksoak.so.0 clash-classic.gb */
#include "cores.h"

#include <dlfcn.h>
#include <linksoak/linksoak.h>

/* The header gives each function's type, without linking it. */
#define CALL(name) (__extension__(__typeof__(name) *) dlsym(plugin, #name))

static void flip_every_tenth(void *flipped, const struct lsk_hub_transfer *transfer,
                             struct lsk_hub_damage *damage) {
    if (transfer->number % 10 == 0) {
        damage->flips[1] = 1;
        ++*(int *)flipped;
    }
}

int main(int count, char **arguments) {
    void *plugin = count == 3 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    if (plugin == NULL) {
        fprintf(stderr, "%s\n", count == 3 ? dlerror() : "usage: dlopen-host LIBRARY ROM");
        return 2;
    }
    struct mCore *cores[2] = {open_core(arguments[2]), open_core(arguments[2])};
    const bool is_gb = cores[0]->platform(cores[0]) == mPLATFORM_GB;

    struct lsk_hub_error error;
    struct lsk_hub *hub = CALL(lsk_hub_new)(is_gb ? LSK_HUB_GB : LSK_HUB_GBA, 2, 1, &error);
    if (hub == NULL || !CALL(lsk_hub_attach)(hub, 0, cores[0], LSK_HUB_SILENT, &error) ||
        !CALL(lsk_hub_attach)(hub, 1, cores[1], LSK_HUB_SILENT, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    int flipped = 0;
    const struct lsk_hub_observer observer = {.context = &flipped, .starting = flip_every_tenth};
    CALL(lsk_hub_observe)(hub, &observer);

    for (int frame = 0; frame < 300; frame++) {
        cores[0]->setKeys(cores[0], frame >= 60 && frame < 65 ? KEY_START : 0);
        cores[1]->setKeys(cores[1], frame >= 70 && frame < 75 ? KEY_START : 0);
        CALL(lsk_hub_advance)(hub, LSK_HUB_FRAME);
    }
    printf("linksoak %s flipped a bit in %d transfers\n", CALL(lsk_version)(), flipped);

    CALL(lsk_hub_free)(hub);
    close_core(cores[0]);
    close_core(cores[1]);
    return 0;
}
