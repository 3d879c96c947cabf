#include "source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

GPtrArray *blocks;

void reject(const struct line *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *const complaint = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_printerr("%s:%u: %s\n", line->path, line->number, complaint);
    _Exit(2);
}

static void add_line(struct line line, char *text) {
    const bool indented = g_ascii_isspace(text[0]);
    text[strcspn(text, ";")] = '\0';
    if (!*g_strstrip(text)) {
        return;
    }
    line.words = g_regex_split_simple("\\s+", text, G_REGEX_RAW, 0);
    line.count = g_strv_length(line.words);
    if (!indented) {
        static const char *const kinds[] = {"palette", "bitmap",   "glyphs", "pose", "fighter",
                                            "effect",  "backdrop", "tune",   NULL};
        if (!g_strv_contains(kinds, line.words[0])) {
            reject(&line, "'%s' is not a kind of block; should the line be indented?",
                   line.words[0]);
        }
        struct block *const block = g_new(struct block, 1);
        *block = (struct block){line, g_array_new(FALSE, FALSE, sizeof line)};
        g_ptr_array_add(blocks, block);
        return;
    }
    struct block *const last = blocks->len ? blocks->pdata[blocks->len - 1] : NULL;
    if (!last || last->head.path != line.path) {
        reject(&line, "this line is indented, but no block has begun");
    }
    g_array_append_val(last->body, line);
}

void read_source(const char *path) {
    struct line line = {.path = g_intern_string(path)};
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error)) {
        reject(&line, "%s", error->message);
    }
    if (!blocks) {
        blocks = g_ptr_array_new();
    }
    static const char mark[] = "\xEF\xBB\xBF";
    g_auto(GStrv) lines = g_strsplit(text + (g_str_has_prefix(text, mark) ? 3 : 0), "\n", -1);
    for (char **next = lines; *next; next++) {
        line.number++;
        add_line(line, *next);
    }
}

const char *word(const struct line *line, unsigned index) {
    if (index >= line->count) {
        reject(line, "the line ends too soon");
    }
    return line->words[index];
}

double number(const struct line *line, unsigned index) {
    enum {
        LIMIT = 1000
    };
    char *end;
    const double value = g_ascii_strtod(word(line, index), &end);
    if (*end || !(fabs(value) <= LIMIT)) {
        reject(line, "'%s' is not a number from -%d to %d", word(line, index), LIMIT, LIMIT);
    }
    return value;
}

bool starts_with(const struct line *line, const char *first_word) {
    return g_str_equal(word(line, 0), first_word);
}

const struct line *body_line(const struct block *block, unsigned index) {
    if (index >= block->body->len) {
        reject(&block->head, "this block needs at least %u lines", index + 1);
    }
    return &g_array_index(block->body, struct line, index);
}

struct line skip_words(const struct line *line, unsigned count) {
    word(line, count);
    return (struct line){line->path, line->number, line->words + count, line->count - count};
}

GPtrArray *blocks_of(const char *kind) {
    GPtrArray *const found = g_ptr_array_new();
    for (unsigned i = 0; i < blocks->len; i++) {
        struct block *const block = blocks->pdata[i];
        if (starts_with(&block->head, kind)) {
            g_ptr_array_add(found, block);
        }
    }
    return found;
}

const struct block *find_block(const struct line *asker, const char *kind, const char *name) {
    for (unsigned i = 0; i < blocks->len; i++) {
        const struct block *const block = blocks->pdata[i];
        if (starts_with(&block->head, kind) && g_str_equal(word(&block->head, 1), name)) {
            return block;
        }
    }
    reject(asker, "there is no %s called '%s'", kind, name);
}
