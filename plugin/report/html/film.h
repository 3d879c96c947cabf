/* The screens of chosen frames, as PNGs. A picture that comes again is kept once. */
#ifndef LSK_REPORT_HTML_FILM_H
#define LSK_REPORT_HTML_FILM_H

#include "run/run.h"

#include <json.h>

struct lsk_film;

struct lsk_film *lsk_film_new(void);
/* Takes the screens as they stand. */
void lsk_film_shoot(struct lsk_film *film, const struct lsk_run *run);
/* Frees the film. */
json_object *lsk_film_finish(struct lsk_film *film);

#endif
