# A versus match. Each console plays its own board and tells the other its health, so there is no
# lockstep to compare. The game has no symbols; the addresses are those that its serial code uses.
version: 1
rom: roms/airaki.gb
time: 50s
press: ["all:START@600", "all:RIGHT@700", "p1:START@760", "p2:START@900"]
random-input: true
random-keys: A,B,LEFT,RIGHT,UP,DOWN
random-from: 950f
reach: ["emu:read8(0xC0DA) == 255"] # the rival's full health has arrived
aborted: ["emu:read8(0xC146) == 2"] # the game has given up on the link
expect: pass
