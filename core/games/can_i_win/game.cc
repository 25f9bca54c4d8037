#include <fmt/format.h>

#include <string>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/games/builtin.h"
#include "core/games/can_i_win/heuristic_player.h"
#include "core/games/can_i_win/rules.h"
#include "core/games/can_i_win/solver.h"

namespace zermelo {
namespace {

using can_i_win::Rules;

Datum LeftIn(PositionView position) {
  std::vector<Datum> items;
  for (const int number : Rules::FreeNumbers(position)) items.push_back(Datum::Int(number));
  return Datum::Collection(Datum::Kind::kSet, std::move(items));
}

class CanIWinReferee final : public Referee {
 public:
  explicit CanIWinReferee(const Rules& rules) : rules_(rules) {}

  std::optional<Integer> Result(PositionView position) override {
    return rules_.Needed(position) <= 0 ? std::optional<Integer>(kLoss) : std::nullopt;
  }

  void Moves(PositionView position, MoveVisitor visit) override {
    target_.assign(position.begin(), position.end());
    for (int number = 1; number <= rules_.pool(); ++number) {
      if (!Rules::IsFree(position, number)) continue;
      Rules::Toggle(target_, number);
      if (!visit({target_, kNoPoints, [&] { return std::to_string(number); }})) return;
      Rules::Toggle(target_, number);
    }
  }

  Integer Stuck(PositionView /*position*/) override { return kDraw; }

  std::string Show(PositionView position) override {
    const std::vector<int> left = Rules::FreeNumbers(position);
    return left.empty() ? "left=set()" : fmt::format("left={{{}}}", fmt::join(left, ", "));
  }

 private:
  const Rules& rules_;
  Position target_;
};

class CanIWinGame final : public Game {
 public:
  explicit CanIWinGame(const NamedData& parameters)
      : target_(IntegerOr(parameters, "target", 100)),
        rules_(static_cast<int>(BoundedOr(parameters, "pool", 15, 1, kLargestPool)), target_) {}

  Traits traits() const override { return rules_.traits(); }

  Position Start(const NamedData& fields, int turn, Budget& /*budget*/) const override {
    Position start = rules_.all_free();
    if (const auto left = fields.find("left"); left != fields.end()) {
      std::ranges::fill(start, 0);
      for (const Datum& item : left->second.items) {
        if (item.number < 1 || item.number > rules_.pool()) {
          throw Error(Reason::kBadSetting, fmt::format("left cannot hold {}: the pool is 1..{}",
                                                       Quote(item.ToString()), rules_.pool()));
        }
        Rules::Toggle(start, static_cast<int>(item.number.small()));
      }
    }
    start[0] = (start[0] & ~uint64_t{1}) | turn;
    return start;
  }

  std::vector<Datum> Parameters() const override {
    return {Datum::Int(rules_.pool()), Datum::Int(target_)};
  }

  std::vector<Datum> Fields(PositionView position) const override { return {LeftIn(position)}; }

  std::unique_ptr<Referee> NewReferee(Budget& /*budget*/) const override {
    return std::make_unique<CanIWinReferee>(rules_);
  }

  std::unique_ptr<Solver> NewSolver(Goal goal, Budget& budget) const override {
    if (goal == Goal::kFastest && rules_.can_be_reached()) return nullptr;
    return can_i_win::NewSolver(rules_, budget);
  }

  LeastSize LeastSizeFrom(PositionView position) const override {
    return {.positions = can_i_win::CountSubsetsBelow(Rules::FreeNumbers(position),
                                                      rules_.Needed(position))};
  }

  std::vector<std::string> PlayerNames() const override { return {"heuristic"}; }

  std::unique_ptr<Player> NewPlayer(std::string_view name) const override {
    return name == "heuristic" ? can_i_win::NewHeuristicPlayer(rules_) : nullptr;
  }

  std::vector<std::string> Notes(PositionView /*position*/) const override {
    if (rules_.can_be_reached()) return {};
    return {fmt::format("The numbers 1..{} add up to only {}, so nobody can reach {}.",
                        rules_.pool(), rules_.pool_sum(), target_.ToString())};
  }

 private:
  Integer target_;
  Rules rules_;
};

}  // namespace

std::shared_ptr<const Definition> DefineCanIWin() {
  return DefineGame(
      {.name = "can-i-win",
       .title = "Can I win?",
       .description =
           "The 100 game without reuse: players take turns adding an unused number from 1..pool to "
           "a\nshared total. Whoever brings it to the target or beyond wins.",
       .parameters = {{.name = "pool", .help = "largest number in the pool"},
                      {.name = "target", .help = "total to reach"}},
       .fields = {{.name = "left", .type = DatumType::SetOf({}), .help = "the unused numbers"}},
       .int_labels = true},
      [](const NamedData& parameters) { return std::make_unique<CanIWinGame>(parameters); });
}

}  // namespace zermelo
