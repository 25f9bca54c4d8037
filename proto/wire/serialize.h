#pragma once

#include <google/protobuf/message.h>

#include <string>

namespace zermelo::wire {

// With the keys of each map in order, so that equal messages give equal bytes.
std::string SerializeInOrder(const google::protobuf::Message& message);

}  // namespace zermelo::wire
