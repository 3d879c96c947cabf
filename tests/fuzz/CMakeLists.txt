option(LINKSOAK_FUZZ "Link the fuzz targets with libFuzzer (needs clang; see scripts/fuzz)" OFF)

add_library(fuzz-support STATIC fuzz.c)
target_link_libraries(fuzz-support PUBLIC engine strict)
target_compile_definitions(fuzz-support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
if(LINKSOAK_FUZZ)
    target_compile_options(engine PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(fuzz-support INTERFACE -fsanitize=fuzzer)
else()
    target_sources(fuzz-support PRIVATE replay.c)
endif()

# add_fuzz_target(NAME ROUNDS [SEED_FILE...]): each line of seeds/NAME.txt is a seed too. Without
# libFuzzer, the target is a test that tries each seed, then ROUNDS seeded mutations of them.
function(add_fuzz_target name rounds)
    set(seeds ${ARGN})
    set(lines_file ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}.txt)
    if(EXISTS ${lines_file})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lines_file})
        file(STRINGS ${lines_file} lines ENCODING UTF-8)
        foreach(line IN LISTS lines)
            string(MD5 hash "${line}")
            file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/lines/${hash} "${line}")
            list(APPEND seeds ${CMAKE_CURRENT_BINARY_DIR}/lines/${hash})
        endforeach()
    endif()
    list(JOIN seeds "," seed_list)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name}.seeds "${seed_list}")

    add_executable(fuzz-${name} ${name}.c)
    target_link_libraries(fuzz-${name} PRIVATE fuzz-support)
    if(NOT LINKSOAK_FUZZ)
        add_test(NAME fuzz-${name} COMMAND fuzz-${name} ${rounds} ${seeds})
        set_tests_properties(fuzz-${name} PROPERTIES ENVIRONMENT TMPDIR=/dev/shm)
    endif()
endfunction()

add_fuzz_target(quantities 20000)
add_fuzz_target(presses 20000)
add_fuzz_target(rules 20000)

file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/*.yaml seeds/*.yaml)
file(GLOB campaigns CONFIGURE_DEPENDS seeds/*.jsonl)
file(GLOB symbol_files CONFIGURE_DEPENDS ../symbols/fixtures/*.sym ../symbols/fixtures/*.map
    seeds/symbols-*)
foreach(file symbols-state.cdb symbols-state.noi symbols-state.map symbols-state.elf
        classes-dwarf5.elf classes-dwarf3.elf classes-plain.elf)
    list(APPEND symbol_files ${PROJECT_BINARY_DIR}/tests/symbols/${file})
endforeach()

add_fuzz_target(where 10000)
add_fuzz_target(symbols 1000 ${symbol_files})
add_fuzz_target(scenarios 1000 ${scenarios})
add_fuzz_target(campaigns 1000 ${campaigns})
foreach(name where symbols scenarios)
    add_dependencies(fuzz-${name} symbols-fixtures)
endforeach()
