# Gives the target Zermelo::core.

include(CMakeFindDependencyMacro)
find_dependency(absl CONFIG)
find_dependency(fmt CONFIG)
find_dependency(Threads)
find_dependency(PkgConfig)
if(NOT TARGET PkgConfig::GMP)
  pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmpxx)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/ZermeloTargets.cmake)
