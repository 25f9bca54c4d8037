#include "core/query/players.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/game/choice.h"

namespace zermelo {
namespace {

class RandomPlayer final : public Player {
 public:
  explicit RandomPlayer(Referee& referee) : referee_(referee) {}

  size_t Choose(PositionView position, std::span<const std::string> /*played*/,
                Random& random) override {
    size_t count = 0;
    referee_.Moves(position, [&](const MoveView& /*move*/) { return ++count > 0; });
    return random.Below(count);
  }

 private:
  Referee& referee_;
};

// Its choice must depend on the position and the goal alone, never on what a solver happens to have
// proved, so it takes the first move that will do. But in a game with no end, there may be no
// telling whether an earlier one would.
class PerfectPlayer final : public Player {
 public:
  PerfectPlayer(GameInstance& instance, const Goal& goal) : instance_(instance), goal_(goal) {}

  size_t Choose(PositionView position, std::span<const std::string> /*played*/,
                Random& /*random*/) override {
    Solver& solver = instance_.solver(goal_);
    const Value value = solver.Solve(position);
    if (instance_.traits().scored || goal_ == Goal::kFastest) return solver.BestMove(position);
    if (value.score == kLoss) return 0;
    if (instance_.plan().widening(goal_).has_been_needed()) return solver.BestMove(position);
    if (const auto win = FindImmediateWin(instance_.referee(), position, instance_.budget()))
      return *win;
    return FirstMoveKeepingValue(solver, instance_.referee(), position, instance_.budget());
  }

 private:
  GameInstance& instance_;
  const Goal& goal_;
};

}  // namespace

std::vector<std::string> PlayerNames(const Game& game) {
  std::vector<std::string> names = game.PlayerNames();
  names.insert(names.begin(), {"perfect", "random"});
  return names;
}

std::unique_ptr<Player> NewPlayer(const std::string& name, GameInstance& instance,
                                  const Goal& goal) {
  if (name == "perfect") return std::make_unique<PerfectPlayer>(instance, goal);
  if (name == "random") return std::make_unique<RandomPlayer>(instance.referee());
  if (std::unique_ptr<Player> player = instance.game().NewPlayer(name)) return player;
  const std::vector<std::string> names = PlayerNames(instance.game());
  std::string help = DidYouMean(name, names);
  if (help.empty()) help = "; its players are " + JoinWords(names);
  throw Error(Reason::kBadRequest,
              fmt::format("{} has no player {}{}", instance.outline().name, Quote(name), help));
}

}  // namespace zermelo
