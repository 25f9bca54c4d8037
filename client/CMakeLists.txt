find_package(PkgConfig REQUIRED)
pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET GLOBAL libedit)
find_package(OpenSSL REQUIRED GLOBAL)
find_library(CIVETWEB civetweb REQUIRED)

zermelo_library(zermelo_client . zermelo_wire CLI11::CLI11 PkgConfig::EDIT absl::flat_hash_map
                absl::function_ref absl::strings absl::synchronization absl::time OpenSSL::Crypto ${CIVETWEB})
zermelo_embed(zermelo_client explore/page/* FILENAME explore/page_files.cc.in)
target_compile_definitions(zermelo_client PRIVATE ZERMELO_VERSION="${PROJECT_VERSION}")
# CLI11 is dear to optimise, and runs once.
set_source_files_properties(arguments/grammar.cc PROPERTIES COMPILE_OPTIONS -O0
                            SKIP_PRECOMPILE_HEADERS ON)

add_executable(zermelo main.cc)
target_link_libraries(zermelo PRIVATE zermelo_client zermelo_warnings)
zermelo_compile_quickly(zermelo)
