# Whole matches of Cable Clash on the `classic` netcode, with random input.
version: 1
rom: ../../build/roms/clash-classic.gb
time: 80s
press: ["all:START@60+5"]
random-input: true
tick: game.tick
sync: [game]
labels: ../labels/classic.lua
