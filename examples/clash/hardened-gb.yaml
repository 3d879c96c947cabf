# Whole matches of Cable Clash on the `hardened` netcode, with random input.
version: 1
rom: ../../build/roms/clash-hardened.gb
time: 120s
press: ["p1:START@60+5", "p2:START@61+5"]
random-input: true
tick: game.tick
sync: [game]
