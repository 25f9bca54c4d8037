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
                       -Wno-sign-conversion -Wno-missing-field-initializers)

# Sanitized builds are most of CI's time. Outside the core nothing in them needs optimising, and
# everywhere the same system headers are most of each file.
function(zermelo_hasten_sanitized target)
  if(NOT ZERMELO_SANITIZE)
    return()
  endif()
  target_precompile_headers(
    ${target} PRIVATE <algorithm> <chrono> <functional> <map> <memory> <mutex> <optional> <ranges>
    <span> <stop_token> <string> <thread> <vector> <gmpxx.h> <fmt/format.h>
    <absl/container/flat_hash_map.h> <absl/container/inlined_vector.h> ${ARGN})
  if(target MATCHES "wire|proto|server|client|cluster")
    target_compile_options(${target} PRIVATE -O0)
    target_precompile_headers(${target} PRIVATE <grpcpp/grpcpp.h> <google/protobuf/message.h>
                              <google/protobuf/map_field_inl.h>)
  endif()
endfunction()

# zermelo_library(NAME FOLDER DEPENDENCY...) builds FOLDER's sources, subfolders included.
function(zermelo_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(${name} PUBLIC ${ARGN} PRIVATE $<BUILD_INTERFACE:zermelo_warnings>)
  zermelo_hasten_sanitized(${name})
endfunction()
