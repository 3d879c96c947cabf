# A Color and a monochrome Game Boy.
version: 1
rom: ../../build/roms/conformance.gb
models: ["p1:cgb", "p2:dmg"]
time: 16s
press: ["p1:START@60+5"]
reach: ["suite.done == 1"]
never: ["suite.failed > 0"]
expect: pass
