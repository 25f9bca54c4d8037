#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/game/referee.h"
#include "core/rules/native/hot/context.h"

namespace zermelo::rules {

// Runs the function with this index, given its arguments or the items of its coroutine.
using DispatchFunction = Word (*)(HotContext*, size_t function, Word* data);
inline constexpr const char* kDispatchName = "call_back";

// All that native code works with. Each thread has its own.
// NOLINTNEXTLINE(misc-multiple-inheritance): the second is an interface.
struct NativeContext final : HotContext, Executor {
  NativeContext(const Program& running, const Layout& packing, const Word* top_level,
                Budget& meter);

  // Gives back the memory of the labels.
  void ResetLabels();

  Word Call(const Function& function) override;
  Word Resume(Word coroutine) override;

  DispatchFunction dispatch = nullptr;  // Of the code that is running.
  int callbacks = 0;                    // That are under way.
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

using KernelFunction = void (*)(HotContext*, void* job);
inline constexpr const char* kKernelName = "run_kernel";
// The names of the functions that a kernel calls start with this.
inline constexpr std::string_view kForKernels = "rules_";

}  // namespace zermelo::rules
