// Drives one AlphaBeta on the calling thread. Between its steps, Finish decides what else the
// search has earned by its length: a larger table, helper threads, or another order of moves.
// Helpers only add true bounds to the shared table, so the calling thread alone gives the answer,
// and it stops them whenever it needs the table to itself.

#include "core/engines/search/search.h"

#include <algorithm>
#include <stop_token>
#include <system_error>
#include <thread>
#include <type_traits>
#include <utility>

#include "core/game/fault.h"

namespace zermelo {
namespace {

// A line this long leaves nothing to share out, and each helper would hold a copy of it.
constexpr size_t kDeepestShared = 10'000;

template <typename Table>
bool IsTooFar(const AlphaBeta<Table>& search) {
  return search.depth() >= kDeepestShared || search.has_too_many_moves();
}

}  // namespace

// The other threads of one search. They work only through the table, so one that fails, or is
// stopped, is not missed.
template <typename Table>
class Search<Table>::Helpers {
 public:
  Helpers(Search& search, PositionView key, const Score& alpha, const Score& beta)
      : search_(search),
        budget_(search.expander_.budget(), {.threads = 1, .cancel = stop_.get_token()}) {
    const size_t count = search.table_.entries().MakeRoomForThreads(search.expander_.threads());
    threads_.reserve(count);
    try {
      for (size_t i = 1; i < count; ++i)
        threads_.emplace_back([=, this] { Help(key, alpha, beta); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do.
    }
    search.own_.ShareWith(&marks_);
  }

  ~Helpers() {
    stop_.request_stop();
    threads_.clear();
    search_.own_.ShareWith(nullptr);
  }

  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;

 private:
  void Help(PositionView key, const Score& alpha, const Score& beta) {
    try {
      const std::unique_ptr<Expander> expander = search_.expander_.Fork(budget_);
      AlphaBeta<Table> helper(*expander, search_.table_);
      helper.Begin(key, alpha, beta, search_.options_);
      helper.ShareWith(&marks_);
      while (!helper.Advance() && !helper.blocked_by() && !IsTooFar(helper)) {
        budget_.Poll();
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first thread decides.
    }
  }

  Search& search_;
  std::stop_source stop_;
  Budget budget_;
  BusyMarks marks_;
  std::vector<std::jthread> threads_;
};

template <typename Table>
Search<Table>::Search(Expander& expander, const SearchOptions& options, const SearchTuning& tuning)
    : expander_(expander),
      options_(options),
      tuning_(tuning),
      table_(expander.key_shape(), expander.budget()),
      own_(expander, table_),
      chooser_(expander, own_, tuning.positions_in_given_order),
      has_strayed_(tuning.first_ordering.has_value()) {
  options_.ordering = tuning.first_ordering;
}

template <typename Table>
auto Search<Table>::Known(PositionView key) -> Bounds<Score> {
  if (const auto known = table_.Find(key, table_.Prepare(key))) return known->bounds;
  const std::optional<Integer> result = Traced([&] { return expander_.referee().Result(key); },
                                               [&] { return std::vector{CopyOf(key)}; });
  if (result) return {Scale::OfOutcome(*result), Scale::OfOutcome(*result)};
  return {Scale::Lowest(), Scale::Highest()};
}

template <typename Table>
void Search<Table>::Assume(PositionView key, const Bounds<Score>& bounds) {
  size_t made = 0;
  while (!table_.Tighten(key, bounds, /*work=*/1, made)) table_.MakeRoom(key);
  table_.entries().Count(made);
}

template <typename Table>
auto Search<Table>::Run(PositionView key, const Score& alpha, const Score& beta,
                        ProofListener* listener) -> Bounds<Score> {
  Prefetch(key);
  Bounds<Score> known = Known(key);
  if (known.Settle(alpha, beta)) return known;
  table_.NextPass();
  NoteEngine();
  expander_.NoteLine(0, 0);
  const auto search = [&] {
    own_.Begin(key, alpha, beta, options_);
    return Traced([&] { return Finish(key, alpha, beta, listener); },
                  [&] { return own_.CurrentPath(); });
  };
  Bounds<Score> found;
  try {
    found = search();
  } catch (const Fault&) {
    if (!has_strayed_) throw;
    KeepToOrder();
    found = search();
  }
  expander_.ReportVisits();
  return found.Within(known);
}

// A sweep asks about keys in even steps, so the next one's entry can be on its way from memory.
template <typename Table>
void Search<Table>::Prefetch(PositionView key) {
  if (key.size() != 1 || key[0] == last_asked_) return;
  const uint64_t next = 2 * key[0] - std::exchange(last_asked_, key[0]);
  table_.entries().Prefetch(PositionTable::Hash({&next, 1}));
}

template <typename Table>
auto Search<Table>::Finish(PositionView key, const Score& alpha, const Score& beta,
                           ProofListener* listener) -> Bounds<Score> {
  using Clock = std::chrono::steady_clock;
  std::unique_ptr<Helpers> helpers;
  std::optional<Clock::time_point> clocked_at;  // Most searches end before it is worth a look.
  Clock::duration spent{};
  while (true) {
    if (auto found = own_.Advance(listener)) return *std::move(found);
    expander_.NoteLine(own_.depth(), own_.last_key().size());
    if (const std::optional<PositionView> blocked = own_.blocked_by()) {
      helpers.reset();
      table_.MakeRoom(*blocked);
    }
    if (has_strayed_ && IsTooFar(own_)) {
      helpers.reset();
      KeepToOrder();
      own_.Begin(key, alpha, beta, options_);
    }
    if (keeps_to_order_) continue;
    const Clock::time_point now = Clock::now();
    spent += now - std::exchange(clocked_at, now).value_or(now);
    if (const std::optional<Ordering> ordering = chooser_.Reconsider(key, options_)) {
      helpers.reset();
      has_strayed_ = true;
      options_.ordering = ordering;
      NoteEngine();
      own_.Begin(key, alpha, beta, options_);
    }
    // A search that has needed an ordering is likely to be one of many that are worth sharing.
    const auto alone_for = options_.ordering ? tuning_.worth_sharing : tuning_.alone_for;
    if (helpers == nullptr && spent >= alone_for && expander_.threads() > 1 &&
        own_.depth() < kDeepestShared) {
      has_strayed_ = true;
      helpers = std::make_unique<Helpers>(*this, key, alpha, beta);
    }
  }
}

// Threads and a changed order can lead where one thread in the rules' order would never go: into a
// failure of the rules, or down a line with no end.
template <typename Table>
void Search<Table>::KeepToOrder() {
  has_strayed_ = false;
  keeps_to_order_ = true;
  options_.ordering.reset();
  NoteEngine();
}

template <typename Table>
void Search<Table>::NoteEngine() {
  expander_.budget().progress().NoteEngine(options_.ordering.value_or(Ordering()).EngineName());
}

template class Search<WinnerTable>;
template class Search<BoundsTable<DistanceScale>>;
template class Search<BoundsTable<SmallPointsScale>>;
template class Search<BoundsTable<PointsScale>>;

}  // namespace zermelo
