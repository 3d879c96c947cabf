# One cartridge sends the game to a GBA that has none, and the two then fight.
version: 1
rom: [../../build/roms/clash-one-cartridge.gba, ../../build/roms/clash-guest.gba]
no-cartridge: p2
time: 60s
press: ["p1:START@60+5"]
random-input: true
tick: game.tick
sync: [game]
expect: pass
