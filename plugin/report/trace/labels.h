/* A user's Lua function that says what the words on the cable mean. See docs/traces.md.
 *
 * It has a Lua state of its own, which cannot reach the consoles. */
#ifndef LSK_REPORT_TRACE_LABELS_H
#define LSK_REPORT_TRACE_LABELS_H

#include "report/trace/event.h"
#include "scenario/settings.h"

struct lsk_labels;

/* Loads the file that the key `labels` names. With no such key, succeeds and gives NULL. */
bool lsk_labels_open(const struct lsk_settings *settings, struct lsk_labels **labels,
                     GError **error);
void lsk_labels_free(struct lsk_labels *labels);
typedef struct lsk_labels lsk_labels;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lsk_labels, lsk_labels_free)

/* A label, which the caller frees, or NULL. After the script's first error, always NULL. */
char *lsk_labels_ask(struct lsk_labels *labels, const struct lsk_transfer *transfer,
                     const struct lsk_word *word);
/* That error, or NULL. `labels` may be NULL. */
const char *lsk_labels_trouble(const struct lsk_labels *labels);

#endif
