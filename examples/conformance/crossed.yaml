# Two GBAs on a Game Boy cable.
version: 1
rom: ../../build/roms/conformance-crossed.gba
cable: gb
time: 16s
press: ["p1:START@60+5"]
reach: ["suite.done == 1"]
never: ["suite.failed > 0"]
expect: pass
