#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/budget.h"
#include "core/game/coordinates.h"
#include "core/game/datum.h"
#include "core/game/field_reader.h"
#include "core/game/heap_rules.h"
#include "core/game/player.h"
#include "core/game/position.h"
#include "core/game/referee.h"
#include "core/game/solver.h"

namespace zermelo {

// What the engines may assume. The defaults are always safe, `scored` apart.
struct Traits {
  bool scored = false;
  size_t position_words = 0;  // The size of every position, or 0 if it varies.
  bool turn_matters = true;   // False if swapping the turn changes nothing for the player to move.
  bool has_symmetry = false;  // Whether Referee::Canonicalize does anything.
  bool always_ends = false;   // Known never to repeat a position. Otherwise the engines find out.
  bool last_move_wins = false;   // Impartial, in strict turns, and stuck loses: has Grundy values.
  bool splits = false;           // Its moves leave parts: see sum.h.
  bool last_move_loses = false;  // In a sum, or a game that splits.
};

// Lower bounds, by which a question that cannot fit in memory is refused before it is tried.
struct LeastSize {
  double positions = 0;  // That can be reached.
  double plies = 0;      // In a line of best play.
};

// How a position is packed, or in a sum, one part.
struct Storage {
  struct Field {
    std::string name;
    std::optional<size_t> bits;  // Absent if the size varies, which rules out the fastest tables.
    std::string advice;          // Then: why it varies, and how to bound it.
    // If its bits are a plain number, and each one below this is a value.
    std::optional<uint64_t> values;
  };

  std::vector<Field> fields;
  size_t fixed_bits = 0;  // Of the turn and of every field that has `bits`.
};

// A game with its parameters bound. Immutable, so threads may share it. Whatever it makes must not
// outlive it or the Budget given.
class Game {
 public:
  virtual ~Game() = default;

  virtual Traits traits() const = 0;

  // The start position, with the given fields changed. They are fields of this game, each of its
  // declared kind; Error is thrown for one that is out of bounds.
  virtual Position Start(const NamedData& fields, int turn, Budget& budget) const = 0;

  // The parameters as bound, and the fields of a position, each in the order of declaration.
  virtual std::vector<Datum> Parameters() const = 0;
  virtual std::vector<Datum> Fields(PositionView position) const = 0;

  virtual std::unique_ptr<Referee> NewReferee(Budget& budget) const = 0;

  // The rest is optional.

  // As Fields, but FromFields makes the very same position of them, or for a part, a sum of that
  // alone. Throws Error for a value that no Datum can stand for.
  virtual std::vector<Datum> ExactFields(PositionView position) const { return Fields(position); }
  // As Start, but every field is given, and a general one is taken as it stands.
  virtual Position FromFields(const NamedData& fields, int turn, Budget& budget) const {
    return Start(fields, turn, budget);
  }

  // A quicker way to the fields of many positions.
  virtual std::unique_ptr<FieldReader> NewFieldReader(Budget& budget) const;

  // A solver that beats the general engines at this game, or null.
  virtual std::unique_ptr<Solver> NewSolver(Goal /*goal*/, Budget& /*budget*/) const {
    return nullptr;
  }

  virtual LeastSize LeastSizeFrom(PositionView /*position*/) const { return {}; }

  // Players beyond "perfect" and "random", which every game has.
  virtual std::vector<std::string> PlayerNames() const { return {}; }
  virtual std::unique_ptr<Player> NewPlayer(std::string_view /*name*/) const { return nullptr; }

  // Sentences that help to make sense of an answer about `position`.
  virtual std::vector<std::string> Notes(PositionView /*position*/) const { return {}; }

  virtual std::optional<Storage> storage() const { return std::nullopt; }

  // Coordinates that describe all the targets in `sample`, or null.
  virtual std::unique_ptr<Coordinates> NewCoordinates(const MoveList& /*sample*/,
                                                      Budget& /*budget*/) const {
    return nullptr;
  }
  // An engine has merged about this many positions by symmetry without a referee, `last` among
  // them.
  virtual void OnMerged(uint64_t /*count*/, PositionView /*last*/) const {}

  // If it is a game of heaps that is known to be one. For a sum, ask the game of one part.
  virtual const HeapRules* heap_rules() const { return nullptr; }

  // If positions are sums of independent parts, the game of one part: see sum.h.
  virtual const Game* part_game() const { return nullptr; }
};

}  // namespace zermelo
