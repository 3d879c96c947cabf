# Builds against an installed linksoak: cmake -S . -B build && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(linksoak-hosts LANGUAGES C)

if(NOT TARGET linksoak::linksoak)
    find_package(linksoak 0.1 REQUIRED)
endif()
find_path(MGBA_INCLUDE_DIR mgba/flags.h REQUIRED)
find_library(MGBA_LIBRARY mgba REQUIRED)
include_directories(SYSTEM ${MGBA_INCLUDE_DIR})
link_libraries(${MGBA_LIBRARY})

add_executable(linked-host linked.c)
target_link_libraries(linked-host PRIVATE linksoak::linksoak)

add_executable(dlopen-host dlopen.c)
target_include_directories(dlopen-host PRIVATE
    $<TARGET_PROPERTY:linksoak::linksoak,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(dlopen-host PRIVATE ${CMAKE_DL_LIBS})
