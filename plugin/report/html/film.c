#include "report/html/film.h"

#include "search/record.h"

#include <xxhash.h>

struct lsk_film {
    GHashTable *known; /* from a picture's hash to its place in `pictures` */
    json_object *pictures;
    json_object *frames;
    uint32_t width;
    uint32_t height;
};

struct lsk_film *lsk_film_new(void) {
    struct lsk_film *film = g_new0(struct lsk_film, 1);
    film->known = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    film->pictures = json_object_new_array();
    film->frames = json_object_new_array();
    return film;
}

static json_object *keep(struct lsk_film *film, const struct lsk_picture *picture) {
    const uint64_t hash =
        XXH3_64bits(picture->pixels, sizeof *picture->pixels * picture->width * picture->height);
    gpointer place = NULL;
    if (!g_hash_table_lookup_extended(film->known, &hash, NULL, &place)) {
        place = GSIZE_TO_POINTER(json_object_array_length(film->pictures));
        g_autoptr(GBytes) png = lsk_picture_to_png(picture);
        g_autofree char *encoded =
            g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
        json_object_array_add(film->pictures, json_object_new_string(encoded));
        g_hash_table_insert(film->known, g_memdup2(&hash, sizeof hash), place);
    }
    return json_object_new_uint64(GPOINTER_TO_SIZE(place));
}

void lsk_film_shoot(struct lsk_film *film, const struct lsk_run *run) {
    json_object *screens = json_object_new_array();
    for (uint32_t player = 0; player < run->rig->players; player++) {
        const struct lsk_picture *picture = lsk_screen_picture(run->rig->screens[player]);
        film->width = picture->width;
        film->height = picture->height;
        /* A console that crashes goes dark, but its last picture is the evidence. */
        const struct lsk_console *console = run->rig->consoles[player];
        const bool is_lit =
            lsk_console_is_on(console) || lsk_console_crash(console)->kind != LSK_CRASH_NONE;
        json_object_array_add(screens, is_lit ? keep(film, picture) : NULL);
    }
    json_object *frame = json_object_new_object();
    lsk_record_set_number(frame, "number", run->frames);
    lsk_record_set_number(frame, "time", run->rig->link->barrier);
    json_object_object_add(frame, "screens", screens);
    json_object_array_add(film->frames, frame);
}

json_object *lsk_film_finish(struct lsk_film *film) {
    json_object *object = json_object_new_object();
    lsk_record_set_number(object, "width", film->width);
    lsk_record_set_number(object, "height", film->height);
    json_object_object_add(object, "frames", film->frames);
    json_object_object_add(object, "pictures", film->pictures);
    g_hash_table_unref(film->known);
    g_free(film);
    return object;
}
