/* Tells the text formats apart by content, since two share ".map" and four ".sym". */
#include "base/files.h"
#include "symbols/text.h"

#include <string.h>

enum {
    HEADING_BYTES = 4096,
};

typedef bool text_reader(struct lsk_symbols *symbols, struct lsk_text *text, GError **error);

/* The first that matches wins. */
static const struct {
    enum lsk_platform platform;
    const char *pattern;
    text_reader *read;
} FORMATS[] = {
    {LSK_PLATFORM_GB, "^ASxxxx Linker|Decimal Bytes \\(Attributes\\)", lsk_read_sdcc_map},
    {LSK_PLATFORM_GB, "^M:|^L:", lsk_read_sdcc_cdb},
    {LSK_PLATFORM_GB, "^DEF \\S+[ \t]+(\\w+:)?0x", lsk_read_sdcc_noi},
    {LSK_PLATFORM_GB, "^SUMMARY:|^\\w+ [Bb]ank #", lsk_read_rgbds_map},
    {LSK_PLATFORM_GB,
     "(?mi)^[ \t]*((BOOT|[[:xdigit:]]+):[[:xdigit:]]+[ \t]+\\S|[[:xdigit:]]{4}[ \t]+\\w+\\s*$)",
     lsk_read_rgbds_sym},
    {LSK_PLATFORM_GBA, "^[[:xdigit:]]{8}[ \t]+\\S", lsk_read_nocash_sym},
};

static const char *skip_comments(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n\f");
        if (*text != ';') {
            return text;
        }
        text += strcspn(text, "\r\n");
    }
}

static text_reader *reader_for(const char *text, enum lsk_platform platform) {
    g_autofree char *heading = g_strndup(skip_comments(text), HEADING_BYTES);
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        if (FORMATS[i].platform == platform &&
            g_regex_match_simple(FORMATS[i].pattern, heading, G_REGEX_RAW, 0)) {
            return FORMATS[i].read;
        }
    }
    return NULL;
}

bool lsk_read_symbol_text(struct lsk_symbols *symbols, const char *path, GBytes *file,
                          GError **error) {
    g_autofree char *contents =
        lsk_decode_text(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    if (contents) {
        *strchrnul(contents, '\x1A') = '\0'; /* DOS's end of file, which armips writes */
    }
    if (contents && !*skip_comments(contents)) {
        return lsk_fail(error, "%s holds no symbols: link the ROM again, or remove it", path);
    }
    text_reader *read = contents ? reader_for(contents, symbols->platform) : NULL;
    if (!read && symbols->platform == LSK_PLATFORM_GBA) {
        return lsk_fail(error,
                        "%s is not an ELF file, nor a GBA's .sym. Give the .elf that the GBA ROM "
                        "was made from",
                        path);
    }
    if (!read) {
        return lsk_fail(error,
                        "%s is not a Game Boy symbol file. Give the .sym or .map of rgblink, or "
                        "the .cdb, .noi or .map of sdcc's linker",
                        path);
    }
    struct lsk_text text = {.path = path, .rest = contents};
    return read(symbols, &text, error);
}
