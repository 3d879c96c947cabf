if(LINKSOAK_ROMS)
    add_unit_test(clash-matches SOURCES matches.c LIBRARIES test-support clash-engine)
endif()
