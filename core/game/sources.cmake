# The sources of Cable Clash apart from its link code, as absolute paths:
#   CLASH_ENGINE_SOURCES  the engine alone, which also builds on the host
#   CLASH_GB_SOURCES      engine, shell, Game Boy platform and generated assets
#   CLASH_GBA_SOURCES     the same for the GBA
#   CLASH_INCLUDES        include directories for all three
#   CLASH_DEPENDS         the target that generates the assets
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH clash_root)

set(CLASH_INCLUDES ${clash_root})
set(CLASH_ENGINE_SOURCES
    game/combat.c game/control.c game/cpu.c game/game.c game/menus.c game/physics.c game/roster.c
    game/rounds.c)
set(clash_shell
    main.c shell/animation.c shell/audio.c shell/hud.c shell/meter.c shell/screens.c shell/seed.c
    shell/session.c shell/stagecraft.c shell/view.c)
set(CLASH_GB_SOURCES
    gb/blit.s gb/sound.c gb/sprites.c gb/system.c gb/video.c ${clash_shell} ${CLASH_ENGINE_SOURCES})
set(CLASH_GBA_SOURCES
    gba/mixer.c gba/system.c gba/vblank.c gba/video.c ${clash_shell} ${CLASH_ENGINE_SOURCES})
foreach(list ENGINE GB GBA)
    list(TRANSFORM CLASH_${list}_SOURCES PREPEND ${clash_root}/)
endforeach()

add_library(clash-engine STATIC ${CLASH_ENGINE_SOURCES})
target_include_directories(clash-engine PUBLIC ${CLASH_INCLUDES})
target_link_libraries(clash-engine PRIVATE strict)

pkg_check_modules(CLASH_GLIB REQUIRED IMPORTED_TARGET glib-2.0)
file(GLOB clash_converter_sources CONFIGURE_DEPENDS ${clash_root}/assets/convert/*.c)
add_executable(clash-convert ${clash_converter_sources})
target_include_directories(clash-convert PRIVATE ${clash_root})
# Fused arithmetic would make the art differ by a pixel from one host to another.
target_compile_options(clash-convert PRIVATE -ffp-contract=off)
target_link_libraries(clash-convert PRIVATE strict PkgConfig::CLASH_GLIB m)

set(clash_generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${clash_generated})
file(GLOB_RECURSE clash_assets CONFIGURE_DEPENDS ${clash_root}/assets/*.txt)
set(clash_gb_art gb_art.c gb_art.bank2.c gb_art.bank3.c gb_art.bank4.c gb_art.bank5.c)
list(TRANSFORM clash_gb_art PREPEND ${clash_generated}/)
set(clash_gba_art ${clash_generated}/gba_art.c)
set(clash_tunes ${clash_generated}/tunes.c)
add_custom_command(OUTPUT ${clash_gb_art} ${clash_gba_art} ${clash_tunes}
    COMMAND clash-convert ${clash_generated} ${clash_assets}
    DEPENDS clash-convert ${clash_assets}
    COMMENT "Converting the assets of Cable Clash" VERBATIM)
add_custom_target(clash-assets DEPENDS ${clash_gb_art} ${clash_gba_art} ${clash_tunes})
set(CLASH_DEPENDS clash-assets)
list(APPEND CLASH_GB_SOURCES ${clash_gb_art} ${clash_tunes})
list(APPEND CLASH_GBA_SOURCES ${clash_gba_art} ${clash_tunes})
