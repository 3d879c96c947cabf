#include "refusals.h"

#include <string.h>

int copy_roms(UNUSED_STATE) {
    g_autoptr(outcome) result =
        shell("cp \"$PROBES\"/halts.* . && cp halts.gb ram.gb && "
              "printf '\\x1B\\0\\3' | dd of=ram.gb bs=1 seek=$((0x147)) conv=notrunc status=none");
    return result->status;
}

void assert_refused(const char *command, const char *message) {
    g_autoptr(outcome) result = shell("%s", command);
    assert_contains(result->err, message);
    assert_int_equal(result->status, 2);
    assert_string_equal(result->out, "");
}

void assert_each_refused(const char *const (*cases)[2], size_t count) {
    for (size_t index = 0; index < count; index++) {
        assert_refused(cases[index][0], cases[index][1]);
    }
}
