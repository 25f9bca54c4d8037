// The 100 game. Players take turns adding any number from 1..pool to a shared total, and whoever
// brings it to the target or beyond wins.

#include <algorithm>
#include <string>

#include "core/base/error.h"
#include "core/games/builtin.h"

namespace zermelo {
namespace {

struct Rules {
  int64_t pool;
  Integer target;

  // Somebody has to move, even to reach a target of 0.
  Integer Needed(PositionView position) const {
    return std::max(target, Integer(1)) - UnpackInteger(position);
  }
};

class HundredReferee final : public Referee {
 public:
  explicit HundredReferee(const Rules& rules) : rules_(rules) {}

  std::optional<Integer> Result(PositionView position) override {
    return rules_.Needed(position) <= 0 ? std::optional<Integer>(kLoss) : std::nullopt;
  }

  void Moves(PositionView position, MoveVisitor visit) override { MovesFrom(position, 0, visit); }

  void MovesFrom(PositionView position, size_t first, MoveVisitor visit) override {
    const Integer total = UnpackInteger(position);
    for (auto added = static_cast<int64_t>(first) + 1; added <= rules_.pool; ++added) {
      const Position target = PackInteger(1 - TurnOf(position), total + added);
      if (!visit({target, kNoPoints, [&] { return std::to_string(added); }})) return;
    }
  }

  Integer Stuck(PositionView /*position*/) override { return kLoss; }

  std::string Show(PositionView position) override {
    return "total=" + UnpackInteger(position).ToString();
  }

 private:
  const Rules& rules_;
};

// Any move can be made up to pool + 1 by the reply, and no move alone adds that much. So the player
// to move loses exactly when a multiple of pool + 1 is needed, and the winner never has a choice.
class HundredSolver final : public Solver {
 public:
  HundredSolver(const Rules& rules, Goal goal, Budget& budget)
      : rules_(rules), goal_(goal), budget_(budget) {}

  Value Solve(PositionView position) override {
    budget_.progress().NoteEngine(kEngine);
    const mpz_class needed = std::max(rules_.Needed(position), Integer(0)).ToMpz();
    const bool wins = needed % (rules_.pool + 1) != 0;
    Value value = {.score = wins ? kWin : kLoss};
    if (goal_ == Goal::kValue) return value;
    const mpz_class plies = needed / (rules_.pool + 1) * 2 + (wins ? 1 : 0);
    if (!plies.fits_sint_p()) {
      throw Error(Reason::kLimitPassed, "a distance may be at most 2 billion plies");
    }
    value.distance = plies.get_si();
    return value;
  }

  size_t BestMove(PositionView position) override {
    budget_.progress().NoteEngine(kEngine);
    const size_t odd = mpz_fdiv_ui(rules_.Needed(position).ToMpz().get_mpz_t(), rules_.pool + 1);
    return odd == 0 ? 0 : odd - 1;
  }

 private:
  static constexpr const char* kEngine = "formula";

  const Rules& rules_;
  Goal goal_;
  Budget& budget_;
};

class Hundred final : public Game {
 public:
  explicit Hundred(const NamedData& parameters)
      : rules_{BoundedOr(parameters, "pool", 10, 1, kLargestPool),
               IntegerOr(parameters, "target", 100)} {}

  Traits traits() const override { return {.turn_matters = false, .always_ends = true}; }

  Position Start(const NamedData& fields, int turn, Budget& /*budget*/) const override {
    return PackInteger(turn, IntegerOr(fields, "total", 0));
  }

  std::vector<Datum> Parameters() const override {
    return {Datum::Int(rules_.pool), Datum::Int(rules_.target)};
  }

  std::vector<Datum> Fields(PositionView position) const override {
    return {Datum::Int(UnpackInteger(position))};
  }

  std::unique_ptr<Referee> NewReferee(Budget& /*budget*/) const override {
    return std::make_unique<HundredReferee>(rules_);
  }

  std::unique_ptr<Solver> NewSolver(Goal goal, Budget& budget) const override {
    return std::make_unique<HundredSolver>(rules_, goal, budget);
  }

  LeastSize LeastSizeFrom(PositionView position) const override {
    const Integer needed = std::clamp(rules_.Needed(position), Integer(0), Integer(INT64_MAX));
    const auto totals = static_cast<double>(needed.small());
    return {.positions = totals, .plies = 2 * totals / static_cast<double>(rules_.pool + 1) - 1};
  }

 private:
  Rules rules_;
};

}  // namespace

std::shared_ptr<const Definition> DefineHundred() {
  return DefineGame(
      {.name = "hundred",
       .title = "The 100 game",
       .description = "Players take turns adding any number from 1..pool to a shared total.\n"
                      "Whoever brings it to the target or beyond wins.",
       .parameters = {{.name = "pool", .help = "largest number that may be added"},
                      {.name = "target", .help = "total to reach"}},
       .fields = {{.name = "total", .help = "the shared total"}},
       .int_labels = true},
      [](const NamedData& parameters) { return std::make_unique<Hundred>(parameters); });
}

}  // namespace zermelo
