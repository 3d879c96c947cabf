# Four GBAs on the GBA cable.
version: 1
rom: ../../build/roms/conformance-chain.gba
players: 4
time: 16s
press: ["p1:START@60+5"]
reach: ["suite.done == 1"]
never: ["suite.failed > 0"]
expect: pass
