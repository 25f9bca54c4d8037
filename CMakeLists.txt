cmake_minimum_required(VERSION 3.25)
project(zermelo VERSION 0.1.0 LANGUAGES C CXX)

option(ZERMELO_PROGRAMS "Build the server and the client, which need gRPC" ON)
option(ZERMELO_TESTS "Build the tests" ON)
set(ZERMELO_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Settings.cmake)

add_subdirectory(core)
if(ZERMELO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
