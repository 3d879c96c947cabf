/* The slots in which things are hung on a core's CPU. */
#ifndef LSK_MGBA_FRONTEND_COMPONENTS_H
#define LSK_MGBA_FRONTEND_COMPONENTS_H

#include "mgba/machine.h"

#include <mgba/internal/arm/arm.h>
#include <mgba/internal/sm83/sm83.h>

static inline struct mCPUComponent **lsk_core_components(const struct mCore *core) {
    return lsk_core_is_gb(core) ? ((struct SM83Core *)core->cpu)->components
                                : ((struct ARMCore *)core->cpu)->components;
}

#endif
