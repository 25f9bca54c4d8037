// A heap may have a billion moves, so those of a sum are made here, where any of them is reached at
// once. The tests check them against the rules files.

#include "core/games/heap_games.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/engines/heaps/sparse_space.h"
#include "core/game/forwarding_game.h"
#include "core/game/sum.h"
#include "core/games/builtin.h"

namespace zermelo {
namespace {

constexpr int64_t kHeapEnd = 1'000'000'000;

class HeapReferee final : public Referee {
 public:
  HeapReferee(const Game& file, const HeapRules& rules, Budget& budget)
      : file_(file), rules_(rules), budget_(budget) {}

  void Moves(PositionView part, MoveVisitor visit) override { MovesFrom(part, 0, visit); }

  void MovesFrom(PositionView part, size_t first, MoveVisitor visit) override {
    const int64_t heap = HeapRules::TokensOf(part);
    auto skipped = static_cast<int64_t>(first);
    for (const HeapRules::Run& run : rules_.RunsOf(heap)) {
      for (int64_t small = run.first + skipped; small < run.first + run.count; ++small) {
        budget_.Poll();
        const int64_t large = heap - run.taken - small;
        Position target = {0};
        for (const uint64_t tokens : {small, large}) {
          if (tokens > 0) AppendPart(std::array{tokens << 1}, target);
        }
        if (!visit({target, kNoPoints, [&] { return Label(run.taken, small, large); }})) return;
      }
      skipped = std::max<int64_t>(0, skipped - run.count);
    }
  }

  std::optional<size_t> CountMoves(PositionView part) override {
    size_t count = 0;
    for (const HeapRules::Run& run : rules_.RunsOf(HeapRules::TokensOf(part))) count += run.count;
    return count;
  }

  Integer Stuck(PositionView /*part*/) override { return kLoss; }

  std::string Show(PositionView part) override {
    if (shower_ == nullptr) shower_ = file_.NewReferee(budget_);
    return shower_->Show(part);
  }

 private:
  std::string Label(int64_t taken, int64_t small, int64_t large) const {
    if (rules_.is_row) return fmt::format("{}:{}", small + 1, taken);
    return rules_.splits_unequally ? fmt::format("{}:{}", small, large)
                                   : fmt::format("{}:{}", taken, small);
  }

  const Game& file_;
  const HeapRules& rules_;
  Budget& budget_;
  std::unique_ptr<Referee> shower_;
};

class HeapGame final : public ForwardingGame {
 public:
  HeapGame(std::unique_ptr<const Game> file, HeapRules heaps)
      : ForwardingGame(std::move(file)), heaps_(std::move(heaps)) {
    heaps_.end = kHeapEnd;
    for (const HeapRules::Take& take : heaps_.takes) {
      if (take.may_leave_one || take.may_leave_two) is_long_ = true;
    }
  }

  std::unique_ptr<Referee> NewReferee(Budget& budget) const override {
    if (!traits().splits) return rules().NewReferee(budget);
    return std::make_unique<HeapReferee>(rules(), heaps_, budget);
  }

  // A heap that has no move has at most two tokens more than a move can take. Each move leaves at
  // most two such.
  LeastSize LeastSizeFrom(PositionView part) const override {
    const int64_t most_gone = traits().splits ? 3 * heaps_.most_taken() + 4 : heaps_.most_taken();
    const int64_t plies = is_long_ ? HeapRules::TokensOf(part) / most_gone : 0;
    return {.plies = static_cast<double>(plies)};
  }

  const HeapRules* heap_rules() const override { return &heaps_; }

 private:
  HeapRules heaps_;
  bool is_long_ = false;  // Every large heap has a move.
};

HeapRules RulesOfCode(const Datum& code) {
  HeapRules rules;
  for (int64_t tokens = 1; const Datum& item : code.items) {
    const int64_t digit = item.number.small();
    if (digit != 0)
      rules.takes.push_back({tokens, (digit & 1) != 0, (digit & 2) != 0, (digit & 4) != 0});
    ++tokens;
  }
  return rules;
}

// Nothing if an amount is beyond every heap, or there are so many that a value could pass the
// limit.
std::optional<HeapRules> RulesOfAmounts(const Datum& allowed) {
  std::set<int64_t, std::greater<>> amounts;
  for (const Datum& item : allowed.items) {
    if (item.number >= kHeapEnd) return std::nullopt;
    amounts.insert(item.number.small());
  }
  if (amounts.size() > SparseSpace::kMostValue) return std::nullopt;
  HeapRules rules;
  for (const int64_t tokens : amounts) rules.takes.push_back({tokens, true, true});
  return rules;
}

}  // namespace

std::unique_ptr<const Game> WithHeapRules(std::string_view name,
                                          std::unique_ptr<const Game> rules) {
  std::optional<HeapRules> heaps;
  if (name == "octal") heaps = RulesOfCode(rules->Parameters().at(0));
  if (name == "subtraction") heaps = RulesOfAmounts(rules->Parameters().at(0));
  if (name == "kayles")
    heaps = {.takes = {{1, true, true, true}, {2, true, true, true}}, .is_row = true};
  if (name == "grundys-game")
    heaps = {.takes = {{0, false, false, true}}, .splits_unequally = true};
  if (!heaps) return rules;
  return std::make_unique<HeapGame>(std::move(rules), *std::move(heaps));
}

}  // namespace zermelo
