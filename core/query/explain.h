#pragma once

#include <span>
#include <string>

#include "core/base/error.h"
#include "core/query/game_instance.h"

namespace zermelo {

// "1,2,3", as --after takes them. A very long list loses its middle.
std::string JoinMoves(std::span<const std::string> labels);

// Adds to a failure of the rules the position where it happened and the moves that reach it. The
// work that failed began at `position`, which `labels` lead to. A Fault says where it went from
// there.
Error Explain(const Error& error, GameInstance& instance, PositionView position,
              std::span<const std::string> labels);

}  // namespace zermelo
