# Jitter keeps the transfers moving against the frame, until one ends with the vertical blank.
version: 1
rom: ../../build/roms/zoo-lost-interrupt.gba
time: 40s
press: ["p1:START@60+5", "p2:START@61+5"]
tick: game.tick
sync: [game]
latency: 500us
jitter: 500us
expect: hang
