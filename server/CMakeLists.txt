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
set_source_files_properties(flags.cc PROPERTIES COMPILE_OPTIONS -O0
                            SKIP_PRECOMPILE_HEADERS ON)

# It runs at every build, since a file that it hashes may have been edited, added or removed.
set(cluster_version ${CMAKE_CURRENT_BINARY_DIR}/cluster_version.cc)
add_custom_target(zermelo_cluster_version
                  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DRELEASE=${PROJECT_VERSION}
                          -DOUTPUT=${cluster_version} -P ${CMAKE_CURRENT_SOURCE_DIR}/cluster/version.cmake
                  BYPRODUCTS ${cluster_version} COMMENT "Hashing the sources that decide answers" VERBATIM)
target_sources(zermelo_server PRIVATE ${cluster_version})
set_source_files_properties(${cluster_version} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                          SKIP_PRECOMPILE_HEADERS ON)

add_executable(zermelod main.cc)
target_link_libraries(zermelod PRIVATE zermelo_server zermelo_warnings)
zermelo_compile_quickly(zermelod)
