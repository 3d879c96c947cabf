add_gba_rom(duet SOURCES rom/duet.c rom/port_gba.c OUTPUT_DIR ${PROBE_DIR})
add_gb_rom(duet SOURCES rom/duet.c rom/port_gb.c OUTPUT_DIR ${PROBE_DIR})

foreach(topic verdicts conditions hazards input)
    add_unit_test(checks-${topic} SOURCES ${topic}.c duet.c LIBRARIES test-support)
    add_dependencies(test-checks-${topic} rom-duet-gba rom-duet-gb)
endforeach()
add_unit_test(checks-sandbox SOURCES sandbox.c LIBRARIES test-support)
