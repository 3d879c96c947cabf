include(${PROJECT_SOURCE_DIR}/core/net/sources.cmake)
add_gba_rom(four-player SOURCES ink.c ${HARDENED_GBA_SOURCES} INCLUDES ${PROJECT_SOURCE_DIR}/core)
