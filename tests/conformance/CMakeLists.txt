if(NOT LINKSOAK_ROMS)
    return()
endif()

set(suite ${PROJECT_SOURCE_DIR}/examples/conformance)
add_gba_rom(meter SOURCES roms/meter_gba.c INCLUDES ${suite}/gba OUTPUT_DIR ${PROBE_DIR})
add_gb_rom(meter COLOR SOURCES roms/meter_gb.c ${suite}/gb/stopwatch.s INCLUDES ${suite}/gb
    OUTPUT_DIR ${PROBE_DIR})

add_library(meter-readings STATIC readings.c)
target_include_directories(meter-readings PUBLIC .)
target_link_libraries(meter-readings PUBLIC test-support)
add_dependencies(meter-readings rom-meter-gba rom-meter-gb)

add_unit_test(cable-measured SOURCES measured.c LIBRARIES meter-readings)
