#include "mgba/frontend/guest.h"

#include "mgba/frontend/components.h"

#include <dlfcn.h>
#include <mgba/core/version.h>
#include <mgba/internal/gb/gb.h>
#include <mgba/internal/gba/gba.h>

/* A build option that moves the members of mGBA's structs, and a function that comes with it. */
struct feature {
    const char *option;
    const char *symbol;
    bool expected;
};

static const struct feature FEATURES[] = {
#ifdef USE_DEBUGGERS
    {"USE_DEBUGGERS", "mDebuggerAttach", true},
#else
    {"USE_DEBUGGERS", "mDebuggerAttach", false},
#endif
#ifdef ENABLE_SCRIPTING
    {"ENABLE_SCRIPTING", "mScriptContextAttachCore", true},
#else
    {"ENABLE_SCRIPTING", "mScriptContextAttachCore", false},
#endif
};

bool lsk_libmgba_check(GError **error) {
    if (!g_str_has_prefix(projectVersion, LSK_MGBA_SERIES ".")) {
        return lsk_fail(error,
                        "this program has libmgba %s, and linksoak was built for " LSK_MGBA_SERIES
                        ".x. Use an mGBA of that series",
                        projectVersion);
    }
    for (size_t index = 0; index < G_N_ELEMENTS(FEATURES); index++) {
        const struct feature *feature = &FEATURES[index];
        if ((dlsym(RTLD_DEFAULT, feature->symbol) != NULL) != feature->expected) {
            return lsk_fail(error,
                            "this program's libmgba %s was built %s %s, unlike the one that "
                            "linksoak was built for. Build linksoak against it",
                            projectVersion, feature->expected ? "without" : "with",
                            feature->option);
        }
    }
    return true;
}

enum lsk_platform lsk_core_platform(const struct mCore *core) {
    return lsk_core_is_gb(core) ? LSK_PLATFORM_GB : LSK_PLATFORM_GBA;
}

bool lsk_core_check_attachable(const struct mCore *core, GError **error) {
    const bool is_gb = lsk_core_platform(core) == LSK_PLATFORM_GB;
    struct mCPUComponent *const *components = lsk_core_components(core);
    if (is_gb ? ((struct GB *)core->board)->memory.rom == NULL
              : ((struct GBA *)core->board)->memory.rom == NULL &&
                    ((struct GBA *)core->board)->mbVf == NULL) {
        return lsk_fail(error, "the core has no ROM: load one first");
    }
    if (components[LSK_COMPONENT_SLOT] != NULL) {
        return lsk_fail(error, "the core is on a cable already: detach it first");
    }
    return components[CPU_COMPONENT_DEBUGGER] == NULL ||
           lsk_fail(error, "the core is under a debugger: detach that first");
}

uint32_t lsk_core_rom_crc(const struct mCore *core) {
    uint32_t crc = 0;
    core->checksum(core, &crc, mCHECKSUM_CRC32);
    return crc;
}

uint16_t lsk_core_keys(struct mCore *core) {
    return (uint16_t)core->getKeys(core);
}

void lsk_core_release_keys(struct mCore *core, uint16_t keys) {
    core->clearKeys(core, keys);
}
