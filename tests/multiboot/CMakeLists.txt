set(core ${PROJECT_SOURCE_DIR}/core)
add_gba_rom(courier SOURCES courier.c parcel.s ${core}/gba/multiboot.c INCLUDES ${core}
    OUTPUT_DIR ${PROBE_DIR})
add_unit_test(multiboot SOURCES multiboot.c LIBRARIES meter-readings)
add_dependencies(test-multiboot rom-courier-gba rom-clash-one-cartridge-gba rom-clash-hardened-gba)
