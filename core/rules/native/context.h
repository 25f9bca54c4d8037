#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/game/referee.h"
#include "core/rules/native/hot/context.h"

namespace zermelo::rules {

// All that native code works with. Each thread has its own.
struct NativeContext : HotContext {
  NativeContext(const Program& running, const Layout& packing, Budget& meter);

  // Gives back the memory of the labels.
  void ResetLabels();

  Array<uint64_t> target_words;
  Array<LabelSlot> labels;

  // While moves are visited.
  const MoveVisitor* visit = nullptr;
  size_t moves_done = 0;  // Skipped or visited.
  bool is_visiting = false;
};

// The functions of the rules that can be compiled. Each gives a Word: `moves` gives 0, and
// `canonical` the size of the position that it has left in HotContext::target.
enum class Entry { kMoves, kResult, kCanonical, kStuck };
inline constexpr auto kEntryNames =
    std::to_array<const char*>({"moves", "result", "canonical", "stuck"});
using EntryFunction = Word (*)(HotContext*, const uint64_t* position, size_t first_move);

}  // namespace zermelo::rules
