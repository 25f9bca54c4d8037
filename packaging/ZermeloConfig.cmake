# Gives the target Zermelo::core.

include(CMakeFindDependencyMacro)
find_dependency(absl CONFIG)
find_dependency(fmt CONFIG)
find_dependency(Threads)
find_dependency(PkgConfig)
if(NOT TARGET PkgConfig::GMP)
  pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmpxx)
endif()
if(NOT TARGET PkgConfig::HASHES)
  pkg_check_modules(HASHES REQUIRED IMPORTED_TARGET libcrypto libxxhash)
endif()
if(NOT TARGET PkgConfig::ZSTD)
  pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/ZermeloTargets.cmake)
