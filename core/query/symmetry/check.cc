#include "core/query/symmetry/check.h"

#include <algorithm>
#include <array>

#include "absl/cleanup/cleanup.h"
#include "core/base/error.h"
#include "core/game/sum.h"

namespace zermelo {
namespace {

// The first sample of a large game ends at any of these limits, after at least one game.
constexpr uint64_t kFirstSampleWork = 100'000;
constexpr uint64_t kFirstSampleCalls = 4000;
constexpr int kFirstSampleGames = 1000;
// After that, each of the two kinds of game gets one unit of work for this many of an engine's.
constexpr int64_t kCallsPerCredit = 256;

constexpr std::array kScales = {0.0, 1.0 / 16, 1.0, 16.0};  // Of each Effort.
constexpr size_t kMostPliesFromRoot = 10'000;
constexpr size_t kMostPliesFromEngine = 16;
constexpr size_t kStages = 4;
constexpr int kEndingsPerQuestion = 2;

}  // namespace

SymmetryCheck::SymmetryCheck(const Game& rules, std::span<const Variable> fields, Budget& budget)
    : traits_(rules.traits()), budget_(budget), comparer_(rules, fields, budget) {}

void SymmetryCheck::Begin(PositionView root, Effort effort, Budget& clock) {
  const std::scoped_lock lock(mutex_);
  ThrowIfFailed();
  roots_ = PartsOf(root);
  is_sampling_ = true;
  if (effort == Effort::kNone) return;
  clock_ = &clock;
  const absl::Cleanup restore = [&] { clock_ = &budget_; };
  has_stalled_ = false;
  endings_wanted_ = kEndingsPerQuestion;
  const double scale = kScales.at(static_cast<size_t>(effort));
  is_sampling_ = !Prove(scale);
  if (is_sampling()) SampleRoots(scale);
}

void SymmetryCheck::BeginAfter(PositionView start, PositionView root) {
  constexpr size_t kMostLargeStarts = 4096;
  const uint64_t hash = WordIndex::Hash(start);
  Begin(root, large_starts_.contains(hash) ? Effort::kBrief : Effort::kFull, budget_);
  if (large_starts_.size() == kMostLargeStarts) large_starts_.clear();
  if (is_sampling()) large_starts_.insert(hash);
}

void SymmetryCheck::SampleLine(size_t length, absl::FunctionRef<Position(size_t)> position_at) {
  const std::scoped_lock lock(mutex_);
  ThrowIfFailed();
  if (!is_sampling()) return;
  TestStages(length, random_, [&](size_t ply) {
    const std::vector<Position> parts = PartsOf(position_at(ply));
    if (!parts.empty()) Test(parts[random_.Below(parts.size())]);
  });
}

void SymmetryCheck::OnWork(uint64_t calls, PositionView position) {
  const std::scoped_lock lock(mutex_);
  ThrowIfFailed();
  const int64_t credit = static_cast<int64_t>(calls) / kCallsPerCredit;
  engine_credit_ += credit;
  root_credit_ += credit;
  if (engine_credit_ > 0)
    engine_credit_ -= PlayOut(position, kMostPliesFromEngine, kFirstSampleWork, random_);
  if (root_credit_ > 0 && !roots_.empty()) {
    root_credit_ -= PlayOut(roots_[root_random_.Below(roots_.size())], kMostPliesFromRoot,
                            kFirstSampleWork, root_random_);
  }
}

void SymmetryCheck::OnEnding(std::span<const Position> before) {
  constexpr size_t kMostTargets = 8;
  const std::scoped_lock lock(mutex_);
  if (endings_wanted_ == 0) return;
  --endings_wanted_;
  const uint64_t work = comparer_.work();
  std::vector<Position> targets;
  Attempt([&] {
    for (const Position& position : before) {
      const MoveList& successors = comparer_.Successors(position);
      const size_t stride = successors.size() / kMostTargets + 1;
      for (size_t i = random_.Below(stride); i < successors.size(); i += stride) {
        targets.push_back(CopyOf(successors.target(i)));
      }
    }
  });
  for (const Position& target : targets) {
    if (comparer_.work() - work < kFirstSampleWork) Test(target);
  }
  comparer_.Forget();
  engine_credit_ -= static_cast<int64_t>(comparer_.work() - work);
}

std::string SymmetryCheck::failure() {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

uint64_t SymmetryCheck::work() {
  const std::scoped_lock lock(mutex_);
  return comparer_.work();
}

void SymmetryCheck::ThrowIfFailed() const {
  if (!failure_.empty()) throw Asymmetry(failure_);
}

bool SymmetryCheck::Prove(double scale) {
  bool is_proved = false;
  // An interrupted listing must not pass for a proof.
  const absl::Cleanup forget = [&] {
    if (is_proved) return;
    proved_.reset();
    comparer_.Forget();
  };
  Attempt([&] {
    if (!proved_ || proved_->size() > kMostPositions) {
      proved_.emplace(traits_.position_words, comparer_.budget());
      comparer_.Forget();
    }
    const WordIndex::Id first = proved_->size();
    if (!List(scale)) return;
    bool has_tested_all = true;
    for (WordIndex::Id id = first; id < proved_->size() && !has_stalled_; ++id) {
      has_tested_all = Test((*proved_)[id]) && has_tested_all;
    }
    is_proved = has_tested_all && !has_stalled_;
  });
  return is_proved;
}

// Adds to proved_ all that the roots lead to. Returns false if that is too much.
bool SymmetryCheck::List(double scale) {
  const WordIndex::Id first = proved_->size();
  for (const Position& root : roots_) proved_->Add(root);
  size_t moves = 0;
  for (WordIndex::Id id = first; id < proved_->size(); ++id) {
    clock_->Poll();
    const MoveList& successors = comparer_.Successors((*proved_)[id]);
    for (size_t i = 0; i < successors.size(); ++i) proved_->Add(successors.target(i));
    moves += successors.size();
    if (proved_->size() - first > scale * kMostPositions ||
        static_cast<double>(moves) > scale * kMostMoves ||
        successors.size() >= Comparer::kMostMoves) {
      return false;
    }
  }
  return true;
}

void SymmetryCheck::SampleRoots(double scale) {
  const auto work = static_cast<uint64_t>(scale * kFirstSampleWork);
  const uint64_t work_end = comparer_.work() + work;
  const uint64_t calls_end = comparer_.calls() + static_cast<uint64_t>(scale * kFirstSampleCalls);
  for (int games = 0; games < scale * kFirstSampleGames && !roots_.empty(); ++games) {
    PlayOut(roots_[root_random_.Below(roots_.size())], kMostPliesFromRoot, work, root_random_);
    if (has_stalled_ || comparer_.work() >= work_end || comparer_.calls() >= calls_end) break;
  }
}

// Plays one random game and tests it. Returns the work that it took.
int64_t SymmetryCheck::PlayOut(PositionView from, size_t most_plies, uint64_t most_work,
                               Random& random) {
  const uint64_t before = comparer_.work();
  MoveList line(comparer_.budget());
  Attempt([&] {
    line.Add(from, 0, false);
    while (!has_stalled_ && line.size() <= most_plies && comparer_.work() - before < most_work) {
      clock_->Poll();
      const MoveList& successors = comparer_.Successors(line.target(line.size() - 1));
      if (successors.empty()) break;
      line.Add(successors.target(random.Below(successors.size())), 0, false);
    }
  });
  TestStages(line.size(), random, [&](size_t ply) { Test(line.target(ply)); });
  return static_cast<int64_t>(comparer_.work() - before) + 1;
}

// Chooses the plies of a line to test: the last two, the first, and one from each stage between.
void SymmetryCheck::TestStages(size_t length, Random& random,
                               absl::FunctionRef<void(size_t)> test) {
  constexpr size_t kEnds = 3;
  if (length <= kEnds + kStages) {
    for (size_t ply = length; ply-- > 0;) test(ply);
  } else {
    for (const size_t ply : {length - 1, length - 2, size_t{0}}) test(ply);
    const size_t between = length - kEnds;
    for (size_t stage = 0; stage < kStages; ++stage) {
      test(1 + (stage * between + random.Below(between)) / kStages);
    }
  }
  comparer_.Forget();
}

// Returns false if the position could not be tested.
bool SymmetryCheck::Test(PositionView position) {
  return Attempt([&] {
    if (std::optional<std::string> difference = comparer_.Compare(position)) {
      failure_ = *std::move(difference);
      throw Asymmetry(failure_);
    }
  });
}

// Returns false if the rules failed in `work`, or it ran out of the comparer's time or of memory.
// None of those is the question's failure, since its search may never go there.
bool SymmetryCheck::Attempt(absl::FunctionRef<void()> work) {
  clock_->Poll();
  try {
    work();
    return true;
  } catch (const Error& error) {
    clock_->Poll();
    if (error.reason() == Reason::kOutOfTime) {
      constexpr int64_t kCostOfStalling = 1'000'000;
      has_stalled_ = true;
      root_credit_ -= kCostOfStalling;
      engine_credit_ -= kCostOfStalling;
    }
    return false;
  }
}

// What the comparer takes: the parts of a sum, or the position without a turn that does not matter.
std::vector<Position> SymmetryCheck::PartsOf(PositionView position) const {
  std::vector<Position> parts;
  if (traits_.splits) {
    ForEachPart(position, [&](PositionView part) { parts.push_back(CopyOf(part)); });
  } else {
    parts.push_back(CopyOf(position));
    if (!traits_.turn_matters) parts[0][0] &= ~uint64_t{1};
  }
  return parts;
}

}  // namespace zermelo
