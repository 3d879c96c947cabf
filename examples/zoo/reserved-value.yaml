# It only has to reach tick 4096.
version: 1
rom: ../../build/roms/zoo-reserved-value.gba
time: 76s
press: ["p1:START@60+5", "p2:START@61+5"]
random-input: true
tick: game.tick
sync: [game]
expect: hang
