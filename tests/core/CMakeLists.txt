zermelo_tests(base_tests base zermelo_base)
zermelo_tests(runs_tests runs zermelo_runs)

add_library(test_games STATIC support/fixed_point.cc support/graph_game.cc support/minimax.cc
            support/stopping_game.cc)
target_link_libraries(test_games PUBLIC zermelo_core GTest::gtest)
zermelo_compile_quickly(test_games)
zermelo_tests(engines_tests engines test_games)
zermelo_tests(games_tests games test_games)
zermelo_tests(rules_tests rules zermelo_core rules_fuzzer)
# The fuzzer gives each file less time than compiling it takes.
zermelo_native_tests(rules_tests *-Native*:*Fuzzer)
zermelo_tests(query_tests query test_games)
# Its plain minimax visits millions of positions.
set_source_files_properties(games/can_i_win_test.cc PROPERTIES COMPILE_OPTIONS -O1
                            SKIP_PRECOMPILE_HEADERS ON)
