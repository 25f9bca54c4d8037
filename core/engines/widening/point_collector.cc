// Getting the points is a win/loss game of its own, the chase, which is solved for its fastest win.
// The collector wins it by a move that keeps the gain and has points, or by the end of the game.
// The only other moves in it are those that leave the gain just as it is: by any other, the
// collector would give something up, and the opponent would give something away.

#include "core/engines/widening/point_collector.h"

#include <utility>
#include <vector>

#include "core/engines/widening/widening_search.h"

namespace zermelo {
namespace {

class ChaseReferee final : public Referee {
 public:
  // The moves of one position, by their indexes in the real game.
  struct Choices {
    std::optional<size_t> collecting;
    std::vector<size_t> waiting;
  };

  ChaseReferee(const Game& game, const PointCollector::SureGain& sure_gain, int collector,
               Budget& budget)
      : rules_(game.NewReferee(budget)),
        sure_gain_(sure_gain),
        collector_(collector),
        moves_(budget) {}

  std::optional<Integer> Result(PositionView position) override {
    const bool is_own = TurnOf(position) == collector_;
    if (rules_->Ending(position)) return is_own ? kWin : kLoss;
    return is_own && ChoicesAt(position).collecting ? std::optional<Integer>(kWin) : std::nullopt;
  }

  void Moves(PositionView position, MoveVisitor visit) override {
    const Integer no_points;
    for (const size_t i : ChoicesAt(position).waiting) {
      if (!visit({moves_.target(i), no_points, [] { return std::string(); }})) return;
    }
  }

  Integer Stuck(PositionView /*position*/) override { return kLoss; }
  void Canonicalize(Position& position) override { rules_->Canonicalize(position); }
  std::string Show(PositionView position) override { return rules_->Show(position); }

  const Choices& ChoicesAt(PositionView position) {
    if (SameWords(position, listed_)) return choices_;
    listed_.clear();
    choices_ = {};
    moves_.Truncate(0);
    rules_->ListMoves(position, 0, /*keeps_turn=*/true, moves_);
    const std::optional<Integer> need = sure_gain_(position, collector_);
    for (size_t i = 0; i < moves_.size() && need; ++i) {
      const std::optional<Integer> after = sure_gain_(moves_.target(i), collector_);
      if (!after) continue;
      const Integer points = moves_.points(i);
      const Integer gain = TurnOf(position) == collector_ ? *after + points : *after - points;
      if (gain == *need && points == 0) {
        choices_.waiting.push_back(i);
      } else if (gain >= *need && !choices_.collecting) {
        choices_.collecting = i;
      }
    }
    listed_ = CopyOf(position);
    return choices_;
  }

 private:
  std::unique_ptr<Referee> rules_;
  const PointCollector::SureGain& sure_gain_;
  int collector_;
  Position listed_;
  MoveList moves_;
  Choices choices_;
};

}  // namespace

class PointCollector::Chase {
 public:
  Chase(std::unique_ptr<ChaseReferee> referee, Traits traits, Budget& budget)
      : referee_(*referee),
        search_(
            std::make_unique<Expander>(std::move(referee), traits, Expander::Turn::kKeep, budget),
            Goal::kFastest) {}

  size_t BestMove(PositionView position) {
    if (const std::optional<size_t> now = referee_.ChoicesAt(position).collecting) return *now;
    const size_t chosen = search_.BestMove(position);
    return referee_.ChoicesAt(position).waiting.at(chosen);
  }

  bool CanMove(PositionView position) {
    const ChaseReferee::Choices& choices = referee_.ChoicesAt(position);
    return choices.collecting || !choices.waiting.empty();
  }

 private:
  ChaseReferee& referee_;
  WideningSearch search_;
};

PointCollector::PointCollector(const Game& game, SureGain sure_gain, Budget& budget)
    : game_(game), sure_gain_(std::move(sure_gain)), budget_(budget) {}

PointCollector::~PointCollector() = default;

std::optional<size_t> PointCollector::BestMove(PositionView position) {
  const int turn = TurnOf(position);
  if (sure_gain_(position, turn).value_or(0) <= 0) return std::nullopt;
  std::unique_ptr<Chase>& chase = chases_.at(turn);
  if (chase == nullptr) {
    const Traits traits = game_.traits();
    chase = std::make_unique<Chase>(
        std::make_unique<ChaseReferee>(game_, sure_gain_, turn, budget_),
        Traits{.position_words = traits.position_words, .has_symmetry = traits.has_symmetry},
        budget_);
  }
  if (!chase->CanMove(position)) return std::nullopt;
  const char* engine = budget_.progress().engine();
  const size_t move = chase->BestMove(position);
  budget_.progress().NoteEngine(engine);
  return move;
}

}  // namespace zermelo
