# The sources of Cable Clash apart from its link code, as absolute paths:
#   CLASH_ENGINE_SOURCES  the engine alone, which also builds on the host
#   CLASH_GB_SOURCES      engine, shell, Game Boy platform and generated assets
#   CLASH_GBA_SOURCES     the same for the GBA
#   CLASH_INCLUDES        include directories for all three
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH clash_root)

set(CLASH_INCLUDES ${clash_root})
set(CLASH_ENGINE_SOURCES
    game/combat.c game/control.c game/cpu.c game/game.c game/menus.c game/physics.c game/roster.c
    game/rounds.c)
set(clash_shell
    main.c shell/animation.c shell/audio.c shell/hud.c shell/meter.c shell/screens.c shell/seed.c
    shell/session.c shell/stagecraft.c shell/view.c assets/tunes.c)
set(CLASH_GB_SOURCES gb/sound.c gb/system.c gb/video.c ${clash_shell} ${CLASH_ENGINE_SOURCES})
set(CLASH_GBA_SOURCES
    gba/mixer.c gba/system.c gba/vblank.c gba/video.c ${clash_shell} ${CLASH_ENGINE_SOURCES})
foreach(list ENGINE GB GBA)
    list(TRANSFORM CLASH_${list}_SOURCES PREPEND ${clash_root}/)
endforeach()

add_library(clash-engine STATIC ${CLASH_ENGINE_SOURCES})
target_include_directories(clash-engine PUBLIC ${CLASH_INCLUDES})
target_link_libraries(clash-engine PRIVATE strict)
