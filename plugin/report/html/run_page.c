#include "report/html/html.h"

#include "report/html/document.h"
#include "report/html/scene.h"
#include "report/html/story.h"

static const char *origin_of_faults(const struct lsk_run *run) {
    const uint64_t *counts = run->rig->link->faults.ledger.counts;
    const char *origin = "";
    for (uint32_t kind = 0; kind < LSK_FAULT_KIND_COUNT; kind++) {
        if (counts[kind] != 0 && !LSK_FAULT_TRAITS[kind].physical) {
            return "Some faults in this run are synthetic: a bare cable does not have them.";
        }
        origin =
            counts[kind] != 0 ? "Every fault in this run can happen on real hardware." : origin;
    }
    return origin;
}

bool lsk_html_write_run(const struct lsk_run *run, const char *command, const char *path,
                        GError **error) {
    const struct lsk_scenario *scenario = run->scenario;
    const char *file = scenario->settings->file;
    const char *subject = file != NULL ? file : scenario->loadouts[0].rom->path;
    json_object *scene = lsk_scene_new(run, command);
    const char *headline = json_object_get_string(json_object_object_get(scene, "sentence"));
    g_autofree char *aside = lsk_story_aside(run);
    g_autofree char *detail = g_strconcat(aside, origin_of_faults(run), NULL);
    json_object *data = json_object_new_object();
    json_object_object_add(data, "scene", scene);
    const struct lsk_document document = {
        "run", subject, run->verdict, headline, detail, command, data,
    };
    return lsk_document_write(&document, path, error);
}
