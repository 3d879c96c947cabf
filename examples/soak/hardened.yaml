# A swarm of the faults that the `hardened` netcode is meant to survive.
version: 1
rom: ../../build/roms/clash-hardened.gba
time: 100s
shortest: 6s
seeds: 4
boot-skew: 0..1s
press: ["all:START@60+5"]
random-input: true
tick: game.tick
sync: [game]
survive: all
allow-abort: true
aborted: net_status >= 4
