# Any play will do.
version: 1
rom: ../../build/roms/zoo-one-message.gba
time: 12s
press: ["p1:START@60+5", "p2:START@61+5"]
random-input: true
tick: game.tick
sync: [game]
expect: hang
