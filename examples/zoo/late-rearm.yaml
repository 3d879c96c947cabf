# Drift slides the slave's vertical blank across the master's transfers.
version: 1
rom: ../../build/roms/zoo-late-rearm.gb
time: 15s
press: ["p1:START@60+5", "p2:START@61+5"]
random-input: true
tick: game.tick
sync: [game]
faults: ["drift to=p2 by=2000ppm"]
expect: desync
