# Packets with checksums and resends. The low bits of wLocal.state are 2 when the link is up, and 3
# once the demo has given up.
version: 1
rom: roms/serial-link-demo.gb
time: 20s
press: ["p1:START@60"]
reach:
  - wLocal.state & 3 == 2
  - wRxData.value >= 20
aborted: ["wLocal.state & 3 == 3"]
expect: pass
