add_executable(example_caller ../../examples/caller.cc)
set_target_properties(example_caller PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(example_caller PRIVATE zermelo_proto zermelo_warnings)
target_compile_options(example_caller PRIVATE -O0)

# The test builds this against the installed package. It is here for the warnings and the linter.
add_library(example_library OBJECT ../../examples/library/caller.cc)
configure_file(../../core/api/solver.h include/zermelo/solver.h COPYONLY)
configure_file(../../core/games/can_i_win.h include/zermelo/can_i_win.h COPYONLY)
target_include_directories(example_library SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(example_library PRIVATE zermelo_warnings)

set_directory_properties(PROPERTIES LABELS package)
set(parts installed callers)
# Debian 12 does not have it. CI does.
find_program(GRPCURL grpcurl)
if(GRPCURL)
  list(APPEND parts grpcurl)
endif()
foreach(part IN LISTS parts)
  add_test(NAME Package.${part}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR} ${part} ${GRPCURL})
endforeach()
