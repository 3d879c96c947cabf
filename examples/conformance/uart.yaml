# Two GBAs in UART mode, with flow control.
version: 1
rom: ../../build/roms/conformance-uart.gba
cable: uart
time: 4s
press: ["p1:START@60+5"]
reach: ["suite.done == 1"]
never: ["suite.failed > 0"]
expect: pass
