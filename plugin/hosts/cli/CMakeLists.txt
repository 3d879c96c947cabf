file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(linksoak ${sources})
target_include_directories(linksoak PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(linksoak PRIVATE engine strict)
set_target_properties(linksoak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# In the order of the help.
foreach(command run soak sweep limits shrink test discover play mgba merge)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${command}_command.c)
        string(TOUPPER ${command} name)
        string(APPEND commands "LSK_COMMAND(${name})\n")
    endif()
endforeach()
file(CONFIGURE OUTPUT commands.inc CONTENT "${commands}")
