zermelo_library(zermelo_server . zermelo_core zermelo_wire gRPC::grpc++_reflection CLI11::CLI11
                absl::synchronization)
target_compile_definitions(zermelo_server PRIVATE ZERMELO_VERSION="${PROJECT_VERSION}")
# CLI11 is dear to optimise, and runs once.
set_source_files_properties(options.cc PROPERTIES COMPILE_OPTIONS -O0)

add_executable(zermelod main.cc)
target_link_libraries(zermelod PRIVATE zermelo_server zermelo_warnings)
