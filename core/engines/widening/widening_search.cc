// The search goes in rounds, each some times the work of the last. A round solves a larger Region
// about the root, and then goes on with Deepening. Both count what is unexplored against each
// player in turn, so when the two bounds meet, nothing unexplored can change the answer. Later
// questions start from the bounds that earlier ones left.

#include "core/engines/widening/widening_search.h"

#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/game/choice.h"

namespace zermelo {
namespace {

constexpr uint64_t kFirstRoundWork = 48;

// A round that ends just short of a whole finite game is wasted, so large ones are far apart.
uint64_t WorkOfNextRound(uint64_t work) { return work * (work < 16'384 ? 2 : 4); }

}  // namespace

WideningSearch::WideningSearch(std::unique_ptr<Expander> expander, Goal goal)
    : graph_(std::move(expander), goal), region_(graph_), deepening_(graph_) {}

Value WideningSearch::Solve(PositionView position) {
  const Id root = graph_.Add(position);
  Budget& budget = graph_.budget();
  budget.progress().NoteEngine("widening search");
  for (uint64_t work = kFirstRoundWork; !graph_.IsSettled(root); work = WorkOfNextRound(work)) {
    Round(root, work, /*is_alone=*/true);
  }
  Report();
  if (!graph_.IsDecided(root)) throw Error::UnknownOutcome();
  return graph_.ValueOf(root, TurnOf(position));
}

void WideningSearch::Round(Id root, uint64_t work, bool is_alone) {
  // Deepening has one thread, and gains nothing where the whole game must be listed.
  const uint64_t deepening = work / (is_alone && work > 16'384 ? 8 : 3);
  region_.Explore(root, {.most_positions = work - deepening, .is_alone = is_alone});
  region_.Solve();
  deepening_.Run(Begin(root), WatchedTargets(), deepening);
  Report();
}

WideningSearch::Id WideningSearch::Begin(Id root) {
  if (std::exchange(root_, root) != root) deepening_.Restart();
  return root;
}

void WideningSearch::Widen(PositionView position, uint64_t work) {
  const Id root = graph_.Add(position);
  if (!graph_.IsSettled(root)) Round(root, work / WorkOfPosition(position.size()) + 2, false);
}

void WideningSearch::Deepen(PositionView position, uint64_t work) {
  deepening_.Run(Begin(graph_.Add(position)), WatchedTargets(), work);
  Report();
}

void WideningSearch::DeepenTo(PositionView position, uint32_t depth) {
  deepening_.Run(Begin(graph_.Add(position)), WatchedTargets(), uint64_t{1} << 20, depth);
  Report();
}

void WideningSearch::Watch(PositionView position, ProofListener* listener) {
  report_.reset();
  listener_ = listener;
  watched_.assign(position.begin(), position.end());
}

std::span<const WideningSearch::Id> WideningSearch::WatchedTargets() {
  if (listener_ == nullptr) return {};
  if (!report_) report_.emplace(graph_, watched_, *listener_);
  return report_->targets();
}

void WideningSearch::Report() {
  graph_.expander().ReportVisits();
  WatchedTargets();
  if (report_) report_->Send();
}

bool WideningSearch::IsDecided(PositionView position) {
  const std::optional<Id> id = graph_.Find(position);
  return id && graph_.IsDecided(*id);
}

std::optional<Integer> WideningSearch::SureGain(PositionView position, int player) {
  const std::optional<Id> id = graph_.Find(position);
  return id ? graph_.scale().ScoreOf(graph_[*id].sure[player]) : std::nullopt;
}

// The bound of a win limits its distance, so a winner who takes the safest move reaches the end.
size_t WideningSearch::BestMove(PositionView position) {
  const std::optional<Value> value = IfKnown([&] { return Solve(position); });
  const int turn = TurnOf(position);
  if (value && value->score == kWin && !graph_.is_exact()) {
    if (const auto win = FindImmediateWin(graph_.expander().referee(), position, graph_.budget()))
      return *win;
  }
  const Options options = graph_.OptionsAt(position);
  if (!value || !graph_.is_exact()) return SafestMove(options, turn);
  const Worth worth = graph_[graph_.Add(position)].sure[turn];
  for (size_t i = 0; i < options.size(); ++i) {
    if (IsWorth(options[i], turn, worth)) return i;
  }
  return RequireMove(std::nullopt);
}

size_t WideningSearch::SafestMove(const Options& options, int turn) {
  const auto is_less_safe = [&](const auto& a, const auto& b) {
    return graph_.scale().Less(graph_.Lower(a, turn), graph_.Lower(b, turn));
  };
  return std::ranges::max_element(options, is_less_safe) - options.begin();
}

// Whether a move ties with the best may have no proof, so the work on that is limited, to some
// times all the other work. A distance can always be tested, unless the rules give UNKNOWN.
bool WideningSearch::IsWorth(const BoundsGraph::Option& move, int turn, Worth value) {
  constexpr uint64_t kLeastWork = 20'000;
  const uint64_t times = !graph_.scale().is_scored() && value != 0 ? 64 : 2;
  for (uint64_t work = kFirstRoundWork;; work *= 2) {
    if (graph_.Lower(move, turn) == value) return true;
    if (graph_.scale().Less(graph_.Upper(move, turn), value) || graph_.IsSettled(move.target) ||
        work_on_ties_ + work > kLeastWork + times * (graph_.work() - work_on_ties_)) {
      return false;
    }
    const uint64_t before = graph_.work();
    Round(move.target, work, /*is_alone=*/false);
    work_on_ties_ += graph_.work() - before;
  }
}

std::vector<size_t> WideningSearch::HopefulMoves(PositionView position, const Integer& lead) {
  const int turn = TurnOf(position);
  const Options options = graph_.OptionsAt(position);
  ValueScale& scale = graph_.scale();
  const size_t safest = SafestMove(options, turn);
  const Worth sure = graph_.Lower(options[safest], turn);
  if (!scale.is_scored() && sure > 0) return {safest};
  const Worth even = scale.is_scored() ? scale.Of(-lead) : 0;
  std::vector<size_t> hopeful;
  size_t highest = safest;
  for (size_t i = 0; i < options.size(); ++i) {
    const Worth upper = graph_.Upper(options[i], turn);
    if (!scale.Less(upper, even) && (i == safest || scale.Less(sure, upper))) hopeful.push_back(i);
    if (scale.Less(graph_.Upper(options[highest], turn), upper)) highest = i;
  }
  return hopeful.empty() ? std::vector{highest} : hopeful;
}

}  // namespace zermelo
