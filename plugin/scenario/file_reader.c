#include "scenario/file.h"

#include "base/files.h"
#include "base/quantity.h"

#include <string.h>
#include <yaml.h>

struct reader {
    struct lsk_settings *settings;
    const char *path;
    const char *text;
    size_t size;
    yaml_parser_t parser;
    yaml_event_t event;
    GHashTable *lines; /* from the name of each key seen to its line */
};

bool lsk_is_scenario_path(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".yaml") || g_str_has_suffix(lower, ".yml");
}

static char *place(const struct reader *reader, yaml_mark_t mark) {
    return g_strdup_printf("%s:%zu:%zu", reader->path, mark.line + 1, mark.column + 1);
}

static bool blame_event(const struct reader *reader, GError **error) {
    g_autofree char *where = place(reader, reader->event.start_mark);
    g_prefix_error(error, "%s: ", where);
    return false;
}

static bool line_has_tab(const struct reader *reader, size_t line) {
    for (size_t index = 0; index < reader->size; index++) {
        if (line == 0 && reader->text[index] == '\t') {
            return true;
        }
        if (reader->text[index] == '\n' && line-- == 0) {
            break;
        }
    }
    return false;
}

static bool explain_syntax_error(const struct reader *reader, GError **error) {
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_READER_ERROR) {
        return lsk_fail(error, "%s: at byte %zu: %s. Save the file as UTF-8 text", reader->path,
                        parser->problem_offset, parser->problem);
    }
    g_autofree char *where = place(reader, parser->problem_mark);
    if (line_has_tab(reader, parser->problem_mark.line)) {
        return lsk_fail(error, "%s: YAML does not take a tab here. Indent with spaces", where);
    }
    return lsk_fail(error, "%s: %s. Check the indentation, and quote a value that holds : # [ or ,",
                    where, parser->problem);
}

static bool next_event(struct reader *reader, GError **error) {
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event)) {
        return explain_syntax_error(reader, error);
    }
    return reader->event.type != YAML_ALIAS_EVENT ||
           lsk_fail(error, "aliases are not read. Write the value out") ||
           blame_event(reader, error);
}

static const char *scalar(const struct reader *reader) {
    return (const char *)reader->event.data.scalar.value;
}

static char *read_value(const struct reader *reader, const struct lsk_key_spec *key,
                        GError **error) {
    static const char *const switches[] = {"false", "true", "no", "yes", "off", "on", NULL};
    const char *text = scalar(reader);
    uint32_t choice = 0;
    if (key->argument == NULL) {
        return lsk_setting_choose(text, switches, &choice, error) ? g_strdup(switches[choice % 2])
                                                                  : NULL;
    }
    if ((key->flags & LSK_KEY_PATH) == 0) {
        return g_strdup(text);
    }
    const size_t prefix = lsk_players_prefix_length(text);
    g_autofree char *path = lsk_path_from(reader->path, text + prefix + strspn(text + prefix, " "));
    return g_strdup_printf("%.*s%s", (int)prefix, text, path);
}

static bool read_item(struct reader *reader, const struct lsk_key_spec *key, GError **error) {
    if (reader->event.type != YAML_SCALAR_EVENT) {
        return lsk_fail(error, "%s takes %s. Put quotes round a value that holds ': ' or '['",
                        key->name,
                        (key->flags & LSK_KEY_REPEATS) != 0 ? "a value or a list of values"
                                                            : "one value") ||
               blame_event(reader, error);
    }
    if (scalar(reader)[0] == '\0') {
        return (key->flags & LSK_KEY_REPEATS) != 0 ||
               lsk_fail(error, "%s has no value. Give one, or remove the line", key->name) ||
               blame_event(reader, error);
    }
    g_autofree char *where = place(reader, reader->event.start_mark);
    g_autofree char *origin = g_strconcat(where, ": ", key->name, NULL);
    g_autofree char *value = read_value(reader, key, error);
    const struct lsk_setting setting = {key, value, origin, true};
    uint64_t version = 0;
    if (value == NULL || (strcmp(key->name, "version") == 0 &&
                          !lsk_parse_count(value, 1, UINT32_MAX, &version, error))) {
        return lsk_setting_blame(&setting, error);
    }
    if (version > LSK_SCENARIO_VERSION) {
        return lsk_fail(error, "%s: this linksoak reads version %d. Update it", origin,
                        LSK_SCENARIO_VERSION);
    }
    lsk_settings_add(reader->settings, &setting);
    return true;
}

static const struct lsk_key_spec *read_key(struct reader *reader, GError **error) {
    if (reader->event.type != YAML_SCALAR_EVENT) {
        lsk_fail(error, "a key, such as 'rom:', belongs here");
        return NULL;
    }
    const struct lsk_key_spec *key = lsk_key_find(LSK_SCENARIO_KEYS, scalar(reader));
    if (key == NULL) {
        g_autofree char *suggestion = lsk_key_suggest(LSK_SCENARIO_KEYS, scalar(reader));
        lsk_fail(error, "'%s' is not a key of a scenario.%s", scalar(reader),
                 suggestion[0] != '\0' ? suggestion : " See 'linksoak run --help'");
        return NULL;
    }
    if ((key->flags & LSK_KEY_FLAG_ONLY) != 0) {
        lsk_fail(error, "%s is not for a scenario file. Give it as --%s", key->name, key->name);
        return NULL;
    }
    const char *const same_thing[] = {key->name, key->rival};
    for (size_t index = 0; index < 2 && same_thing[index] != NULL; index++) {
        const gsize line = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->lines, same_thing[index]));
        if (line != 0) {
            lsk_fail(error, "line %zu already gives %s. Keep one%s", line, same_thing[index],
                     (key->flags & LSK_KEY_REPEATS) != 0 ? ", with a list of all the values" : "");
            return NULL;
        }
    }
    g_hash_table_insert(reader->lines, (gpointer)key->name,
                        GSIZE_TO_POINTER(reader->event.start_mark.line + 1));
    return key;
}

static bool read_entry(struct reader *reader, GError **error) {
    const struct lsk_key_spec *key = read_key(reader, error);
    if (key == NULL) {
        return blame_event(reader, error);
    }
    if (!next_event(reader, error)) {
        return false;
    }
    if (reader->event.type != YAML_SEQUENCE_START_EVENT || (key->flags & LSK_KEY_REPEATS) == 0) {
        return read_item(reader, key, error);
    }
    while (next_event(reader, error)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT) {
            return true;
        }
        if (!read_item(reader, key, error)) {
            break;
        }
    }
    return false;
}

static bool skip_framing(struct reader *reader, GError **error) {
    do {
        if (!next_event(reader, error)) {
            return false;
        }
    } while (reader->event.type == YAML_STREAM_START_EVENT ||
             reader->event.type == YAML_DOCUMENT_START_EVENT ||
             reader->event.type == YAML_DOCUMENT_END_EVENT ||
             (reader->event.type == YAML_SCALAR_EVENT && scalar(reader)[0] == '\0'));
    return true;
}

static bool read_document(struct reader *reader, GError **error) {
    if (!skip_framing(reader, error)) {
        return false;
    }
    if (reader->event.type != YAML_MAPPING_START_EVENT) {
        return lsk_fail(error, "a scenario is lines of 'key: value', such as 'rom: game.gba'") ||
               blame_event(reader, error);
    }
    for (;;) {
        if (!next_event(reader, error)) {
            return false;
        }
        if (reader->event.type == YAML_MAPPING_END_EVENT) {
            break;
        }
        if (!read_entry(reader, error)) {
            return false;
        }
    }
    return skip_framing(reader, error) &&
           (reader->event.type == YAML_STREAM_END_EVENT ||
            lsk_fail(error, "a second scenario starts here. Give it a file of its own") ||
            blame_event(reader, error));
}

bool lsk_settings_read_text(struct lsk_settings *settings, const char *path, const char *text,
                            size_t size, GError **error) {
    g_autoptr(GHashTable) lines = g_hash_table_new(g_str_hash, g_str_equal);
    struct reader reader = {
        .settings = settings, .path = path, .text = text, .size = size, .lines = lines};
    g_free(settings->file);
    settings->file = g_strdup(path);
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)(size > 0 ? text : ""),
                                 size);
    const bool read = read_document(&reader, error);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return read;
}

bool lsk_settings_read_file(struct lsk_settings *settings, const char *path, GError **error) {
    g_autoptr(GBytes) bytes = lsk_read_file(path, "scenario", LSK_MAX_SCENARIO_BYTES, error);
    return bytes != NULL && lsk_settings_read_text(settings, path, g_bytes_get_data(bytes, NULL),
                                                   g_bytes_get_size(bytes), error);
}
