/* Times two cores on a hub beside the same two run bare, with no cable.
 *
 *     linksoak-bench-library ROM... */
#include "../../examples/hosts/cores.h"

#include <glib.h>
#include <linksoak/linksoak.h>
#include <mgba/core/blip_buf.h>
#include <time.h>

enum {
    FRAMES = 600,
    ROUNDS = 3,
    CANVAS_SIDE = 256,
    KEY_A = 1 << 0,
};

struct use {
    bool linked;
    bool shown; /* and heard */
};

static double cpu_microseconds(void) {
    return (double)clock() * G_USEC_PER_SEC / CLOCKS_PER_SEC;
}

static void run_frame(struct lsk_hub *hub, struct mCore **cores, uint32_t frame) {
    for (uint32_t player = 0; player < 2; player++) {
        struct mCore *core = cores[player];
        core->setKeys(core, (frame / 5 == 12 ? KEY_START : 0) | (player == 0 ? KEY_A : 0));
        blip_clear(core->getAudioChannel(core, 0));
        blip_clear(core->getAudioChannel(core, 1));
        if (hub == NULL) {
            core->runFrame(core);
        }
    }
    if (hub != NULL) {
        lsk_hub_advance(hub, LSK_HUB_FRAME);
    }
}

static double time_frame(const char *rom, struct use use) {
    static color_t canvases[2][CANVAS_SIDE * CANVAS_SIDE];
    struct mCore *cores[2] = {open_core(rom), open_core(rom)};
    const bool is_gb = cores[0]->platform(cores[0]) == mPLATFORM_GB;
    struct lsk_hub *hub =
        use.linked ? lsk_hub_new(is_gb ? LSK_HUB_GB : LSK_HUB_GBA, 2, 1, NULL) : NULL;
    for (uint32_t player = 0; player < 2; player++) {
        if (use.shown) {
            cores[player]->setVideoBuffer(cores[player], canvases[player], CANVAS_SIDE);
        }
        cores[player]->reset(cores[player]);
        if (hub != NULL) {
            lsk_hub_attach(hub, player, cores[player], use.shown ? 0 : LSK_HUB_SILENT, NULL);
        }
    }
    const double start = cpu_microseconds();
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        run_frame(hub, cores, frame);
    }
    const double spent = cpu_microseconds() - start;
    lsk_hub_free(hub);
    close_core(cores[0]);
    close_core(cores[1]);
    return spent / FRAMES;
}

static int compare(const void *first, const void *second) {
    const double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

int main(int count, char **arguments) {
    static const struct use uses[] = {{true, true}, {false, true}, {true, false}, {false, false}};
    puts("| Microseconds a frame | Hub | Bare | Hub, headless | Bare, headless |");
    for (int index = 1; index < count; index++) {
        double times[G_N_ELEMENTS(uses)][ROUNDS];
        for (size_t round = 0; round < ROUNDS; round++) {
            for (size_t use = 0; use < G_N_ELEMENTS(uses); use++) {
                times[use][round] = time_frame(arguments[index], uses[use]);
            }
        }
        printf("| %s |", arguments[index]);
        for (size_t use = 0; use < G_N_ELEMENTS(uses); use++) {
            qsort(times[use], ROUNDS, sizeof(double), compare);
            printf(" %.0f |", times[use][ROUNDS / 2]);
        }
        puts("");
    }
    return 0;
}
