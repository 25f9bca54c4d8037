#include "core/game/sum.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "core/base/array.h"
#include "core/base/error.h"
#include "core/base/word_index.h"

namespace zermelo {
namespace {

// Knows which parts still have a move.
class PartFilter {
 public:
  PartFilter(const Game& part_game, Budget& budget)
      : referee_(part_game.NewReferee(budget)),
        turn_matters_(part_game.traits().turn_matters),
        asked_(part_game.traits().position_words, budget),
        has_move_(budget) {}

  void AppendLiveParts(PositionView from, Position& sum) {
    ForEachPart(from, [&](PositionView part) {
      if (HasMove(part)) AppendPart(part, sum);
    });
  }

 private:
  bool HasMove(PositionView part) {
    if (const auto id = asked_.Find(part)) return has_move_[*id];
    bool has_move = true;
    try {
      has_move = IsLivePart(*referee_, part, turn_matters_);
    } catch (const Error& error) {
      // A part in which the rules fail is kept, so that they fail again where it can be shown.
      if (error.ran_out()) throw;
    }
    has_move_.MakeRoom(1);
    asked_.Add(part);
    has_move_.push_back(has_move);
    return has_move;
  }

  std::unique_ptr<Referee> referee_;
  bool turn_matters_;
  WordIndex asked_;
  Array<bool> has_move_;
};

class SumReferee final : public Referee {
 public:
  SumReferee(const Game& part_game, Budget& budget)
      : parts_(part_game.NewReferee(budget)),
        traits_(part_game.traits()),
        filter_(part_game, budget) {}

  void Moves(PositionView sum, MoveVisitor visit) override { MovesFrom(sum, 0, visit); }

  void MovesFrom(PositionView sum, size_t first, MoveVisitor visit) override {
    size_t index = 0;
    size_t number = 0;
    bool wanted = true;
    ForEachPart(sum, [&](PositionView part) {
      if (!wanted) return;
      ++number;
      const Position movers = WithTurn(part, sum);
      const size_t count = first > index ? parts_->CountMoves(movers).value_or(0) : 0;
      const size_t skipped = std::min(count, first - index);
      index += skipped;
      parts_->MovesFrom(movers, skipped, [&](const MoveView& move) {
        if (index++ < first) return true;
        target_.assign(sum.data(), part.data() - 1);
        target_[0] ^= 1;
        filter_.AppendLiveParts(move.target, target_);
        target_.insert(target_.end(), part.data() + part.size(), sum.data() + sum.size());
        const auto label = [&] { return LabelInSum(sum, number, move.label()); };
        return wanted = visit({target_, move.points, label});
      });
    });
  }

  Integer Stuck(PositionView /*sum*/) override { return traits_.last_move_loses ? kWin : kLoss; }

  // The order of the parts makes no difference.
  void Canonicalize(Position& sum) override {
    CanonicalizeSum(traits_.has_symmetry ? parts_.get() : nullptr, sum, sorted_);
  }

  std::string Show(PositionView sum) override {
    std::vector<std::string> shown;
    bool spans_lines = false;
    ForEachPart(sum, [&](PositionView part) {
      shown.push_back(parts_->Show(WithTurn(part, sum)));
      spans_lines |= shown.back().find('\n') != std::string::npos;
    });
    return shown.empty() ? "nothing left" : absl::StrJoin(shown, spans_lines ? "\n+\n" : " + ");
  }

 private:
  Position WithTurn(PositionView part, PositionView sum) const {
    Position movers = CopyOf(part);
    if (traits_.turn_matters) movers[0] |= TurnOf(sum);
    return movers;
  }

  std::unique_ptr<Referee> parts_;
  Traits traits_;      // Of a part.
  PartFilter filter_;  // It has a referee of its own, since it is used during visits.
  Position target_;
  std::vector<Position> sorted_;
};

class SumGame final : public Game {
 public:
  explicit SumGame(std::unique_ptr<const Game> part_game) : part_game_(std::move(part_game)) {}

  Traits traits() const override {
    const Traits part = part_game_->traits();
    return {.turn_matters = part.turn_matters,
            .has_symmetry = true,
            .last_move_wins = !part.turn_matters && !part.last_move_loses,
            .last_move_loses = part.last_move_loses};
  }

  LeastSize LeastSizeFrom(PositionView sum) const override {
    LeastSize size;
    ForEachPart(sum,
                [&](PositionView part) { size.plies += part_game_->LeastSizeFrom(part).plies; });
    return size;
  }

  Position Start(const NamedData& fields, int turn, Budget& budget) const override {
    return LivePartsOf(part_game_->Start(fields, 0, budget), turn, budget);
  }

  Position FromFields(const NamedData& fields, int turn, Budget& budget) const override {
    return LivePartsOf(part_game_->FromFields(fields, 0, budget), turn, budget);
  }

  std::vector<Datum> Parameters() const override { return part_game_->Parameters(); }

  // Those of the first part, if there is one.
  std::vector<Datum> Fields(PositionView sum) const override {
    if (sum.size() == 1) return {};
    return part_game_->Fields(sum.subspan(2, sum[1]));
  }

  std::unique_ptr<Referee> NewReferee(Budget& budget) const override {
    return std::make_unique<SumReferee>(*part_game_, budget);
  }

  std::optional<Storage> storage() const override { return part_game_->storage(); }

  const Game* part_game() const override { return part_game_.get(); }

 private:
  Position LivePartsOf(PositionView parts, int turn, Budget& budget) const {
    Position sum = {static_cast<uint64_t>(turn)};
    PartFilter(*part_game_, budget).AppendLiveParts(parts, sum);
    return sum;
  }

  std::unique_ptr<const Game> part_game_;
};

}  // namespace

bool IsLivePart(Referee& referee, PositionView part, bool turn_matters) {
  if (referee.HasMove(part)) return true;
  Position seconds = CopyOf(part);
  seconds[0] |= 1;
  return turn_matters && referee.HasMove(seconds);
}

void CanonicalizeSum(Referee* parts, Position& sum, std::vector<Position>& sorted) {
  sorted.clear();
  ForEachPart(sum, [&](PositionView part) {
    sorted.push_back(CopyOf(part));
    if (parts != nullptr) parts->Canonicalize(sorted.back());
  });
  std::ranges::sort(sorted);
  sum.resize(1);
  for (const Position& part : sorted) AppendPart(part, sum);
}

std::unique_ptr<const Game> SumOfParts(std::unique_ptr<const Game> part_game) {
  return std::make_unique<SumGame>(std::move(part_game));
}

}  // namespace zermelo
