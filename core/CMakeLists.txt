include(game/sources.cmake)

# add_clash_rom(NAME gb|gba SOURCES netcode... [DISPATCHER FILE]): the game with that netcode.
function(add_clash_rom name console)
    string(TOUPPER ${console} upper)
    foreach(list INCLUDES DEPENDS ${upper}_SOURCES)
        get_directory_property(CLASH_${list} DIRECTORY ${PROJECT_SOURCE_DIR}/core
            DEFINITION CLASH_${list})
    endforeach()
    cmake_language(CALL add_${console}_rom ${name} SOURCES ${CLASH_${upper}_SOURCES} ${ARGN}
        INCLUDES ${CLASH_INCLUDES} DEPENDS ${CLASH_DEPENDS})
endfunction()

include(net/sources.cmake)
if(CLASH_GB_SOURCES)
    add_clash_rom(clash-classic gb SOURCES ${CLASSIC_GB_SOURCES})
    add_clash_rom(clash-hardened gb SOURCES ${HARDENED_GB_SOURCES} net/hardened_netcode.c)
endif()
if(CLASH_GBA_SOURCES)
    add_clash_rom(clash-messages gba SOURCES ${MESSAGES_GBA_SOURCES})
    add_clash_rom(clash-hardened gba SOURCES ${HARDENED_GBA_SOURCES} net/hardened_netcode.c)
endif()
