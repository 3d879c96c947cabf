/* What a page's prose points at: other pages, their headings, and flags. */
#include "page.h"

#include <string.h>

/* Calls `visit` with the pattern's first group, wherever it is in the prose. */
static void for_each(struct page *page, const char *pattern,
                     void (*visit)(struct page *page, uint32_t line, const char *text,
                                   const void *context),
                     const void *context) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    uint32_t line = 1;
    int counted = 0;
    for (g_regex_match(regex, page->prose->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        for (g_match_info_fetch_pos(match, 1, &start, NULL); counted < start; counted++) {
            line += page->prose->str[counted] == '\n';
        }
        g_autofree char *text = g_match_info_fetch(match, 1);
        visit(page, line, text, context);
    }
}

/* As GitHub makes it. */
static char *anchor_of(const char *heading) {
    g_autofree char *lower = g_ascii_strdown(heading + strspn(heading, "# "), -1);
    g_auto(GStrv) kept = g_regex_split_simple("[^-\\w ]", lower, 0, 0);
    return g_strdelimit(g_strjoinv("", kept), " ", '-');
}

static bool has_anchor(const struct page *page, const char *anchor) {
    g_auto(GStrv) lines = g_strsplit(page->prose->str, "\n", -1);
    bool found = false;
    for (char **line = lines; *line != NULL && !found; line++) {
        g_autofree char *own = **line == '#' ? anchor_of(*line) : NULL;
        found = g_strcmp0(own, anchor) == 0;
    }
    return found;
}

static void check_link(struct page *from, uint32_t line, const char *target,
                       const void *context G_GNUC_UNUSED) {
    g_auto(GStrv) parts = g_strsplit(target, "#", 2);
    g_autofree char *folder = g_path_get_dirname(from->path);
    g_autofree char *path = g_build_filename(folder, parts[0], NULL);
    g_autofree char *file = g_build_filename(SOURCE_DIR, path, NULL);
    if (!g_file_test(file, G_FILE_TEST_EXISTS)) {
        page_blame(from, line, "%s does not exist", parts[0]);
    } else if (parts[1] != NULL) {
        g_autoptr(page) other = parts[0][0] != '\0' ? page_read(path) : NULL;
        if (!has_anchor(other != NULL ? other : from, parts[1])) {
            page_blame(from, line, "%s leads to no heading", target);
        }
    }
}

static void check_path(struct page *page, uint32_t line, const char *path,
                       const void *context G_GNUC_UNUSED) {
    g_autofree char *file = g_build_filename(SOURCE_DIR, path, NULL);
    if (!g_file_test(file, G_FILE_TEST_EXISTS) && !is_excused(page, path)) {
        page_blame(page, line, "%s is not in the tree", path);
    }
}

void check_links(struct page *page) {
    for_each(page, "\\]\\((?!https?:)([^)]+)\\)", check_link, NULL);
    for_each(page, "`((?:plugin|core|scripts|tests(?!/link))/[-\\w./]+)[` ]", check_path, NULL);
}

static void check_span(struct page *page, uint32_t line, const char *code, const void *help) {
    if (!g_regex_match_simple("^(--|(build/)?linksoak |(run|soak|sweep|limits|discover) )", code, 0,
                              0)) {
        return;
    }
    g_auto(GStrv) pieces =
        g_regex_split_simple("(?<!\\S)--(?:no-)?([a-z][-a-z0-9]*[a-z0-9])(?![-\\w])", code, 0, 0);
    for (guint index = 1; index < g_strv_length(pieces); index += 2) {
        g_autofree char *flag = g_strdup_printf("--(no-)?%s(?![-\\w])", pieces[index]);
        if (!g_regex_match_simple(flag, help, 0, 0) && !is_excused(page, code)) {
            page_blame(page, line, "no command has the flag --%s", pieces[index]);
        }
    }
}

void check_flags(struct page *page, const char *help) {
    for_each(page, "`([^`]+)`", check_span, help);
}
