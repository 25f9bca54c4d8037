// What native code sees of the rest of the program.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <vector>

#include "core/game/referee.h"
#include "core/rules/native/label_table.h"
#include "core/rules/native/widths.h"
#include "core/rules/runtime/runtime.h"

namespace zermelo::rules {

// Thrown through native code, which has nothing to clean up.
struct Bailed : std::exception {
  explicit Bailed(Bail reason) : why(reason) {}

  Bail why;
};

// One for each thread.
struct Context {
  explicit Context(Runtime& shared);

  // Gives back the memory of the labels.
  void ResetLabels();

  // %Context in library/base.ll.
  Heap::Room* room;
  uint64_t* target = nullptr;
  size_t target_capacity = 0;
  LabelSlot* label_slots = nullptr;
  size_t label_mask = 0;
  uint64_t generation = 0;
  // A move that fits here is put here, its first word masked, instead of being visited.
  MoveList::Tail tail;
  uint64_t turn_mask = 0;
  // If this has marks, moves are ranked instead.
  MoveRanking ranking;
  uint64_t best_rank = 0;

  Runtime* runtime;
  Array<uint64_t> target_words;
  Array<uint64_t> packed;
  Array<LabelSlot> labels;

  // While moves are visited.
  const MoveVisitor* visit = nullptr;
  size_t moves_done = 0;  // Skipped or visited.
  bool is_visiting = false;
};

// The functions of the rules that can be compiled. Each gives a Word: `moves` gives 0, and
// `canonical` the size of the position that it has left in Context::target.
enum class Entry { kMoves, kResult, kCanonical, kStuck };
inline constexpr auto kEntryNames =
    std::to_array<const char*>({"moves", "result", "canonical", "stuck"});
using EntryFunction = Word (*)(Context*, const uint64_t* position, size_t size, size_t first_move);

// A function that the library declares.
struct Helper {
  const char* name;
  uintptr_t address;
};
std::vector<Helper> Helpers();

}  // namespace zermelo::rules
