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

#endif
