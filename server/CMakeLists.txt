find_package(OpenSSL REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
# Its CMake package would ask for curl and civetweb, which only pushing and building need.
pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-pull)
pkg_check_modules(NATS REQUIRED IMPORTED_TARGET GLOBAL libnats)
find_package(spdlog CONFIG REQUIRED GLOBAL)
find_package(SQLiteCpp CONFIG REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)

zermelo_library(zermelo_server . zermelo_core zermelo_wire CLI11::CLI11 OpenSSL::Crypto
                PkgConfig::NATS PkgConfig::PROMETHEUS spdlog::spdlog SQLiteCpp ZLIB::ZLIB
                absl::status absl::synchronization)
target_compile_definitions(zermelo_server PRIVATE ZERMELO_VERSION="${PROJECT_VERSION}")
# CLI11 is dear to optimise, and runs once.
set_source_files_properties(flags.cc PROPERTIES COMPILE_OPTIONS -O0)

add_executable(zermelod main.cc)
target_link_libraries(zermelod PRIVATE zermelo_server zermelo_warnings)
