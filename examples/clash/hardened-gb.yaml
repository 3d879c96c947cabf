# Whole matches of Cable Clash on the `hardened` netcode, with random input.
version: 1
rom: ../../build/roms/clash-hardened.gb
time: 120s
press: ["all:START@60+5"]
random-input: true
tick: game.tick
sync: [game]
labels: ../labels/hardened.lua
# NET_LOST or NET_DESYNCED
aborted: net_status >= 5
