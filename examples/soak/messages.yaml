# A swarm of the faults that the `messages` netcode is meant to survive.
version: 1
rom: ../../build/roms/clash-messages.gba
time: 100s
shortest: 6s
seeds: 4
boot-skew: 0..1s
press: ["all:START@60+5"]
random-input: true
tick: game.tick
sync: [game]
survive: [latency, jitter, drift, ram-noise]
