file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(linksoak ${sources})
target_link_libraries(linksoak PRIVATE engine strict)
set_target_properties(linksoak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
