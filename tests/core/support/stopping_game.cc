#include "tests/core/support/stopping_game.h"

#include <atomic>
#include <utility>

#include "core/base/error.h"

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

class StoppingGame final : public Game {
 public:
  StoppingGame(std::unique_ptr<const Game> rules, int64_t positions)
      : rules_(std::move(rules)), left_(positions) {}

  Traits traits() const override { return rules_->traits(); }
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
  std::unique_ptr<Referee> NewReferee(Budget& budget) const override {
    return std::make_unique<StoppingReferee>(rules_->NewReferee(budget), left_);
  }

 private:
  std::unique_ptr<const Game> rules_;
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
