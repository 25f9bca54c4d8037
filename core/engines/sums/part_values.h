#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "core/base/error.h"
#include "core/base/work_limit.h"
#include "core/game/game.h"

namespace zermelo {

// What a part is worth, as a number that some theory of sums has given out.
using PartValue = uint32_t;
// Those of the parts of a sum.
using Summands = absl::InlinedVector<PartValue, 8>;
// For each turn, what each of its moves leaves.
using PartOptions = std::array<std::vector<Summands>, 2>;

// Why a part has no value, and which part that is, with the turn that it was asked about for.
struct PartHasNoValue : Error {
  PartHasNoValue(const Error& error, PositionView at) : Error(error), part(CopyOf(at)) {}

  Position part;
};

// Splits positions into parts, and values each part once, from the moves of both players. It knows
// nothing of what the values mean. If a call throws, what was kept is still true. Not thread-safe.
class PartValues {
 public:
  using Evaluate = std::function<PartValue(const PartOptions&)>;

  // A game that is no sum has one part. `game` and `work` must outlive it.
  PartValues(const Game& game, Evaluate evaluate, WorkLimit& work);

  // Throws PartHasNoValue if the rules fail or a part can repeat. In a game that is no sum, it also
  // does so unless the turn passes with each move and a player with no move loses.
  Summands Of(PositionView position);

 private:
  using Id = WordIndex::Id;
  static constexpr PartValue kUnvalued = UINT32_MAX;
  static constexpr PartValue kWaiting = kUnvalued - 1;
  // In listed_.
  static constexpr Id kEndOfMove = UINT32_MAX;
  static constexpr Id kEndOfTurn = kEndOfMove - 1;

  struct Part {
    Id representative;
    PartValue value = kUnvalued;
  };
  // A part that waits for those that its moves leave, which are listed_[first..].
  struct Frame {
    Id id;
    size_t first;
    size_t next;
  };

  Id IdOf(PositionView part);
  Id Add(PositionView part);
  PartValue ValueOf(Id root);
  void Push(Id id);
  void ListMoves(PositionView part);
  void Finish(const Frame& frame);

  WorkLimit& work_;
  Traits traits_;  // Of one part.
  bool uses_symmetry_;
  std::unique_ptr<Referee> referee_;
  Evaluate evaluate_;
  WordIndex index_;
  Array<Part> parts_;
  Array<Frame> frames_;
  Array<Id> listed_;
  MoveList moves_;
  PartOptions options_;
};

}  // namespace zermelo
