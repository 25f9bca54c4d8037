#pragma once

#include <google/protobuf/descriptor.h>

#include <vector>

namespace zermelo::server {

// Every service that a listening server offers.
std::vector<const google::protobuf::ServiceDescriptor*> AllServices();

}  // namespace zermelo::server
