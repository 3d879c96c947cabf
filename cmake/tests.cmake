pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# add_unit_test(NAME SOURCES ... [LIBRARIES ...]): one cmocka program, run by ctest.
function(add_unit_test name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(test-${name} ${ARG_SOURCES})
    target_link_libraries(test-${name} PRIVATE PkgConfig::CMOCKA ${ARG_LIBRARIES})
    target_compile_options(test-${name} PRIVATE -Wall -Wextra)
    target_compile_definitions(test-${name} PRIVATE
        SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
    add_test(NAME ${name} COMMAND test-${name})
endfunction()

add_library(test-support STATIC ${PROJECT_SOURCE_DIR}/tests/support/support.c)
target_include_directories(test-support PUBLIC ${PROJECT_SOURCE_DIR}/tests/support)
target_link_libraries(test-support PUBLIC engine PkgConfig::CMOCKA)
target_compile_definitions(test-support PRIVATE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test-support linksoak)

# Where ROMs that only tests use are built.
set(PROBE_DIR ${PROJECT_BINARY_DIR}/probes)
