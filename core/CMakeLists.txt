find_package(absl CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET GLOBAL gmpxx)

# Each layer links only those below it.
zermelo_library(zermelo_base base PkgConfig::GMP Threads::Threads fmt::fmt absl::function_ref
                absl::inlined_vector absl::flat_hash_map absl::flat_hash_set absl::strings)
zermelo_library(zermelo_game game zermelo_base)
zermelo_library(zermelo_rules rules zermelo_game)
zermelo_library(zermelo_search search zermelo_game absl::cleanup)
zermelo_library(zermelo_games games zermelo_search zermelo_rules)
zermelo_embed_rules(zermelo_games games/catalogue)
zermelo_library(zermelo_core query zermelo_games absl::cleanup)
zermelo_library(zermelo_api api zermelo_core)
