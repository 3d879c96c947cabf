/* What both hosts ask of libmgba. */
#ifndef EXAMPLES_HOSTS_CORES_H
#define EXAMPLES_HOSTS_CORES_H

#include <mgba/flags.h> /* first: the layout of mGBA's structs depends on it */

#include <mgba/core/core.h>
#include <mgba/core/log.h>

enum {
    KEY_START = 1 << 3,
};

static inline void discard_log(struct mLogger *logger, int category, enum mLogLevel level,
                               const char *format, va_list arguments) {
    (void)logger, (void)category, (void)level, (void)format, (void)arguments;
}

static inline struct mCore *open_core(const char *rom) {
    static struct mLogger silence = {.log = discard_log};
    mLogSetDefaultLogger(&silence);
    struct mCore *core = mCoreFind(rom);
    if (core == NULL || !core->init(core) || !mCoreLoadFile(core, rom)) {
        fprintf(stderr, "%s is not a ROM\n", rom);
        exit(2);
    }
    mCoreInitConfig(core, NULL);
    return core;
}

static inline void close_core(struct mCore *core) {
    mCoreConfigDeinit(&core->config);
    core->deinit(core);
}

#endif
