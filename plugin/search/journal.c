#include "search/journal.h"

#include "base/files.h"
#include "search/sheet.h"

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
    MOST_LINE_BYTES = 64 << 20,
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

static FILE *open_to_read(const char *path, GError **error) {
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        lsk_fail(error, "cannot open %s: %s. Give a campaign's --out folder", path,
                 g_strerror(errno));
    }
    return file;
}

/* With its end, if it has one within `most` bytes. False at the end of the file. */
static bool read_line(FILE *file, size_t most, GString *line) {
    g_string_truncate(line, 0);
    for (int byte = 0; byte != '\n' && line->len < most && (byte = getc_unlocked(file)) != EOF;) {
        g_string_append_c(line, (char)byte);
    }
    return line->len > 0;
}

/* NULL unless the line is one JSON value and no more. */
static json_object *parse_line(const GString *line) {
    g_autofree char *text = lsk_decode_text(line->str, line->len);
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    json_object *record = text != NULL ? json_tokener_parse_ex(tokener, text, -1) : NULL;
    json_tokener_free(tokener);
    return record;
}

bool lsk_journal_read_head(const char *folder, struct lsk_journal_head *head, GError **error) {
    g_autofree char *path = path_in(folder);
    g_autoptr(FILE) file = open_to_read(path, error);
    if (file == NULL) {
        return false;
    }
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(json_object) record =
        read_line(file, MOST_HEAD_BYTES, line) ? parse_line(line) : NULL;
    *head = (struct lsk_journal_head){
        lsk_record_number(record, "kind"),
        lsk_record_number(record, "identity"),
        lsk_record_number(record, "shard"),
        lsk_record_number(record, "shards"),
    };
    return (lsk_record_number(record, "linksoak") == FORMAT && head->shard >= 1 &&
            head->shard <= head->shards) ||
           lsk_fail(error,
                    "%s:1: this is not a campaign's first line, or is of another version. Run the "
                    "campaign again",
                    path);
}

/* If the campaign was killed in mid-line, `*whole` is the length of the lines before that one. */
static bool read_records(const char *path, const struct lsk_journal_reader *reader, off_t *whole,
                         GError **error) {
    g_autoptr(FILE) file = open_to_read(path, error);
    g_autoptr(GString) line = g_string_new(NULL);
    *whole = 0;
    for (uint64_t number = 1; file != NULL && read_line(file, MOST_LINE_BYTES, line); number++) {
        g_autoptr(json_object) record = parse_line(line);
        if (number > 1 && lsk_sheet_takes(record)) {
            reader->visit(reader->context, record);
        } else if (number > 1 && feof(file)) {
            break;
        } else if (number > 1 && strspn(line->str, " \t\r\n") < line->len) {
            /* It may have been a failure, so the rest must not pass without it. */
            return lsk_fail(error,
                            "%s:%" PRIu64 ": the line is damaged. Delete it, and go on by --resume",
                            path, number);
        }
        *whole += (off_t)line->len;
    }
    return file != NULL;
}

bool lsk_journal_read(const char *folder, const struct lsk_journal_reader *reader, GError **error) {
    g_autofree char *path = path_in(folder);
    off_t whole = 0;
    return read_records(path, reader, &whole, error);
}

static bool fail_to_write(const struct lsk_journal *journal, GError **error) {
    return lsk_fail(error, "cannot write %s: %s. What was finished is kept: go on with --resume",
                    journal->path, g_strerror(errno));
}

static bool write_line(struct lsk_journal *journal, const char *text, GError **error) {
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    const off_t before = lseek(journal->file, 0, SEEK_END);
    for (const char *rest = line; *rest != '\0';) {
        const ssize_t count = TEMP_FAILURE_RETRY(write(journal->file, rest, strlen(rest)));
        if (count < 0) {
            fail_to_write(journal, error);
            if (ftruncate(journal->file, before) != 0) {
                g_prefix_error(error, "a line is cut short: ");
            }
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

static bool check_head(const char *folder, const struct lsk_journal_head *head, GError **error) {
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
    return (found.shard == head->shard && found.shards == head->shards) ||
           lsk_fail(error, "%s holds shard %" PRIu64 "/%" PRIu64 ": give that as --shard", folder,
                    found.shard, found.shards);
}

/* Drops a line that was cut short, whose run is simply not done yet. */
static bool end_last_line(struct lsk_journal *journal, off_t whole, GError **error) {
    char last = '\0';
    if (ftruncate(journal->file, whole) != 0 || pread(journal->file, &last, 1, whole - 1) != 1) {
        return fail_to_write(journal, error);
    }
    return last == '\n' || write_line(journal, "", error);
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
    off_t whole = 0;
    return check_head(folder, head, error) && read_records(journal->path, resume, &whole, error) &&
           lock(journal, folder, error) && end_last_line(journal, whole, error);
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
