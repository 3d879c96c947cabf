# Drift slides the child's mixer across the parent's transfers.
version: 1
rom: ../../build/roms/zoo-greedy-mixer.gba
time: 15s
press: ["p1:START@60+5", "p2:START@61+5"]
tick: game.tick
sync: [game]
faults: ["drift to=p2 by=2000ppm"]
expect: hang
