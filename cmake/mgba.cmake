# libmgba has no pkg-config file. CMAKE_PREFIX_PATH picks another installation.
find_path(MGBA_INCLUDE_DIR mgba/flags.h REQUIRED)
find_library(MGBA_LIBRARY mgba REQUIRED)

add_library(mgba INTERFACE)
target_include_directories(mgba SYSTEM INTERFACE ${MGBA_INCLUDE_DIR})
target_link_libraries(mgba INTERFACE ${MGBA_LIBRARY})
