# Four GBAs paint one board over a faulty cable.
version: 1
rom: ../../build/roms/four-player.gba
players: 4
time: 30s
press: ["all:START@30+5"]
random-input: true
tick: ink.tick
sync: [ink]
faults:
  - drop rate=2%
expect: pass
