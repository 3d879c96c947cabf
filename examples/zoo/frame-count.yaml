# Drops make each console wait for different frames.
version: 1
rom: ../../build/roms/zoo-frame-count.gba
time: 15s
press: ["p1:START@60+5", "p2:START@61+5"]
random-input: true
tick: game.tick
sync: [game]
drop: 2%
expect: desync
