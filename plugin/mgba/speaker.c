#include "mgba/speaker.h"

#include "mgba/libmgba.h"

#include <mgba/core/blip_buf.h>

void lsk_speaker_connect(struct mCore *core) {
    core->setAudioBufferSize(core, LSK_MOST_SAMPLES);
    for (int side = 0; side < 2; side++) {
        blip_set_rates(core->getAudioChannel(core, side), core->frequency(core),
                       LSK_SAMPLES_PER_SECOND);
    }
}

size_t lsk_speaker_take(struct mCore *core, struct lsk_sample *samples) {
    const int count =
        blip_read_samples(core->getAudioChannel(core, 0), &samples->left, LSK_MOST_SAMPLES, true);
    blip_read_samples(core->getAudioChannel(core, 1), &samples->right, count, true);
    return (size_t)count;
}
