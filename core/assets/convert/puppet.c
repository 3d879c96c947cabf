/* A pose places joints; a fighter hangs limbs and a head on them. So each new pose serves every
 * fighter, at the size of either console. */
#include "draw.h"

#include <string.h>

struct puppet {
    const struct block *fighter;
    const struct block *pose;
    const struct console *console;
    bool lying;
};

static struct point posed_joint(const struct puppet *puppet, const struct line *asker,
                                const char *name) {
    for (unsigned i = 0; i < puppet->pose->body->len; i++) {
        const struct line *const line = body_line(puppet->pose, i);
        for (unsigned index = 0; index < line->count; index += 3) {
            if (g_str_equal(word(line, index), name)) {
                const struct line *const head = &puppet->fighter->head;
                const double scale = puppet->console->scale;
                return (struct point){ORIGIN_X + number(line, index + 1) * number(head, 2) * scale,
                                      ORIGIN_Y - number(line, index + 2) * number(head, 3) * scale};
            }
        }
    }
    reject(asker, "pose '%s' has no joint '%s'", word(&puppet->pose->head, 1), name);
}

/* `joint NAME BASE FORWARD UP`, on an earlier line, hangs a joint of the fighter's own on another.
 */
static struct point joint(const struct puppet *puppet, const struct line *asker, unsigned index) {
    const char *const name = word(asker, index);
    for (const struct line *line = body_line(puppet->fighter, 0); line != asker; line++) {
        if (starts_with(line, "joint") && g_str_equal(word(line, 1), name)) {
            const struct point base = joint(puppet, line, 2);
            const double forward = number(line, 3) * puppet->console->scale;
            const double up = number(line, 4) * puppet->console->scale;
            return puppet->lying ? (struct point){base.x - up, base.y - forward / 2}
                                 : (struct point){base.x + forward, base.y - up};
        }
    }
    return posed_joint(puppet, asker, name);
}

static struct point along(struct point from, struct point to, double percent) {
    return (struct point){from.x + (to.x - from.x) * percent / 100,
                          from.y + (to.y - from.y) * percent / 100};
}

/* `limb FROM TO START% END% RADIUS RADIUS COLOUR [SHADOW]`, lit from above and ahead. */
static void draw_limb(struct canvas *layer, const struct puppet *puppet, const struct line *line) {
    const struct point first = joint(puppet, line, 1);
    const struct point second = joint(puppet, line, 2);
    struct point from = along(first, second, number(line, 3));
    struct point to = along(first, second, number(line, 4));
    const double scale = puppet->console->scale;
    const double from_radius = number(line, 5) * scale;
    const double to_radius = number(line, 6) * scale;
    double inset = 0;
    if (line->count > 8) {
        fill_stroke(layer, from, to, from_radius, to_radius, colour_named(line, word(line, 8)));
        inset = (from_radius + to_radius) / 9;
    }
    from = (struct point){from.x + inset, from.y - inset * 0.7};
    to = (struct point){to.x + inset, to.y - inset * 0.7};
    fill_stroke(layer, from, to, from_radius - inset, to_radius - inset,
                colour_named(line, word(line, 7)));
}

/* `band FROM TO AT% HALF_WIDTH COLOUR` recolours the layer so far, in a stripe across a limb. */
static void draw_band(struct canvas *layer, const struct puppet *puppet, const struct line *line) {
    const struct point first = joint(puppet, line, 1);
    const struct point second = joint(puppet, line, 2);
    const struct point middle = along(first, second, number(line, 3));
    const struct point axis = {second.x - first.x, second.y - first.y};
    const double half_width = number(line, 4) * puppet->console->scale;
    const double limit = half_width * half_width * (axis.x * axis.x + axis.y * axis.y);
    const struct colour colour = colour_named(line, word(line, 5));
    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        for (int x = 0; x < CANVAS_WIDTH; x++) {
            const double offset = (x + 0.5 - middle.x) * axis.x + (y + 0.5 - middle.y) * axis.y;
            if (layer->pixels[y][x].opaque && offset * offset < limit) {
                plot(layer, x, y, colour);
            }
        }
    }
}

/* `head JOINT` stamps the bitmap FIGHTER-CONSOLE. */
static void draw_head(struct canvas *layer, const struct puppet *puppet, const struct line *line) {
    g_autofree char *name =
        g_strconcat(word(&puppet->fighter->head, 1), "-", puppet->console->name, NULL);
    stamp(layer, find_block(line, "bitmap", name), joint(puppet, line, 1), 1, puppet->lying);
}

void draw_fighter(struct canvas *canvas, const struct block *fighter, const struct block *pose,
                  const struct console *console) {
    const struct puppet puppet = {fighter, pose, console,
                                  g_strv_contains((const char *const *)pose->head.words, "lying")};
    g_autofree struct canvas *layer = g_new0(struct canvas, 1);
    for (unsigned i = 0; i < fighter->body->len; i++) {
        const struct line *const line = body_line(fighter, i);
        if (starts_with(line, "limb")) {
            draw_limb(layer, &puppet, line);
        } else if (starts_with(line, "band")) {
            draw_band(layer, &puppet, line);
        } else if (starts_with(line, "head")) {
            draw_head(layer, &puppet, line);
        } else if (starts_with(line, "outline")) {
            overlay(canvas, layer, colour_named(line, "outline"));
            memset(layer, 0, sizeof *layer);
        } else if (!starts_with(line, "joint")) {
            reject(line, "expected joint, limb, band, head or outline");
        }
    }
}
