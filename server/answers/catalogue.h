#pragma once

#include "core/base/budget.h"
#include "zermelo/v1/solver.pb.h"

namespace zermelo::server {

v1::ListGamesResponse ListCatalogue();

// Throws Error for a bad game or setting.
v1::DescribeGameResponse DescribeOneGame(const v1::DescribeGameRequest& request, Budget& budget);

}  // namespace zermelo::server
