# Compiler settings shared by every target.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(ZERMELO_SANITIZE)
  add_compile_options(-fsanitize=${ZERMELO_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -O1 -g1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ZERMELO_SANITIZE})
endif()
if(ZERMELO_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Link this privately into every hand-written target.
add_library(zermelo_warnings INTERFACE)
target_compile_options(zermelo_warnings INTERFACE -Wall -Wextra $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local>
                       -Wconversion
                       -Wno-sign-conversion -Wno-missing-field-initializers
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

# Most of the time to compile a file goes on the same system headers. So the sources of each folder
# are compiled as one file, and the names in their anonymous namespaces must differ.
option(ZERMELO_UNITY "Compile each folder's sources as one file" ON)

# zermelo_unite(TARGET) does that for all of its sources that have no compile options of their own.
function(zermelo_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ZERMELO_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Sanitized builds are most of CI's time, and outside the core nothing in them needs optimising.
function(zermelo_skip_optimising_if_sanitized target)
  if(ZERMELO_SANITIZE AND NOT CMAKE_CURRENT_SOURCE_DIR MATCHES "/core$")
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()

# zermelo_library(NAME FOLDER DEPENDENCY...) builds FOLDER's sources, subfolders included.
function(zermelo_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/(main|exports)\\.cc$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(${name} PUBLIC ${ARGN} PRIVATE $<BUILD_INTERFACE:zermelo_warnings>)
  zermelo_unite(${name})
  zermelo_skip_optimising_if_sanitized(${name})
endfunction()
