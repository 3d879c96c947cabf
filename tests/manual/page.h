/* A page of the manual, and the checks that it must pass. */
#ifndef TESTS_MANUAL_PAGE_H
#define TESTS_MANUAL_PAGE_H

#include "support.h"

#include <stdbool.h>

/* What stands between two fences. */
struct block {
    char *language;
    GString *text;
    uint32_t line; /* of its first */
};

struct page {
    char *path; /* from the top of the tree */
    GArray *blocks;
    GString *prose;  /* with each block's lines left empty */
    GString *faults; /* a line or more for each that a check has found */
};

struct page *page_new(const char *path, const char *markdown);
struct page *page_read(const char *path);
void page_free(struct page *page);
typedef struct page page;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(page, page_free)

void page_blame(struct page *page, uint32_t line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* examples.c: runs or loads each block, in order, in a fresh folder. Returns how many it tried. */
uint32_t check_examples(struct page *page);
/* Whether not-run.txt leaves this out. If so, prints why. */
bool is_excused(const struct page *page, const char *text);

/* references.c: links lead somewhere, and flags named in the prose are in `help`. */
void check_links(struct page *page);
void check_flags(struct page *page, const char *help);

#endif
