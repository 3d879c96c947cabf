/* Users' files and paths. */
#ifndef LSK_BASE_FILES_H
#define LSK_BASE_FILES_H

#include "base/error.h"

/* Refuses what is not a plain file, or is larger than `most` bytes, without reading it. `what`
 * names it in an error: "scenario", "save". */
GBytes *lsk_read_file(const char *path, const char *what, size_t most, GError **error);
/* A copy in UTF-8 with no byte-order mark, or NULL if the bytes are not text. */
char *lsk_decode_text(const char *bytes, size_t size);

/* `path`, as written inside `file`, seen from the working folder. The caller frees it. */
char *lsk_path_from(const char *file, const char *path);
/* The reverse. The folder of `file` must exist. */
char *lsk_path_relative_to(const char *file, const char *path);

#endif
