if(NOT LINKSOAK_ROMS)
    return()
endif()

foreach(topic moves matches)
    add_unit_test(game-${topic} SOURCES ${topic}.c ring.c LIBRARIES clash-engine)
endforeach()

pkg_check_modules(GAME_TEST_GLIB REQUIRED IMPORTED_TARGET glib-2.0)
add_unit_test(game-convert SOURCES convert.c LIBRARIES PkgConfig::GAME_TEST_GLIB)
target_compile_definitions(test-game-convert PRIVATE CONVERTER="$<TARGET_FILE:clash-convert>")
add_dependencies(test-game-convert clash-convert)

get_target_property(engine_sources clash-engine SOURCES)
foreach(console gb gba)
    cmake_language(CALL add_${console}_rom workout SOURCES workout_rom.c workout.c ${engine_sources}
        INCLUDES ${PROJECT_SOURCE_DIR}/core OUTPUT_DIR ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
