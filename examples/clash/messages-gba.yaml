# Whole matches of Cable Clash on the `messages` netcode, with random input.
version: 1
rom: ../../build/roms/clash-messages.gba
time: 80s
press: ["p1:START@60+5", "p2:START@61+5"]
random-input: true
tick: game.tick
sync: [game]
