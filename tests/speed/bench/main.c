/* linksoak-bench FRAMES ROUNDS SCENARIO...: CPU time of each contender on each scenario, taken in
 * turns, as medians. */
#include "stock.h"

#include "run/run.h"
#include "scenario/file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum contender {
    OURS,
    OURS_UNCHECKED,
    OURS_FAULTY,
    OURS_UNLINKED,
    OURS_SHORT_RUNS,
    STOCK_UNLINKED,
    STOCK_ONE_THREAD,
    STOCK_THREADS,
    CONTENDERS,
};

enum {
    MOST_ROUNDS = 99,
    SHORT_RUN_FRAMES = 60,
    PATIENCE_SECONDS = 30,
};

struct trial {
    double seconds;
    struct evidence evidence;
};

struct mean {
    double log_sum;
    uint32_t count;
    double least;
};

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static struct lsk_scenario *load(const char *path, enum contender contender, uint32_t frames) {
    g_autoptr(GError) error = NULL;
    g_autoptr(lsk_settings) settings = lsk_settings_new();
    struct lsk_scenario *scenario = NULL;
    if (lsk_settings_read_file(settings, path, &error)) {
        g_autofree char *length = g_strdup_printf("%u", frames);
        lsk_settings_set(settings, "frames", length);
        for (const struct lsk_key_spec *key = LSK_CHECK_KEYS.keys; key->name != NULL; key++) {
            if (contender == OURS_UNCHECKED || contender == OURS_UNLINKED) {
                lsk_settings_remove(settings, key->name);
            }
        }
        if (contender == OURS_UNLINKED) {
            lsk_settings_set(settings, "cable", "none");
            lsk_settings_set(settings, "players",
                             lsk_settings_get(settings, "players") ? "4" : "2");
        }
        if (contender == OURS_FAULTY) {
            /* Too mild to change what the game does, which would be measured with them. */
            lsk_settings_set(settings, "latency", "2cy");
            lsk_settings_set(settings, "jitter", "1cy");
            lsk_settings_set(settings, "drop", "0.0000001%");
            lsk_settings_set(settings, "never",
                             strstr(lsk_settings_get(settings, "rom")->value, ".gba") != NULL
                                 ? "emu:read8(0x03000000) == 256"
                                 : "emu:read8(0xC000) == 256");
        }
        scenario = lsk_scenario_new(settings, &error);
    }
    if (scenario == NULL) {
        fprintf(stderr, "%s\n", error->message);
        exit(2);
    }
    return scenario;
}

static struct evidence run_ours(const struct lsk_scenario *scenario, uint64_t seed) {
    g_autoptr(lsk_run) run = lsk_run_whole(scenario, &(struct lsk_run_options){.seed = seed});
    return lsk_verdict_is_failure(run->verdict)
               ? (struct evidence){0}
               : (struct evidence){run->rig->link->exchanges,
                                   read_tick(scenario, run->rig->cores[0])};
}

static struct trial attempt(const char *path, enum contender contender, uint32_t frames) {
    const uint32_t runs = contender == OURS_SHORT_RUNS ? frames / SHORT_RUN_FRAMES : 1;
    g_autoptr(lsk_scenario) scenario = load(path, contender, frames / runs);
    struct trial trial = {.seconds = -cpu_seconds()};
    for (uint32_t run = 0; run < runs; run++) {
        trial.evidence =
            contender < STOCK_UNLINKED
                ? run_ours(scenario, scenario->seed + run)
                : run_stock(scenario, (enum hosting)(contender - STOCK_UNLINKED), frames);
    }
    trial.seconds += cpu_seconds();
    return trial;
}

/* In a process of its own, since the stock driver can deadlock or abort. */
static struct trial try_once(const char *path, enum contender contender, uint32_t frames) {
    struct trial *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        *shared = attempt(path, contender, frames);
        _exit(0);
    }
    waitpid(child, NULL, 0);
    const struct trial trial = *shared;
    munmap(shared, sizeof *shared);
    return trial;
}

static int compare_trials(const void *first, const void *second) {
    return ((const struct trial *)first)->seconds < ((const struct trial *)second)->seconds ? -1
                                                                                            : 1;
}

/* A contender that did not link and play as ours did has no time to compare. */
static bool played(const struct trial *trial, const struct trial *ours) {
    return ours->evidence.transfers > 0 &&
           2 * trial->evidence.transfers > ours->evidence.transfers &&
           2 * trial->evidence.tick >= ours->evidence.tick;
}

static void print_ratio(const struct trial *trial, const struct trial *ours, struct mean *mean) {
    const double ratio = trial->seconds / ours->seconds;
    if (!played(trial, ours)) {
        printf(" no link |");
        return;
    }
    printf(" %6.1fx |", ratio);
    mean->least = mean->count++ == 0 ? ratio : fmin(mean->least, ratio);
    mean->log_sum += log(ratio);
}

static void print_extra(const struct trial *trial, const struct trial *base) {
    printf(" %+6.0f%% |", 100 * (trial->seconds / base->seconds - 1));
}

static void measure(const char *path, uint32_t frames, uint32_t rounds, struct mean (*means)[2]) {
    struct trial trials[CONTENDERS][MOST_ROUNDS];
    struct trial medians[CONTENDERS];
    for (uint32_t round = 0; round < rounds; round++) {
        for (enum contender contender = 0; contender < CONTENDERS; contender++) {
            trials[contender][round] = try_once(path, contender, frames);
        }
    }
    for (enum contender contender = 0; contender < CONTENDERS; contender++) {
        qsort(trials[contender], rounds, sizeof(struct trial), compare_trials);
        medians[contender] = trials[contender][rounds / 2];
    }
    g_autoptr(lsk_scenario) scenario = load(path, OURS, frames);
    g_autofree char *name = g_path_get_basename(path);
    const struct trial *ours = &medians[OURS];
    printf("| %-24.*s | %7.0f | %7.0f | %7.0f |", (int)strcspn(name, "."), name,
           frames / ours->seconds, frames / medians[OURS_UNLINKED].seconds,
           frames / medians[STOCK_UNLINKED].seconds);
    print_ratio(&medians[STOCK_ONE_THREAD], ours, &means[scenario->platform][0]);
    print_ratio(&medians[STOCK_THREADS], ours, &means[scenario->platform][1]);
    print_extra(&medians[OURS_FAULTY], &medians[OURS_UNCHECKED]);
    print_extra(&medians[OURS_SHORT_RUNS], ours);
    printf("\n");
}

int main(int count, char **arguments) {
    uint64_t frames = 0;
    uint64_t rounds = 0;
    if (count < 4 || !lsk_parse_count(arguments[1], SHORT_RUN_FRAMES, INT32_MAX, &frames, NULL) ||
        !lsk_parse_count(arguments[2], 1, MOST_ROUNDS, &rounds, NULL)) {
        fputs("usage: linksoak-bench FRAMES ROUNDS SCENARIO...\n", stderr);
        return 2;
    }
    lsk_silence_mgba();
    puts(
        "| Workload | Frames/s | Unlinked | Stock, unlinked | Against one thread | Against threads "
        "| Faults and checks | 60-frame runs |\n|---|--:|--:|--:|--:|--:|--:|--:|");
    struct mean means[2][2] = {0};
    for (int index = 3; index < count; index++) {
        measure(arguments[index], (uint32_t)frames, (uint32_t)rounds, means);
    }
    for (enum lsk_platform platform = 0; platform < 2; platform++) {
        const struct mean *mean = means[platform];
        printf("%s: geometric mean %.1fx against one thread (worst %.1fx), %.1fx against threads\n",
               lsk_platform_name(platform), exp(mean[0].log_sum / mean[0].count), mean[0].least,
               exp(mean[1].log_sum / mean[1].count));
    }
    return 0;
}
