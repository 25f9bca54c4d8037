// Tables of solved games, as text for a person.

#pragma once

#include <string>

#include "zermelo/v1/solver.pb.h"

namespace zermelo::client {

std::string BuiltTableText(const v1::BuildTableResult& result);
std::string TablesText(const v1::ListTablesResponse& list);

}  // namespace zermelo::client
