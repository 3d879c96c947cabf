/* Stands in for the viewer in a build without SDL2. */
#include "hosts/viewer/viewer.h"

bool lsk_viewer_play(const struct lsk_scenario *scenario G_GNUC_UNUSED,
                     const struct lsk_viewer_options *options G_GNUC_UNUSED, GError **error) {
    return lsk_fail(error, "this linksoak has no viewer. Install SDL2, and build it with "
                           "-DLINKSOAK_VIEWER=ON");
}
