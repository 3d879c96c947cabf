#include "hardware.h"
#include "workout.h"

struct workout workout;

int main(void) {
    work_out(&workout);
    for (;;) {
        halt();
    }
}
