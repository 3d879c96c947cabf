add_unit_test(round-trips SOURCES round_trips.c LIBRARIES test-support)
if(LINKSOAK_ROMS)
    add_unit_test(bad-input SOURCES bad_input.c LIBRARIES test-support)
endif()
