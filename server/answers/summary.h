#pragma once

#include <string>

#include "zermelo/v1/query.pb.h"

namespace zermelo::server {

// "sweep kayles n=0..300", cut short if it is long.
std::string Summarize(const v1::Query& query);

}  // namespace zermelo::server
