/* Settings as the words of a shell command. */
#include "scenario/settings.h"

#include <string.h>

/* A terminal would not show it as it is. */
static bool needs_escapes(const char *text) {
    if (!g_utf8_validate(text, -1, NULL)) {
        return true;
    }
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        if (!g_unichar_isprint(character) || (character != ' ' && g_unichar_isspace(character))) {
            return true;
        }
    }
    return false;
}

char *lsk_shell_word(const char *argument) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
    if (argument[0] != '\0' && argument[strspn(argument, plain)] == '\0') {
        return g_strdup(argument);
    }
    if (!needs_escapes(argument)) {
        return g_shell_quote(argument);
    }
    g_autofree char *escaped = g_strescape(argument, "\"");
    GString *word = g_string_new(escaped);
    g_string_replace(word, "'", "\\'", 0);
    return g_string_free(g_string_append_c(g_string_prepend(word, "$'"), '\''), FALSE);
}

char *lsk_shell_path(const char *path) {
    g_autofree char *no_flag = g_strconcat(path[0] == '-' ? "./" : "", path, NULL);
    return lsk_shell_word(no_flag);
}

/* Takes the word over. */
static void append_word(GString *text, char *word) {
    g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", word);
    g_free(word);
}

static void append_flag(GString *text, const struct lsk_setting *setting) {
    const struct lsk_key_spec *key = setting->key;
    const bool is_off = key->argument == NULL && strcmp(setting->value, "false") == 0;
    append_word(text, g_strconcat(is_off ? "--no-" : "--", key->name, NULL));
    if (key->argument != NULL) {
        g_autofree char *word = lsk_shell_word(setting->value);
        g_string_append_printf(text, "%c%s", g_str_has_prefix(setting->value, "--") ? '=' : ' ',
                               word);
    }
}

char *lsk_settings_to_arguments(const struct lsk_settings *settings) {
    const uint32_t left_out = LSK_KEY_NO_REPLAY | LSK_KEY_FLAG_ONLY | LSK_KEY_FILE_ONLY;
    GString *text = g_string_new(NULL);
    if (settings->file != NULL) {
        append_word(text, lsk_shell_path(settings->file));
    }
    for (guint index = 0; index < settings->entries->len; index++) {
        const struct lsk_setting *setting = g_ptr_array_index(settings->entries, index);
        if (setting->from_file || (setting->key->flags & left_out) != 0) {
            continue;
        }
        if (settings->file == NULL && strcmp(setting->key->name, "rom") == 0) {
            append_word(text, lsk_shell_path(setting->value));
        } else {
            append_flag(text, setting);
        }
    }
    return g_string_free(text, FALSE);
}
