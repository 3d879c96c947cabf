#include "mgba/screen.h"

#include "mgba/libmgba.h"

#include <mgba-util/png-io.h>
#include <mgba/internal/gb/gb.h>
#include <mgba/internal/gba/gba.h>

enum {
    GAP_PIXELS = 4,
    GAP_COLOR = 0x404040,
};

struct lsk_screen {
    int *frames_to_skip; /* mGBA's own counter */
    bool drawing;
    uint32_t *canvas;
    struct lsk_picture picture;
};

static void frame_ended(void *context) {
    struct lsk_screen *screen = context;
    if (screen->drawing) {
        memcpy(screen->picture.pixels, screen->canvas,
               sizeof(uint32_t) * screen->picture.width * screen->picture.height);
    } else {
        *screen->frames_to_skip = INT_MAX;
    }
}

struct lsk_screen *lsk_screen_new(struct mCore *core) {
    const bool is_gb = lsk_core_is_gb(core);
    struct lsk_screen *screen = g_new0(struct lsk_screen, 1);
    struct lsk_picture *picture = &screen->picture;
    core->desiredVideoDimensions(core, &picture->width, &picture->height);
    picture->pixels = g_new0(uint32_t, picture->width * picture->height);
    screen->canvas = g_new0(uint32_t, picture->width * picture->height);
    screen->drawing = true;
    screen->frames_to_skip = is_gb ? &((struct GB *)core->board)->video.frameskipCounter
                                   : &((struct GBA *)core->board)->video.frameskipCounter;
    core->setVideoBuffer(core, screen->canvas, picture->width);
    core->addCoreCallbacks(
        core, &(struct mCoreCallbacks){.context = screen, .videoFrameEnded = frame_ended});
    return screen;
}

void lsk_screen_free(struct lsk_screen *screen) {
    if (screen != NULL) {
        g_free(screen->canvas);
        g_free(screen->picture.pixels);
        g_free(screen);
    }
}

void lsk_screen_set_drawing(struct lsk_screen *screen, bool drawing) {
    if (drawing && !screen->drawing) {
        *screen->frames_to_skip = 0;
    }
    screen->drawing = drawing;
}

const struct lsk_picture *lsk_screen_picture(const struct lsk_screen *screen) {
    return &screen->picture;
}

struct lsk_picture lsk_pictures_join(const struct lsk_picture *const *pictures, uint32_t count) {
    const uint32_t pitch = pictures[0]->width + GAP_PIXELS;
    struct lsk_picture joined = {pitch * count - GAP_PIXELS, pictures[0]->height, NULL};
    joined.pixels = g_new(uint32_t, joined.width * joined.height);
    for (uint32_t y = 0; y < joined.height; y++) {
        for (uint32_t index = 0; index < count; index++) {
            const struct lsk_picture *part = pictures[index];
            uint32_t *row = joined.pixels + y * joined.width + index * pitch;
            memcpy(row, part->pixels + y * part->width, part->width * sizeof *row);
            for (uint32_t x = part->width; x < pitch && index + 1 < count; x++) {
                row[x] = GAP_COLOR;
            }
        }
    }
    return joined;
}

GBytes *lsk_picture_to_png(const struct lsk_picture *picture) {
    struct VFile *file = VFileMemChunk(NULL, 0);
    png_structp png = PNGWriteOpen(file);
    png_infop header = PNGWriteHeader(png, picture->width, picture->height);
    PNGWritePixels(png, picture->width, picture->height, picture->width, picture->pixels);
    PNGWriteClose(png, header);
    const size_t size = (size_t)file->size(file);
    GBytes *bytes = g_bytes_new(file->map(file, size, MAP_READ), size);
    file->close(file);
    return bytes;
}
