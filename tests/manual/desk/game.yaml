version: 1
rom: game.gba
time: 3s
random-input: true
tick: game.tick
sync: [game]
