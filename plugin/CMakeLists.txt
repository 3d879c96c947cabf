pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(DEPS REQUIRED IMPORTED_TARGET yaml-0.1 json-c libxxhash libdw libelf)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS base/*.c scenario/*.c)
add_library(engine STATIC ${sources})
target_include_directories(engine PUBLIC . include)
target_compile_definitions(engine PUBLIC _GNU_SOURCE)
target_link_libraries(engine PUBLIC PkgConfig::GLIB PkgConfig::DEPS PRIVATE strict)
