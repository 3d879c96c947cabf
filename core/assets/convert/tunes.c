/* `tune NAME FRAMES_PER_STEP [loops]` has lines of notes for `melody`, `bass` and `noise`. Lines
 * of one part follow each other, and a part shorter than the longest repeats. */
#include "assets/assets.h"
#include "export.h"

#include <string.h>

static uint8_t read_note(const struct line *line, const char *name) {
    static const char letters[] = "C.D.EF.G.A.B";
    if (g_str_equal(name, ".")) {
        return NOTE_REST;
    }
    const char *const letter = name[0] == '.' ? NULL : strchr(letters, name[0]);
    const bool sharp = name[1] == '#';
    const char *const octave = name + 1 + sharp;
    const long note = letter ? 1 + (letter - letters) + sharp + 12 * (*octave - '2') : 0;
    if (note < 1 || note >= NOTE_COUNT || strlen(octave) != 1) {
        reject(line, "'%s' is not a note from C2 to B6, such as F#4, nor a dot", name);
    }
    return (uint8_t)note;
}

static void read_part_line(GByteArray **parts, const struct line *line) {
    static const char *const names[NOTES_PER_STEP] = {"melody", "bass", "noise"};
    for (unsigned part = 0; part < NOTES_PER_STEP; part++) {
        if (starts_with(line, names[part])) {
            for (unsigned i = 1; i < line->count; i++) {
                g_byte_array_append(parts[part], &(uint8_t){read_note(line, word(line, i))}, 1);
            }
            return;
        }
    }
    reject(line, "expected melody, bass or noise");
}

static GByteArray *read_tune(const struct block *tune) {
    g_autoptr(GByteArray) melody = g_byte_array_new();
    g_autoptr(GByteArray) bass = g_byte_array_new();
    g_autoptr(GByteArray) noise = g_byte_array_new();
    GByteArray *parts[NOTES_PER_STEP] = {melody, bass, noise};
    for (unsigned i = 0; i < tune->body->len; i++) {
        read_part_line(parts, body_line(tune, i));
    }
    const unsigned steps = MAX(melody->len, MAX(bass->len, noise->len));
    if (steps == 0 || steps > UINT8_MAX) {
        reject(&tune->head, "a tune has 1 to %d steps", UINT8_MAX);
    }
    if (number(&tune->head, 2) < 1 || number(&tune->head, 2) > UINT8_MAX) {
        reject(&tune->head, "a step lasts 1 to %d frames", UINT8_MAX);
    }
    GByteArray *const notes = g_byte_array_new();
    for (unsigned i = 0; i < steps * NOTES_PER_STEP; i++) {
        const GByteArray *const part = parts[i % NOTES_PER_STEP];
        const uint8_t note = part->len ? part->data[i / NOTES_PER_STEP % part->len] : NOTE_REST;
        g_byte_array_append(notes, &note, 1);
    }
    return notes;
}

void export_tunes(const char *folder) {
    GString *const text = begin_file("assets/assets.h");
    g_autoptr(GString) table = g_string_new("const struct tune_data tunes[TUNE_COUNT] = {\n");
    g_autoptr(GPtrArray) sources = blocks_of("tune");
    for (unsigned i = 0; i < sources->len; i++) {
        const struct block *const tune = sources->pdata[i];
        g_autoptr(GByteArray) notes = read_tune(tune);
        g_autofree char *declaration = g_strdup_printf("static const uint8_t notes_%u", i);
        append_bytes(text, declaration, notes);
        g_string_append_printf(table, "[%s] = {notes_%u, %u, %d, %d},\n", constant("TUNE_", tune),
                               i, notes->len / NOTES_PER_STEP, (int)number(&tune->head, 2),
                               g_strv_contains((const char *const *)tune->head.words, "loops"));
    }
    g_string_append_printf(text, "%s};\n", table->str);
    save_file(folder, "tunes.c", text);
}
