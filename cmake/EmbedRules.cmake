# zermelo_embed_rules(TARGET FOLDER) gives TARGET the EmbeddedRules() of core/games/embedded.h, made
# from FOLDER's .game files. Adding, changing or removing one is noticed by the next build.
function(zermelo_embed_rules target folder)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*.game)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM LAST_ONLY name)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"embedded_rules(${text})embedded_rules\"},\n")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/core/games/embedded.cc.in embedded.cc @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cc)
endfunction()
