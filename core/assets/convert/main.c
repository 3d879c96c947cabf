/* Converts the text files of core/assets into C for both consoles. */
#include "export.h"

int main(int argc, char **argv) {
    if (argc < 3) {
        g_printerr("usage: %s OUTPUT_FOLDER SOURCE...\n", argv[0]);
        return 2;
    }
    for (int i = 2; i < argc; i++) {
        read_source(argv[i]);
    }
    export_tunes(argv[1]);
    export_gb(argv[1]);
    export_gba(argv[1]);
    return 0;
}
