# At this boot skew and latency, one console leaves the handshake a frame before the other.
version: 1
rom: ../../build/roms/zoo-no-start-sync.gba
time: 8s
press: ["p1:START@60+5", "p2:START@61+5"]
tick: game.tick
sync: [game]
boot-skew: 3500us
latency: 5ms
expect: hang
