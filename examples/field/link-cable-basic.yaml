# Four consoles find each other, and none drops out again.
version: 1
rom: roms/LinkCable_basic.gba
players: 4
time: 10s
random-input: true
reach: ["linkCable->state.playerCount == 4"]
always: ["emu:currentFrame() < 60 or linkCable->state.playerCount == 4"]
expect: pass
