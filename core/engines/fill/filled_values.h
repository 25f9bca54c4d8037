#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "core/engines/fill/filler.h"
#include "core/engines/fill/page_toucher.h"
#include "core/engines/fill/row_reader.h"
#include "core/engines/fill/sieve.h"
#include "core/game/fault.h"
#include "core/game/game.h"
#include "core/game/solver.h"

namespace zermelo {

// One Measure of a game's positions, in an array that is filled as far as it is asked about. For a
// sum, they are those of its parts. Not thread-safe.
class FilledValues {
 public:
  // Starts to compile, and gives null if it cannot. `rules` and `budget` must outlive it.
  static std::unique_ptr<FilledValues> Compile(const Game& rules, Measure measure,
                                               std::unique_ptr<Coordinates> coordinates,
                                               const ArrayForm& form, const CodeOptions& options,
                                               Budget& budget);

  bool is_compiling() const { return code_->is_compiling(); }
  // Waits for the code and makes the array. Returns false if it cannot. All the rest need this
  // first.
  // If it `fills_ahead`, it fills more than is asked for, so that a sweep seldom starts the
  // threads.
  bool Start(PositionView root, bool fills_ahead);

  // A Grundy value is given as a score.
  std::optional<Value> Find(PositionView position);
  // For Measure::kWinner, a move as Solver::BestMove gives it. REQUIRES: Find has given a value.
  std::optional<size_t> BestMove(PositionView position);

  // Why a position in the array has no value.
  struct Cause {
    // One that play reaches from it, whose moves or canonical form do not suit the array.
    std::optional<Position> counterexample;
    std::optional<Fault> fault;  // Of the rules. With neither, it is the compiled code that failed.
  };
  Cause FindCause(PositionView position);
  // Whether Find got as far as the position's code.
  bool Covers(PositionView position) { return IndexOf(position) < filler_->done(); }
  bool has_given_up() const { return filler_->has_given_up(); }
  bool has_overflowed() const { return filler_->has_overflowed(); }

  // A row is the points from `first` on, as one coordinate rises. See RowReader.
  void PrepareRow(Point first, size_t axis, size_t count);
  void ReadRow(Point first, size_t axis, std::span<int64_t> values) const;

  const ArrayForm& form() const { return form_; }
  Coordinates& coordinates() const { return *coordinates_; }

 private:
  FilledValues(const Game& rules, Measure measure, const ArrayForm& form, Budget& budget);

  std::optional<Value> EndingOutside(PositionView position);
  Referee& referee();
  uint64_t IndexOf(PositionView position);
  uint64_t RankOf(PositionView position);

  void FillThrough(uint64_t index);
  std::optional<Value> ValueAt(uint64_t index) const;

  const Game& rules_;
  Measure measure_;
  ArrayForm form_;
  Budget& budget_;
  std::unique_ptr<Coordinates> coordinates_;
  std::unique_ptr<ArrayCode> code_;
  std::unique_ptr<Referee> referee_;
  Position start_;  // One that play reaches.
  std::optional<Slots> slots_;
  Array<uint8_t> bytes_;
  PageToucher pages_;
  bool fills_ahead_ = false;
  CodeArray codes_;
  std::optional<Filler> filler_;
  std::optional<Sieve> sieve_;
  bool has_sieved_ = false;
};

}  // namespace zermelo
