/* What `linksoak mgba` and the preload library tell each other, through a private folder. */
#ifndef LSK_HOSTS_PRELOAD_HANDOVER_H
#define LSK_HOSTS_PRELOAD_HANDOVER_H

#define LSK_FOLDER_VARIABLE "LINKSOAK_FOLDER"
#define LSK_HIDDEN_VARIABLE "LINKSOAK_HIDDEN" /* how many players have no window */

#define LSK_SCENARIO_FILE "scenario.yaml"
/* Empty files, made once any run has ended that way. */
#define LSK_PASSED_FILE "passed"
#define LSK_FAILED_FILE "failed"

#endif
