# Work RAM holds noise at power-on, as on a console.
version: 1
rom: ../../build/roms/zoo-uninitialised-ram.gba
time: 3s
press: ["p1:START@60+5", "p2:START@61+5"]
random-input: true
tick: game.tick
sync: [game]
faults: [ram-noise]
expect: desync
