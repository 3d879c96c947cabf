/* ROMs, symbol files and paths supply parts of every report. These keep such text from acting on a
 * terminal, or from reading as something else. */
#ifndef LSK_REPORT_ESCAPE_H
#define LSK_REPORT_ESCAPE_H

#include <glib.h>

/* Valid UTF-8, in which each character that controls and is not seen is spelt out, as \x1b or
 * \u202e. Newlines stay. The caller frees it. */
char *lsk_text_for_terminal(const char *text);
/* Appends that, with a space for each newline and tab. */
void lsk_text_append_line(GString *line, const char *text);
/* The same, for XML or HTML. The caller frees it. */
char *lsk_markup_for(const char *text);
/* For serialised JSON, which keeps its meaning. The caller frees it. */
char *lsk_json_for_terminal(const char *json);

#endif
