find_package(absl CONFIG REQUIRED GLOBAL)
find_package(fmt CONFIG REQUIRED GLOBAL)
find_package(Protobuf MODULE REQUIRED GLOBAL)
# Only a static gRPC needs RE2, and on Debian 13 pkg-config takes half a minute to describe it.
set(CMAKE_DISABLE_FIND_PACKAGE_re2 ON)
add_library(re2::re2 INTERFACE IMPORTED GLOBAL)
find_package(gRPC CONFIG REQUIRED GLOBAL)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)

set(root ${CMAKE_CURRENT_SOURCE_DIR})
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB schema CONFIGURE_DEPENDS zermelo/v1/*.proto)

# Generates the C++ for STEM.proto, and adds it to the list `sources`.
macro(zermelo_generate stem)
  set(outputs ${generated}/${stem}.pb.cc ${generated}/${stem}.grpc.pb.cc)
  add_custom_command(
    OUTPUT ${outputs} ${generated}/${stem}.pb.h ${generated}/${stem}.grpc.pb.h
    COMMAND protobuf::protoc -I ${root} -I ${Protobuf_INCLUDE_DIR} --cpp_out=${generated}
            --grpc_out=${generated} --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN} ${root}/${stem}.proto
    DEPENDS ${root}/${stem}.proto VERBATIM)
  list(APPEND sources ${generated}/${stem}.pb.cc)
  file(STRINGS ${root}/${stem}.proto services REGEX "^service ")
  if(services)
    list(APPEND sources ${generated}/${stem}.grpc.pb.cc)
  endif()
endmacro()

set(sources)
foreach(file IN LISTS schema)
  cmake_path(GET file STEM stem)
  zermelo_generate(zermelo/v1/${stem})
endforeach()
zermelo_generate(zermelo/cluster/v1/cluster)
# gRPC's own schemas, copied unchanged from github.com/grpc/grpc-proto, which Debian 13 lacks.
zermelo_generate(grpc/health/v1/health)
zermelo_generate(grpc/reflection/v1alpha/reflection)

add_library(zermelo_proto STATIC ${sources})
target_include_directories(zermelo_proto SYSTEM PUBLIC ${generated})
target_link_libraries(zermelo_proto PUBLIC gRPC::grpc++ protobuf::libprotobuf PRIVATE fmt::fmt)
# The generated files reuse the names of their statics, so they cannot be compiled as one.
zermelo_compile_quickly(zermelo_proto)

# What both ends must agree on beyond the messages.
zermelo_library(zermelo_wire wire zermelo_proto fmt::fmt)
