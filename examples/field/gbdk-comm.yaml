# p2 listens for a string, and p1 sends "Hello World!".
version: 1
rom: roms/gbdk-comm.gb
time: 5s
press: ["p2:SELECT@60", "p1:START@80"]
reach: ["p2: buffer[0] == 72 and buffer[11] == 33"] # "H" and "!"
expect: pass
