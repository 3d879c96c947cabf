# Player 2 resets and waits. The correct build gives up, goes back to the title and links again.
version: 1
rom: ../../build/roms/zoo-no-timeout.gba
time: 15s
press: ["all:START@60+5", "p1:START@570+5", "p1:START@590+5"]
tick: game.tick
sync: [game]
timeout: 10s
faults: ["reset to=p2 from=3s"]
expect: hang
