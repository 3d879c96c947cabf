# Both choose versus within the time of one byte.
version: 1
rom: ../../build/roms/zoo-two-masters.gb
time: 8s
press: ["all:START@60+5"]
random-input: true
tick: game.tick
sync: [game]
boot-skew: 500us
expect: hang
