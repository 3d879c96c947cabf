version: 1
rom: game.gb
time: 3s
press: ["all:START@60"]
tick: game.tick
sync: [game]
faults: [drop at=20]
expect: desync
