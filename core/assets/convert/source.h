/* The asset sources. A line that starts in the first column opens a block, `KIND NAME ...`, and
 * the indented lines after it are its body. Words are split at spaces; `;` starts a comment. */
#ifndef CONVERT_SOURCE_H
#define CONVERT_SOURCE_H

#include <glib.h>
#include <stdbool.h>

struct line {
    const char *path; /* Interned, so equal paths are equal pointers. */
    unsigned number;
    char **words;
    unsigned count;
};

struct block {
    struct line head;
    GArray *body; /* struct line */
};

/* Every block read so far, in order. */
extern GPtrArray *blocks;

void read_source(const char *path);

/* Prints the place and the complaint, and exits with status 2. */
G_NORETURN void reject(const struct line *line, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These reject a line that lacks what they ask for. */
const char *word(const struct line *line, unsigned index);
double number(const struct line *line, unsigned index);
const struct block *find_block(const struct line *asker, const char *kind, const char *name);

bool starts_with(const struct line *line, const char *first_word);
const struct line *body_line(const struct block *block, unsigned index);

/* The same line without its first `count` words. */
struct line skip_words(const struct line *line, unsigned count);

/* The blocks of one kind. The caller frees the array. */
GPtrArray *blocks_of(const char *kind);

#endif
