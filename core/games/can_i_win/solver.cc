#include "core/games/can_i_win/solver.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "core/engines/search/outcome_search.h"
#include "core/games/builtin.h"
#include "core/games/can_i_win/kernel.h"

namespace zermelo::can_i_win {
namespace {

// Rough costs, which only have to rank the two methods. A search visits about count^kPruning of the
// `count` subsets that stay short of a near target, and most subsets if the target is far.
constexpr double kPruning = 0.7;
constexpr double kBestPruning = 0.5;
constexpr double kFarShare =
    1.0 / 16;  // A target is far if this share of all subsets is short of it.
constexpr double kBytesPerNode = 32;
constexpr double kSubsetsPerNode = 2000;  // The kernel solves this many in the time of one node.
constexpr double kTrialWords = 1e7;
constexpr size_t kMostBlocks = size_t{1} << 23;

struct SearchTookTooLong : std::exception {};

// The same game without the moves that let the opponent win at once, largest number first.
class SafeMovesReferee final : public Referee {
 public:
  // Throws SearchTookTooLong once it has counted `nodes_left` down.
  SafeMovesReferee(const Rules& rules, double& nodes_left)
      : rules_(rules), nodes_left_(nodes_left) {}

  void Moves(PositionView position, MoveVisitor visit) override {
    if (--nodes_left_ < 0) throw SearchTookTooLong();
    const int64_t needed = rules_.Needed(position);
    const int largest = rules_.LargestFree(position);
    target_.assign(position.begin(), position.end());
    const auto offer = [&](int number) {
      Rules::Toggle(target_, number);
      const bool wants_more = visit({target_, kNoPoints, [&] { return std::to_string(number); }});
      Rules::Toggle(target_, number);
      return wants_more;
    };
    if (needed - largest > Rules::FreeBelow(position, largest) && !offer(largest)) return;
    int number = static_cast<int>(std::min<int64_t>(needed - largest, largest));
    while ((number = Rules::FreeBelow(position, number)) > 0 && offer(number)) {
    }
  }

  Integer Stuck(PositionView /*position*/) override { return kLoss; }
  std::string Show(PositionView /*position*/) override { return {}; }

 private:
  const Rules& rules_;
  double& nodes_left_;
  Position target_;
};

// The number of moves that the game lasts, if that is the same however it is played.
std::optional<size_t> FixedLength(const std::vector<int>& free, int64_t needed) {
  int64_t least = 0;
  int64_t most = 0;
  for (size_t moves = 1; moves <= free.size() && most < needed; ++moves) {
    least += free[moves - 1];
    most += free[free.size() - moves];
    if (least >= needed) return moves;
  }
  return std::nullopt;
}

class ChoosingSolver final : public Solver {
 public:
  ChoosingSolver(const Rules& rules, Budget& budget) : rules_(rules), budget_(budget) {}

  Value Solve(PositionView position) override {
    const Value value = ValueOf(position);
    budget_.progress().NoteEngine(engine_);
    return value;
  }

  void PrepareChildren(PositionView position) override { Solve(position); }

  size_t BestMove(PositionView position) override {
    // The end of a line is easy, and says nothing of how its start was solved.
    const char* earlier = budget_.progress().engine();
    const size_t index = FindBestMove(position);
    budget_.progress().NoteEngine(*earlier != '\0' ? earlier : engine_);
    return index;
  }

 private:
  Value ValueOf(PositionView position) {
    engine_ = "formula";
    if (!rules_.can_be_reached()) return {kDraw};
    return {Wins(position) ? kWin : kLoss};
  }

  size_t FindBestMove(PositionView position) {
    if (ValueOf(position).score != kWin) return 0;
    const std::vector<int> free = Rules::FreeNumbers(position);
    const auto enough = std::ranges::lower_bound(free, rules_.Needed(position));
    if (enough != free.end()) return enough - free.begin();
    // Small numbers stay inside what the kernel keeps, and large ones follow the search's proof.
    Position target = CopyOf(position);
    for (size_t tried = 0;; ++tried) {
      const size_t index = kernels_.empty() ? free.size() - 1 - tried : tried;
      Rules::Toggle(target, free.at(index));
      if (!Wins(target)) return index;
      Rules::Toggle(target, free[index]);
    }
  }

  bool Wins(PositionView position) {
    budget_.Poll();
    const int64_t needed = rules_.Needed(position);
    if (needed <= rules_.LargestFree(position)) return needed > 0;
    for (const Kernel& kernel : kernels_) {
      if (const std::optional<bool> wins = kernel.Wins(position)) {
        engine_ = kKernelEngine;
        return *wins;
      }
    }
    const std::vector<int> free = Rules::FreeNumbers(position);
    if (const std::optional<size_t> moves = FixedLength(free, needed)) return *moves % 2 == 1;
    if (free.size() < KernelPlan::kLeastNumbers || IsBelowSearched(position)) {
      return *Search(position, kUnlimited);
    }
    return WinsByCheaperMethod(position, free, needed);
  }

  bool WinsByCheaperMethod(PositionView position, const std::vector<int>& free, int64_t needed) {
    const double subsets = CountSubsetsBelow(free, needed - free.back());
    const bool is_far = subsets > std::ldexp(kFarShare, static_cast<int>(free.size()));
    const double likely_nodes = is_far ? subsets / 2 : std::pow(subsets, kPruning);
    std::optional<KernelPlan> plan;
    if (free.size() <= KernelPlan::kMostNumbers) {
      // A plan with more blocks than this would lose to the search anyway.
      const double most_blocks = std::min<double>(kMostBlocks, 4096 + likely_nodes / 8);
      plan.emplace(free, needed, options_,
                   std::min(static_cast<size_t>(most_blocks), budget_.memory_left() / 64), budget_);
      if (!plan->is_feasible()) plan.reset();
    }
    if (kernels_.size() == 2) kernels_.pop_back();
    options_ = {};
    // No layer is needed beyond the widest, which is about an eighth of all the subsets.
    const double kernel_bytes =
        plan ? Kernel::BytesFor(*plan, options_, budget_.threads()) : subsets / 8 / 8;
    if (!plan || kernel_bytes > static_cast<double>(budget_.memory_left())) {
      // The estimate can be far out where the winner has a simple plan, so try a little first.
      const double trial = kTrialWords / static_cast<double>(position.size() + 30);
      if (const auto wins = Search(position, std::min(trial, NodesThatFit(position)))) return *wins;
      const double search_bytes =
          kBytesPerNode * (is_far ? likely_nodes : std::pow(subsets, kBestPruning));
      // What a kernel keeps must leave most of a small memory to its work.
      if (plan && budget_.disk() != nullptr) {
        options_.kept_blocks = std::clamp<size_t>(budget_.memory_left() / 64 / plan->block_words(),
                                                  1, options_.kept_blocks);
      }
      if (!plan || !Kernel::FitsWithDisk(*plan, options_, budget_)) {
        budget_.Require(
            std::min(kernel_bytes, search_bytes),
            fmt::format(
                "solving {} free numbers with {} to go{}", free.size(), needed,
                plan && budget_.disk() != nullptr ? ", which the disk has no room for," : ""));
        return *Search(position, kUnlimited);
      }
    }
    const double kernel_nodes =
        static_cast<double>(plan->order().size() * plan->block_words() * 64) / kSubsetsPerNode;
    if (likely_nodes < kernel_nodes) {
      const double most_nodes = std::min(kernel_nodes, NodesThatFit(position));
      if (const auto wins = Search(position, most_nodes)) return *wins;
    }
    engine_ = kKernelEngine;
    return *kernels_.emplace_back(*std::move(plan), options_, budget_).Wins(position);
  }

  // With room to spare, so that a search that is only a trial cannot exhaust the budget.
  double NodesThatFit(PositionView position) const {
    return static_cast<double>(budget_.memory_left()) / 4 /
           (kBytesPerNode + 8 * static_cast<double>(position.size()));
  }

  // Nothing, if it would take more than `most_nodes`.
  std::optional<bool> Search(PositionView position, double most_nodes) {
    if (search_ == nullptr) {
      search_ = NewLazyWinnerSolver(std::make_unique<SafeMovesReferee>(rules_, nodes_left_),
                                    rules_.traits(), budget_);
    }
    nodes_left_ = most_nodes;
    engine_ = "alpha-beta over safe moves";
    try {
      const bool wins = search_->Solve(position).score == kWin;
      if (!IsBelowSearched(position)) searched_ = CopyOf(position);
      return wins;
    } catch (const SearchTookTooLong&) {
      search_.reset();
      searched_.clear();
      return std::nullopt;
    }
  }

  // Whether `position` follows from the one that was last found worth searching.
  bool IsBelowSearched(PositionView position) const {
    for (size_t word = 0; word < searched_.size(); ++word) {
      const uint64_t turn = word == 0 ? 1 : 0;
      if ((position[word] & ~searched_[word] & ~turn) != 0) return false;
    }
    return !searched_.empty();
  }

  static constexpr double kUnlimited = std::numeric_limits<double>::infinity();
  static constexpr const char* kKernelEngine = "bit-parallel subsets";

  const Rules& rules_;
  Budget& budget_;
  KernelOptions options_;
  std::vector<Kernel> kernels_;  // The first one made, and the latest.
  std::unique_ptr<Solver> search_;
  double nodes_left_ = 0;
  Position searched_;
  const char* engine_ = "";  // That gave the latest value.
};

}  // namespace

std::unique_ptr<Solver> NewSolver(const Rules& rules, Budget& budget) {
  return std::make_unique<ChoosingSolver>(rules, budget);
}

}  // namespace zermelo::can_i_win
