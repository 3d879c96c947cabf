# The guest is linked to run from work RAM, packed, and carried in the host's cartridge.
add_clash_rom(clash-guest hardened gba WITHOUT main.c SOURCES guest.c MULTIBOOT)

add_executable(clash-pack pack.c)
target_link_libraries(clash-pack PRIVATE strict PkgConfig::CLASH_GLIB)

# The assembler runs in this folder, and finds the file there.
set(packed ${CMAKE_CURRENT_BINARY_DIR}/clash-guest.lz)
add_custom_command(OUTPUT ${packed} COMMAND clash-pack ${ROM_DIR}/clash-guest.gba ${packed}
    DEPENDS clash-pack rom-clash-guest-gba ${ROM_DIR}/clash-guest.gba
    COMMENT "Packing clash-guest.gba" VERBATIM)
set_source_files_properties(unpacker.s PROPERTIES OBJECT_DEPENDS ${packed})

add_clash_rom(clash-one-cartridge hardened gba WITHOUT main.c
    SOURCES host.c unpacker.s ../gba/multiboot.c)
