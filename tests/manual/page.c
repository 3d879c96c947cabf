#include "page.h"

#include <string.h>

static void clear_block(gpointer data) {
    struct block *block = data;
    g_free(block->language);
    g_string_free(block->text, TRUE);
}

struct page *page_new(const char *path, const char *markdown) {
    struct page *page = g_new(struct page, 1);
    *page = (struct page){g_strdup(path), g_array_new(FALSE, FALSE, sizeof(struct block)),
                          g_string_new(NULL), g_string_new(NULL)};
    g_array_set_clear_func(page->blocks, clear_block);
    g_auto(GStrv) lines = g_strsplit(markdown, "\n", -1);
    GString *open = NULL;
    size_t indent = 0;
    for (uint32_t index = 0; lines[index] != NULL; index++) {
        const size_t spaces = strspn(lines[index], " ");
        const char *bare = lines[index] + spaces;
        if (g_str_has_prefix(bare, "```") && open == NULL) {
            open = g_string_new(NULL);
            indent = spaces;
            const struct block block = {g_strdup(bare + strlen("```")), open, index + 2};
            g_array_append_val(page->blocks, block);
        } else if (g_str_has_prefix(bare, "```")) {
            open = NULL;
        } else if (open != NULL) {
            g_string_append_printf(open, "%s\n", lines[index] + MIN(indent, spaces));
        } else {
            g_string_append(page->prose, lines[index]);
        }
        g_string_append_c(page->prose, '\n');
    }
    return page;
}

struct page *page_read(const char *path) {
    g_autofree char *file = g_build_filename(SOURCE_DIR, path, NULL);
    g_autofree char *markdown = NULL;
    assert_true(g_file_get_contents(file, &markdown, NULL, NULL));
    return page_new(path, markdown);
}

void page_free(struct page *page) {
    g_free(page->path);
    g_array_unref(page->blocks);
    g_string_free(page->prose, TRUE);
    g_string_free(page->faults, TRUE);
    g_free(page);
}

void page_blame(struct page *page, uint32_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(page->faults, "%s:%u: ", page->path, line);
    g_string_append_vprintf(page->faults, format, arguments);
    g_string_append_c(page->faults, '\n');
    va_end(arguments);
}
