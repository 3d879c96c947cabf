/* A clip, encoded by ffmpeg as its frames arrive. */
#ifndef LSK_HOSTS_CLI_VIDEO_H
#define LSK_HOSTS_CLI_VIDEO_H

#include "mgba/screen.h"

struct lsk_video;

/* Whether the name is of a format that we write, and ffmpeg is there to write it. */
bool lsk_video_check(const char *path, GError **error);

/* `path` has passed the check, and may be overwritten. ffmpeg starts with the first frame. */
struct lsk_video *lsk_video_new(const char *path);
void lsk_video_add(struct lsk_video *video, const struct lsk_picture *picture);
/* Frees the video. Fails if ffmpeg did, or if there was no frame. */
bool lsk_video_close(struct lsk_video *video, GError **error);

#endif
