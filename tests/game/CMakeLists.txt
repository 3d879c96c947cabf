if(NOT LINKSOAK_ROMS)
    return()
endif()

foreach(topic moves matches)
    add_unit_test(game-${topic} SOURCES ${topic}.c ring.c LIBRARIES clash-engine)
endforeach()

add_unit_test(game-convert SOURCES convert.c LIBRARIES test-support)
add_dependencies(test-game-convert clash-convert)

get_target_property(engine_sources clash-engine SOURCES)
foreach(console gb gba)
    cmake_language(CALL add_${console}_rom workout SOURCES workout_rom.c workout.c ${engine_sources}
        INCLUDES ${PROJECT_SOURCE_DIR}/core OUTPUT_DIR ${PROBE_DIR})
    add_clash_rom(dawdle hardened ${console} WITHOUT main.c SOURCES dawdle.c OUTPUT_DIR ${PROBE_DIR})
endforeach()
add_unit_test(game-roms SOURCES roms.c workout.c LIBRARIES clash-engine test-support)
