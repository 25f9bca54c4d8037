#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/game/definition.h"
#include "core/query/symmetry/check.h"

namespace zermelo {

// A game whose `canonical` is not taken on trust. Its referees report the engines' work to a
// SymmetryCheck, so any of their calls may throw Asymmetry.
class CheckedGame final : public Game {
 public:
  // For a sum, `rules` is the game of one part. `fields` and `budget` must outlive this.
  CheckedGame(std::unique_ptr<const Game> rules, std::span<const Variable> fields, Budget& budget)
      : rules_(std::move(rules)),
        check_(std::make_unique<SymmetryCheck>(*rules_, fields, budget)) {}

  // Null once `canonical` has been dropped.
  SymmetryCheck* check() const { return check_.get(); }
  // From now on it has no symmetry. REQUIRES: none of its referees is left.
  void DropCanonical() { check_.reset(); }

  Traits traits() const override;
  std::unique_ptr<Referee> NewReferee(Budget& budget) const override;

  Position Start(const NamedData& fields, int turn, Budget& budget) const override {
    return rules_->Start(fields, turn, budget);
  }
  std::vector<Datum> Parameters() const override { return rules_->Parameters(); }
  std::vector<Datum> Fields(PositionView position) const override {
    return rules_->Fields(position);
  }
  std::unique_ptr<FieldReader> NewFieldReader(Budget& budget) const override {
    return rules_->NewFieldReader(budget);
  }
  std::optional<Storage> storage() const override { return rules_->storage(); }
  std::unique_ptr<Coordinates> NewCoordinates(const MoveList& sample,
                                              Budget& budget) const override {
    return rules_->NewCoordinates(sample, budget);
  }
  void OnMerged(uint64_t count, PositionView last) const override;

 private:
  std::unique_ptr<const Game> rules_;
  std::unique_ptr<SymmetryCheck> check_;
};

}  // namespace zermelo
