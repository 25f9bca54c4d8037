#pragma once

#include <memory>
#include <string_view>

#include "core/game/game.h"

namespace zermelo {

// If `name` is one of the catalogue's games of heaps, adds its HeapRules to `rules`, which is bound
// from its rules file. Otherwise it gives that back.
std::unique_ptr<const Game> WithHeapRules(std::string_view name, std::unique_ptr<const Game> rules);

}  // namespace zermelo
