find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# zermelo_test_headers(NAME HEADER DEPENDENCY...) precompiles HEADER with GoogleTest's, for reuse.
function(zermelo_test_headers name header)
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock)
  target_compile_options(${name} PRIVATE -O0)
  target_precompile_headers(${name} PRIVATE ${ZERMELO_PRECOMPILED}/${header} ${ZERMELO_PRECOMPILED}/tests.h)
endfunction()

# zermelo_tests(NAME FOLDER DEPENDENCY...) builds FOLDER's sources into one test program. Its tests
# have the label FOLDER, by which tools/check-changed picks them.
function(zermelo_tests name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_definitions(${name} PRIVATE ZERMELO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock_main)
  # Tests are dear to optimise, and the code under test is optimised already.
  target_compile_options(${name} PRIVATE -O0)
  zermelo_reuse_headers(${name} ${test_headers})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300 LABELS ${folder})
  zermelo_unite(${name})
endfunction()

# zermelo_native_tests(NAME FILTER) runs these of a program's tests again, with all rules compiled.
function(zermelo_native_tests name filter)
  string(REPLACE _tests "" folder ${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST TEST_PREFIX Compiled. TEST_FILTER ${filter}
                       PROPERTIES TIMEOUT 300 LABELS ${folder} ENVIRONMENT ZERMELO_NATIVE=always)
endfunction()

zermelo_test_headers(core_test_headers core.h zermelo_base)
set(test_headers core_test_headers)
add_subdirectory(core)
add_subdirectory(fuzz)

if(ZERMELO_PROGRAMS)
  zermelo_tests(e2e_tests e2e protobuf::libprotobuf absl::strings)
  zermelo_test_headers(rpc_test_headers rpc.h zermelo_wire)
  set(test_headers rpc_test_headers)
  zermelo_tests(proto_tests proto zermelo_wire)
  zermelo_tests(server_tests server zermelo_server)
  zermelo_tests(client_tests client zermelo_client)
  target_include_directories(e2e_tests PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(e2e_tests PRIVATE ZERMELO_BINARY_DIR="$<TARGET_FILE_DIR:zermelo>")
  add_dependencies(e2e_tests zermelo zermelod)
  # Not the sweeps, which would compile for each of thousands of sets of parameters. Of the
  # games in ordinary Python, which are slow to compile, only every tenth case.
  zermelo_native_tests(e2e_tests *Answer/rules_*:*Answer/catalogue_*:*Answer/python_*1)
  find_program(NATS_SERVER nats-server PATHS /usr/sbin REQUIRED)
  zermelo_tests(cluster_tests cluster zermelo_server)
  target_sources(cluster_tests PRIVATE e2e/process.cc)
  target_compile_definitions(cluster_tests PRIVATE ZERMELO_NATS_SERVER="${NATS_SERVER}"
                                                   ZERMELO_CMAKE="${CMAKE_COMMAND}"
                                                   ZERMELO_BINARY_DIR="$<TARGET_FILE_DIR:zermelo>")
  add_dependencies(cluster_tests zermelo zermelod)
  add_executable(zermelo_load benchmarks/load/main.cc benchmarks/load/rig.cc e2e/process.cc)
  set_target_properties(zermelo_load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_definitions(zermelo_load PRIVATE ZERMELO_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  ZERMELO_BINARY_DIR="$<TARGET_FILE_DIR:zermelo>")
  target_link_libraries(zermelo_load PRIVATE zermelo_wire absl::strings absl::synchronization)
  zermelo_compile_quickly(zermelo_load)
  add_dependencies(zermelo_load zermelod)
  add_test(NAME Jobs.SurviveKills
           COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/kill_rounds.py
                   $<TARGET_FILE_DIR:zermelo> --rounds 3)
  set_tests_properties(Jobs.SurviveKills PROPERTIES TIMEOUT 300 LABELS server)
  add_test(NAME Tables.SurviveKillsAndCorruptions
           COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/tables.py kills corruptions
                   --programs $<TARGET_FILE_DIR:zermelo> --small "connect-four width=4" --kills 4
                   --corruptions 6)
  set_tests_properties(Tables.SurviveKillsAndCorruptions PROPERTIES TIMEOUT 300 LABELS server)
  foreach(mode never always)
    add_test(NAME Differential.AgreesWithCPython/${mode}
             COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/differential/differential.py
                     $<TARGET_FILE_DIR:zermelo>)
    set_tests_properties(Differential.AgreesWithCPython/${mode}
                         PROPERTIES TIMEOUT 900 LABELS differential ENVIRONMENT ZERMELO_NATIVE=${mode})
  endforeach()
  # Debian's own Python is the one that has its Selenium.
  set(explore /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/explore)
  add_test(NAME Explore.Serving COMMAND ${explore}/serving_test.py $<TARGET_FILE_DIR:zermelo>)
  set_tests_properties(Explore.Serving PROPERTIES TIMEOUT 300 LABELS explore)
  if(NOT ZERMELO_SANITIZE)
    add_subdirectory(package)
    foreach(part Playing Trouble Exporting)
      add_test(NAME Explore.${part} COMMAND ${explore}/page_test.py $<TARGET_FILE_DIR:zermelo> ${part})
      set_tests_properties(Explore.${part} PROPERTIES TIMEOUT 600 LABELS explore)
    endforeach()
  endif()
  add_test(NAME Docs.Examples COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/docs/examples_test.py
                                      $<TARGET_FILE_DIR:zermelo>)
  set_tests_properties(Docs.Examples PROPERTIES LABELS docs)
endif()
