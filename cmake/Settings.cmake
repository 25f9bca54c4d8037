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

# A precompiled header is used only if this is the same for it and for the source.
add_compile_options(-pthread)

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

# Much of the rest is saved by precompiling those headers, once for many targets. GCC can crash if a
# source has another -O than they had, so one that sets its own must set SKIP_PRECOMPILE_HEADERS.
set(ZERMELO_PRECOMPILED ${CMAKE_CURRENT_LIST_DIR}/precompiled)

# zermelo_reuse_headers(TARGET OWNER) gives TARGET the headers that OWNER precompiles.
function(zermelo_reuse_headers target owner)
  target_precompile_headers(${target} REUSE_FROM ${owner})
  target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:${owner},COMPILE_DEFINITIONS>)
endfunction()

# zermelo_compile_quickly(TARGET) picks the precompiled headers and the optimisation for its folder.
function(zermelo_compile_quickly target)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME part)
  set(header rpc.h)
  if(part STREQUAL core)
    set(header core.h)
    set(owner zermelo_base)
  elseif(part MATCHES "^(client|proto)$")
    set(owner zermelo_proto)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  else()
    set(owner zermelo_server)
  endif()
  # Sanitized builds are most of CI's time, and outside the core nothing in them needs optimising.
  if(ZERMELO_SANITIZE AND NOT part STREQUAL core)
    target_compile_options(${target} PRIVATE -O0)
  endif()

  if(target STREQUAL owner)
    target_precompile_headers(${target} PRIVATE ${ZERMELO_PRECOMPILED}/${header})
  else()
    zermelo_reuse_headers(${target} ${owner})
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
  zermelo_compile_quickly(${name})
endfunction()
