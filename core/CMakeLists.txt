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
