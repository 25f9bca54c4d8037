#pragma once

#include <string_view>

namespace zermelo {

// How the message of Reason::kOutOfMemory begins if the question was within its own budget, so that
// it may well be answered later.
inline constexpr std::string_view kOthersHoldMemory =
    "other questions hold the rest of the server's memory";

}  // namespace zermelo
