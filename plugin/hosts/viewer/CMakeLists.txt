add_library(viewer STATIC take.c recording.c)
target_link_libraries(viewer PUBLIC engine PRIVATE strict)

if(NOT LINKSOAK_VIEWER)
    target_sources(viewer PRIVATE absent.c)
    return()
endif()
find_package(SDL2 CONFIG QUIET)
if(NOT TARGET SDL2::SDL2test)
    message(FATAL_ERROR "`linksoak play` needs SDL2's development files. Install them, or leave "
        "it out with -DLINKSOAK_VIEWER=OFF.")
endif()
target_sources(viewer PRIVATE controls.c display.c viewer.c)
# SDL's own bitmap font is in its test library.
target_link_libraries(viewer PRIVATE SDL2::SDL2test SDL2::SDL2)
