#pragma once

#include <memory>
#include <utility>

#include "core/game/game.h"

namespace zermelo {

// Plays as the game of a rules file does, for a subclass to change some of that.
class ForwardingGame : public Game {
 public:
  explicit ForwardingGame(std::unique_ptr<const Game> rules) : rules_(std::move(rules)) {}

  Traits traits() const override { return rules_->traits(); }
  Position Start(const NamedData& fields, int turn, Budget& budget) const override {
    return rules_->Start(fields, turn, budget);
  }
  std::vector<Datum> Parameters() const override { return rules_->Parameters(); }
  std::vector<Datum> Fields(PositionView position) const override {
    return rules_->Fields(position);
  }
  std::vector<Datum> ExactFields(PositionView position) const override {
    return rules_->ExactFields(position);
  }
  Position FromFields(const NamedData& fields, int turn, Budget& budget) const override {
    return rules_->FromFields(fields, turn, budget);
  }
  std::unique_ptr<Referee> NewReferee(Budget& budget) const override {
    return rules_->NewReferee(budget);
  }
  std::unique_ptr<FieldReader> NewFieldReader(Budget& budget) const override {
    return rules_->NewFieldReader(budget);
  }
  std::optional<Storage> storage() const override { return rules_->storage(); }
  std::unique_ptr<Coordinates> NewCoordinates(const MoveList& sample,
                                              Budget& budget) const override {
    return rules_->NewCoordinates(sample, budget);
  }

 protected:
  const Game& rules() const { return *rules_; }

 private:
  std::unique_ptr<const Game> rules_;
};

}  // namespace zermelo
