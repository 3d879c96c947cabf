if(NOT LINKSOAK_ROMS)
    return()
endif()

foreach(topic moves matches)
    add_unit_test(game-${topic} SOURCES ${topic}.c ring.c LIBRARIES clash-engine)
endforeach()
