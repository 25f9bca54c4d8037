# What `cmake --install` and the Debian package hold.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The library. Only these two headers are public.
install(FILES ../core/api/solver.h ../core/games/can_i_win.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/zermelo)
set_target_properties(zermelo_api PROPERTIES EXPORT_NAME core)
target_compile_features(zermelo_api INTERFACE cxx_std_20)
get_directory_property(layers DIRECTORY ../core BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM layers zermelo_rules_bitcode)  # It is inside zermelo_rules.
install(TARGETS ${layers} EXPORT ZermeloTargets ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/zermelo
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Zermelo)
install(EXPORT ZermeloTargets NAMESPACE Zermelo:: DESTINATION ${package})
write_basic_package_version_file(ZermeloConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ZermeloConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/ZermeloConfigVersion.cmake
        DESTINATION ${package})

install(FILES ../README.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC)

# The types of a rules file's names. Under /usr, every version of Debian's Python looks here.
install(DIRECTORY python/zermelo DESTINATION lib/python3/dist-packages)

if(NOT ZERMELO_PROGRAMS)
  return()
endif()

install(TARGETS zermelo zermelod)
install(DIRECTORY ../proto/zermelo TYPE INCLUDE)
install(FILES zermelod.service DESTINATION lib/systemd/system)

function(zermelo_install_help program section)
  set(page ${CMAKE_CURRENT_BINARY_DIR}/${program}.${section})
  install(CODE "execute_process(COMMAND \"${CMAKE_CURRENT_SOURCE_DIR}/make-manual\"
                \"$<TARGET_FILE:${program}>\" ${section} OUTPUT_FILE \"${page}\"
                COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
  install(FILES completion.bash RENAME ${program}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endfunction()
zermelo_install_help(zermelo 1)
zermelo_install_help(zermelod 8)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Zermelo project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "exact solver for two-player games")
set(CPACK_PACKAGE_DESCRIPTION "A gRPC service, its client and a C++ library, for games written in
Python.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm19)  # It is loaded when first needed, so is not linked.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "graphviz, libabsl-dev, libfmt-dev, libgmp-dev, libssl-dev, libxxhash-dev, libzstd-dev, nats-server, pkgconf, xdg-utils")
include(CPack)
