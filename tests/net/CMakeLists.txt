include(${PROJECT_SOURCE_DIR}/core/net/sources.cmake)
add_library(hardened STATIC ${HARDENED_SOURCES})
target_include_directories(hardened PUBLIC ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(hardened PRIVATE strict)

add_unit_test(hardened-session SOURCES session.c table.c LIBRARIES hardened)
add_unit_test(hardened-packet SOURCES packet.c LIBRARIES hardened)
