#include "tests/core/support/stopping_game.h"

#include <atomic>
#include <utility>

#include "core/base/error.h"
#include "core/game/forwarding_game.h"

namespace zermelo::testing {
namespace {

class StoppingReferee final : public Referee {
 public:
  StoppingReferee(std::unique_ptr<Referee> rules, std::atomic<int64_t>& left)
      : rules_(std::move(rules)), left_(left) {}

  std::optional<Integer> Result(PositionView position) override {
    if (--left_ < 0) throw Error(Reason::kCancelled, "cancelled");
    return rules_->Result(position);
  }
  void Moves(PositionView position, MoveVisitor visit) override { rules_->Moves(position, visit); }
  Integer Stuck(PositionView position) override { return rules_->Stuck(position); }
  std::string Show(PositionView position) override { return rules_->Show(position); }

 private:
  std::unique_ptr<Referee> rules_;
  std::atomic<int64_t>& left_;
};

class StoppingGame final : public ForwardingGame {
 public:
  StoppingGame(std::unique_ptr<const Game> file, int64_t positions)
      : ForwardingGame(std::move(file)), left_(positions) {}

  std::unique_ptr<Coordinates> NewCoordinates(const MoveList& /*sample*/,
                                              Budget& /*budget*/) const override {
    return nullptr;
  }
  std::unique_ptr<Referee> NewReferee(Budget& budget) const override {
    return std::make_unique<StoppingReferee>(rules().NewReferee(budget), left_);
  }

 private:
  mutable std::atomic<int64_t> left_;
};

class StoppingDefinition final : public Definition {
 public:
  StoppingDefinition(std::shared_ptr<const Definition> rules, int64_t positions)
      : rules_(std::move(rules)), positions_(positions) {}

  const Outline& outline() const override { return rules_->outline(); }
  std::string Digest() const override { return rules_->Digest(); }
  std::unique_ptr<const Game> Bind(const NamedData& parameters, Budget& budget) const override {
    return std::make_unique<StoppingGame>(rules_->Bind(parameters, budget), positions_);
  }

 private:
  std::shared_ptr<const Definition> rules_;
  int64_t positions_;
};

}  // namespace

std::shared_ptr<const Definition> StopAfter(std::shared_ptr<const Definition> definition,
                                            int64_t positions) {
  return std::make_shared<StoppingDefinition>(std::move(definition), positions);
}

}  // namespace zermelo::testing
