cmake_minimum_required(VERSION 3.25)
project(caller CXX)

find_package(Zermelo REQUIRED)
add_executable(caller caller.cc)
target_link_libraries(caller PRIVATE Zermelo::core)
