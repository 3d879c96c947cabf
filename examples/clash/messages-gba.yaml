# Whole matches of Cable Clash on the `messages` netcode, with random input.
version: 1
rom: ../../build/roms/clash-messages.gba
time: 80s
# Wide enough for one player to choose versus well before the other.
boot-skew: 0..15f
press: ["all:START@60+5"]
random-input: true
tick: game.tick
sync: [game]
labels: ../labels/messages.lua
