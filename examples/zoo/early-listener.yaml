# Player 2 chooses versus half a second late.
version: 1
rom: ../../build/roms/zoo-early-listener.gba
time: 8s
press: ["p1:START@60+5", "p2:START@90+5"]
tick: game.tick
sync: [game]
expect: hang
