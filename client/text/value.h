#pragma once

#include <string>

#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

std::string ValueText(const v1::ValueResult& result);

}  // namespace zermelo::client
