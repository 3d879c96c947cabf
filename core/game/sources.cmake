# The sources of Cable Clash apart from its link code, as absolute paths:
#   CLASH_ENGINE_SOURCES  the engine alone, which also builds on the host
#   CLASH_GB_SOURCES      engine, shell, Game Boy platform and generated assets
#   CLASH_GBA_SOURCES     the same for the GBA
#   CLASH_INCLUDES        include directories for all three
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH clash_root)

set(CLASH_INCLUDES ${clash_root})
set(CLASH_ENGINE_SOURCES)
set(CLASH_GB_SOURCES)
set(CLASH_GBA_SOURCES)
