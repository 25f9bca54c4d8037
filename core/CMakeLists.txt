find_package(absl CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET GLOBAL gmpxx)
pkg_check_modules(HASHES REQUIRED IMPORTED_TARGET GLOBAL libcrypto libxxhash)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
# Only LLVM's headers are needed to build: the library is loaded when rules are first compiled.
execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE LLVM_HEADERS
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# Each layer links only those below it.
zermelo_library(zermelo_base base PkgConfig::GMP PkgConfig::HASHES Threads::Threads fmt::fmt
                absl::function_ref absl::inlined_vector absl::flat_hash_map absl::flat_hash_set
                absl::strings)
zermelo_library(zermelo_runs runs zermelo_base absl::node_hash_map)
zermelo_library(zermelo_index index zermelo_base)
zermelo_library(zermelo_game game zermelo_index)
zermelo_library(zermelo_rules rules zermelo_game absl::cleanup ${CMAKE_DL_LIBS})
zermelo_bitcode(zermelo_rules rules/native/hot/exports.cc rules/native/bitcode.cc.in)
target_include_directories(zermelo_rules SYSTEM PRIVATE ${LLVM_HEADERS})
zermelo_library(zermelo_tables tables zermelo_game zermelo_runs PkgConfig::ZSTD)
zermelo_library(zermelo_values values zermelo_game)
zermelo_library(zermelo_engines engines zermelo_tables zermelo_values absl::cleanup)
zermelo_library(zermelo_games games zermelo_engines zermelo_rules)
zermelo_embed(zermelo_games games/catalogue/*.game STEM games/embedded.cc.in)
zermelo_library(zermelo_core query zermelo_games absl::cleanup)
zermelo_library(zermelo_api api zermelo_core)
