set(shared suite.c font.c)
foreach(suite chain crossed uart)
    add_gba_rom(conformance-${suite} INCLUDES . gba
        SOURCES ${shared} gba/${suite}.c gba/console.c gba/port.c gba/unplugged.c)
endforeach()
add_gb_rom(conformance COLOR INCLUDES . gb
    SOURCES ${shared} gb/checks.c gb/console.c gb/stopwatch.s)
