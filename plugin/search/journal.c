#include "search/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FORMAT = 1,
    MOST_HEAD_BYTES = 256,
};

struct lsk_journal {
    char *path;
    int file;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static char *path_in(const char *folder) {
    return g_build_filename(folder, "runs.jsonl", NULL);
}

bool lsk_journal_exists(const char *folder) {
    g_autofree char *path = path_in(folder);
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

static FILE *open_to_read(const char *folder, GError **error) {
    g_autofree char *path = path_in(folder);
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        lsk_fail(error, "cannot open %s: %s. Give a campaign's --out folder", path,
                 g_strerror(errno));
    }
    return file;
}

bool lsk_journal_read_head(const char *folder, struct lsk_journal_head *head, GError **error) {
    g_autoptr(FILE) file = open_to_read(folder, error);
    if (file == NULL) {
        return false;
    }
    char line[MOST_HEAD_BYTES];
    g_autoptr(json_object) record =
        fgets(line, sizeof line, file) != NULL ? json_tokener_parse(line) : NULL;
    *head = (struct lsk_journal_head){
        lsk_record_number(record, "kind"),
        lsk_record_number(record, "identity"),
        lsk_record_number(record, "shard"),
        lsk_record_number(record, "shards"),
    };
    return (lsk_record_number(record, "linksoak") == FORMAT && head->shard >= 1 &&
            head->shard <= head->shards) ||
           lsk_fail(error, "the runs.jsonl in %s is not a campaign's, or is of another version",
                    folder);
}

bool lsk_journal_read(const char *folder, const struct lsk_journal_reader *reader, GError **error) {
    g_autoptr(FILE) file = open_to_read(folder, error);
    g_autofree char *line = NULL;
    size_t room = 0;
    /* A line that was cut short does not parse, and its run is simply not done yet. */
    for (bool is_head = true; file != NULL && getline(&line, &room, file) > 0; is_head = false) {
        g_autoptr(json_object) record = is_head ? NULL : json_tokener_parse(line);
        if (json_object_is_type(record, json_type_object)) {
            reader->visit(reader->context, record);
        }
    }
    return file != NULL;
}

static bool write_line(struct lsk_journal *journal, const char *text, GError **error) {
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    const off_t before = lseek(journal->file, 0, SEEK_END);
    for (const char *rest = line; *rest != '\0';) {
        const ssize_t count = TEMP_FAILURE_RETRY(write(journal->file, rest, strlen(rest)));
        if (count < 0) {
            lsk_fail(error, "cannot write %s: %s. What was finished is kept: go on with --resume",
                     journal->path, g_strerror(errno));
            G_GNUC_UNUSED const int ignored = ftruncate(journal->file, before);
            return false;
        }
        rest += count;
    }
    return true;
}

bool lsk_journal_append(struct lsk_journal *journal, json_object *record, GError **error) {
    return write_line(journal, lsk_record_line(record), error);
}

static bool begin(struct lsk_journal *journal, const struct lsk_journal_head *head,
                  GError **error) {
    g_autoptr(json_object) record = json_object_new_object();
    lsk_record_set_number(record, "linksoak", FORMAT);
    lsk_record_set_number(record, "kind", head->kind);
    lsk_record_set_number(record, "identity", head->identity);
    lsk_record_set_number(record, "shard", head->shard);
    lsk_record_set_number(record, "shards", head->shards);
    return lsk_journal_append(journal, record, error);
}

static bool go_on(struct lsk_journal *journal, const char *folder,
                  const struct lsk_journal_head *head, GError **error) {
    struct lsk_journal_head found;
    if (!lsk_journal_read_head(folder, &found, error)) {
        return false;
    }
    if (found.kind != head->kind || found.identity != head->identity) {
        return lsk_fail(error,
                        "%s holds another campaign: the ROM, the scenario or a flag has changed. "
                        "Give another --out",
                        folder);
    }
    if (found.shard != head->shard || found.shards != head->shards) {
        return lsk_fail(error, "%s holds shard %" PRIu64 "/%" PRIu64 ": give that as --shard",
                        folder, found.shard, found.shards);
    }
    char last = '\0';
    const off_t end = lseek(journal->file, 0, SEEK_END);
    return (pread(journal->file, &last, 1, end - 1) == 1 && last == '\n') ||
           write_line(journal, "", error);
}

/* This kind of lock does not pass to workers, but it goes when the process closes the file. */
static bool lock(const struct lsk_journal *journal, const char *folder, GError **error) {
    return fcntl(journal->file, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 ||
           (errno != EACCES && errno != EAGAIN) ||
           lsk_fail(error, "a campaign is running in %s: wait, or give another --out", folder);
}

static bool take(struct lsk_journal *journal, const char *folder,
                 const struct lsk_journal_head *head, const struct lsk_journal_reader *resume,
                 GError **error) {
    if (g_mkdir_with_parents(folder, 0777) != 0 ||
        (journal->file = open(journal->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) < 0) {
        return lsk_fail(error, "cannot write in %s: %s. Give another --out", folder,
                        g_strerror(errno));
    }
    if (!lock(journal, folder, error)) {
        return false;
    }
    if (!lsk_journal_exists(folder)) {
        return begin(journal, head, error);
    }
    if (resume == NULL) {
        return lsk_fail(error,
                        "%s holds an earlier campaign. Go on with it by --resume, remove it, or "
                        "give another --out",
                        folder);
    }
    return go_on(journal, folder, head, error) && lsk_journal_read(folder, resume, error) &&
           lock(journal, folder, error);
}

struct lsk_journal *lsk_journal_open(const char *folder, const struct lsk_journal_head *head,
                                     const struct lsk_journal_reader *resume, GError **error) {
    struct lsk_journal *journal = g_new0(struct lsk_journal, 1);
    *journal = (struct lsk_journal){path_in(folder), -1};
    if (!take(journal, folder, head, resume, error)) {
        g_clear_pointer(&journal, lsk_journal_close);
    }
    return journal;
}

void lsk_journal_close(struct lsk_journal *journal) {
    if (journal->file >= 0) {
        close(journal->file);
    }
    g_free(journal->path);
    g_free(journal);
}
