# zermelo_embed(TARGET GLOB KEY TEMPLATE) adds to TARGET the source TEMPLATE, with @entries@ replaced by
# a {key, text} pair for each file, where KEY is STEM or FILENAME. Adding, changing or removing one is
# noticed by the next build.
function(zermelo_embed target glob key template)
  file(GLOB files CONFIGURE_DEPENDS ${glob})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file ${key} name)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"embedded_text(${text})embedded_text\"},\n")
  endforeach()
  cmake_path(GET template STEM LAST_ONLY source)
  configure_file(${template} ${source} @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${source})
endfunction()
