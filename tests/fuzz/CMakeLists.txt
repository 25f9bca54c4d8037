# With ZERMELO_FUZZ this is a program. Otherwise rules_tests replays the sample files through it.
if(ZERMELO_FUZZ)
  add_executable(rules_fuzzer rules_fuzzer.cc)
  target_link_options(rules_fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(rules_fuzzer STATIC rules_fuzzer.cc)
endif()
target_link_libraries(rules_fuzzer PUBLIC zermelo_rules)
