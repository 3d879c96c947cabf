add_unit_test(speed-sprints SOURCES sprints.c LIBRARIES test-support)
if(NOT LINKSOAK_ROMS)
    return()
endif()
add_unit_test(speed-exact SOURCES exact.c LIBRARIES test-support)

add_gba_rom(witness SOURCES roms/gba_witness.c OUTPUT_DIR ${PROBE_DIR})
add_gb_rom(witness SOURCES roms/gb_witness.c OUTPUT_DIR ${PROBE_DIR})
add_gb_rom(witness-color SOURCES roms/gb_witness.c OUTPUT_DIR ${PROBE_DIR} COLOR)

# The benchmark's scenarios, in build/workloads.
function(add_workload name rom)
    list(JOIN ARGN "\n" lines)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/workloads/${name}.yaml CONTENT "rom: ../${rom}\n${lines}\n")
endfunction()

set(counts "tick: tick" "sync: state")
foreach(work halts polls computes streams)
    string(TOUPPER ${work} symbol)
    add_gba_rom(${work} SOURCES roms/gba.c DEFINES WORK=${symbol} OUTPUT_DIR ${PROBE_DIR})
    add_workload(${work}-gba probes/${work}.gba ${counts})
    if(NOT work STREQUAL streams)
        add_gb_rom(${work} SOURCES roms/gb.c DEFINES WORK=${symbol} OUTPUT_DIR ${PROBE_DIR})
        add_workload(${work}-gb probes/${work}.gb ${counts} "press: p1:A@0+9999999")
    endif()
endforeach()

set(plays "random-input: true" "tick: game.tick" "sync: game" "press:" "- p1:START@60" "- p2:START@61")
foreach(rom classic.gb hardened.gb messages.gba hardened.gba)
    string(REPLACE "." "-" name ${rom})
    add_workload(clash-${name} roms/clash-${rom} ${plays})
endforeach()
add_workload(four-players-gba roms/four-player.gba "players: 4" "press: all:START@3"
    "random-input: true" "tick: ink.tick" "sync: ink")

find_package(Threads REQUIRED)
add_executable(linksoak-bench bench/main.c bench/stock.c)
target_link_libraries(linksoak-bench PRIVATE engine strict Threads::Threads m)
