# Each console sends rising numbers, and shows "ERROR!" for good if one is lost or repeated.
# The counters are locals, so the checks read the first letter of the text map.
version: 1
rom: roms/LinkCable_stress.gba
time: 50s
press: ["all:A@30"]
reach: ["emu:read16(0x0600F800) & 0x3FF == 8"] # the "(" of "(sent, received)"
never: ["emu:read16(0x0600F800) & 0x3FF == 37"] # the "E" of "ERROR!"
expect: pass
