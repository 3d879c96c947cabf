/* libmgba's headers, for this folder alone. flags.h must come first: struct layouts depend on it.
 */
#ifndef LSK_MGBA_LIBMGBA_H
#define LSK_MGBA_LIBMGBA_H

#include <mgba/flags.h>

#include <mgba-util/vfs.h>
#include <mgba/core/core.h>
#include <mgba/core/cpu.h>
#include <mgba/core/log.h>
#include <mgba/core/serialize.h>
#include <mgba/core/timing.h>

#include <glib.h>

static inline bool lsk_core_is_gb(const struct mCore *core) {
    return core->platform(core) == mPLATFORM_GB;
}

/* Asks one of mGBA's tests of a file, such as GBAIsMB, about bytes. */
static inline bool lsk_mgba_says(bool (*is_of_kind)(struct VFile *file), GBytes *bytes) {
    struct VFile *file =
        VFileFromConstMemory(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    const bool answer = file != NULL && is_of_kind(file);
    if (file != NULL) {
        file->close(file);
    }
    return answer;
}

#endif
