// Replaces core/net/classic/roles.c.
#include "net/classic/classic.h"

#include "gb/link_byte.h"

static volatile enum classic_role role;

static void on_byte(void) {
    if (role == ROLE_NONE && link_byte() == CLASSIC_CALL) {
        role = ROLE_SLAVE;
        slave_start();
    }
}

void roles_listen(void) {
    role = ROLE_NONE;
    link_arm(CLASSIC_CALL_ANSWER);
    link_open(on_byte);
}

enum classic_role roles_update(bool versus_chosen, uint8_t chance) {
    (void)chance;
    if (role == ROLE_MASTER) {
        if (link_busy()) {
            return ROLE_NONE;
        }
        master_start(); // MISTAKE: nobody had called us, so we must be first, whatever the answer
    } else if (role == ROLE_NONE && versus_chosen) {
        role = ROLE_MASTER;
        link_send(CLASSIC_CALL);
        return ROLE_NONE;
    }
    return role;
}
