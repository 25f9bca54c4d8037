#include "core/query/symmetry/check.h"

#include <algorithm>
#include <chrono>

#include "absl/cleanup/cleanup.h"
#include "core/base/error.h"
#include "core/game/sum.h"

namespace zermelo {
namespace {

// The first sample of a large game ends at either limit, after at least one game.
constexpr int64_t kFirstSampleWork = 100'000;
constexpr std::chrono::milliseconds kFirstSampleTime{25};
// After that, each of the two kinds of game gets one unit of work for this many of an engine's.
constexpr int64_t kCallsPerCredit = 256;

constexpr size_t kMostPliesFromRoot = 10'000;
constexpr size_t kMostPliesFromEngine = 16;
constexpr size_t kStages = 4;
constexpr int kEndingsPerQuestion = 2;

}  // namespace

SymmetryCheck::SymmetryCheck(const Game& rules, std::span<const Variable> fields, Budget& budget)
    : traits_(rules.traits()), budget_(budget), comparer_(rules, fields, budget.memory()) {}

void SymmetryCheck::Begin(PositionView start, PositionView root) {
  constexpr size_t kMostLargeStarts = 4096;
  // The questions of one long game must not each spend as long on finding that it is large.
  constexpr size_t kLaterDivisor = 64;
  ThrowIfFailed();
  const std::scoped_lock lock(mutex_);
  has_stalled_ = false;
  const uint64_t hash = WordIndex::Hash(start);
  BeginAt(root, large_starts_.contains(hash) ? kLaterDivisor : 1);
  if (large_starts_.size() == kMostLargeStarts) large_starts_.clear();
  if (is_sampling() && large_starts_.insert(hash).second) SampleRoots(1);
}

void SymmetryCheck::BeginCell(PositionView root) {
  const std::scoped_lock lock(mutex_);
  if (is_sampling()) {
    roots_ = PartsOf(root);
    return;
  }
  BeginAt(root, 1);
  if (is_sampling()) SampleRoots(1);
}

void SymmetryCheck::Sample(int times) {
  const std::scoped_lock lock(mutex_);
  if (is_sampling()) SampleRoots(times);
}

void SymmetryCheck::SampleLine(size_t length, absl::FunctionRef<PositionView(size_t)> position_at) {
  ThrowIfFailed();
  const std::scoped_lock lock(mutex_);
  if (!is_sampling()) return;
  TestStages(length, [&](size_t ply) {
    const std::vector<Position> parts = PartsOf(position_at(ply));
    if (!parts.empty()) Test(parts[random_.Below(parts.size())]);
  });
}

void SymmetryCheck::OnWork(uint64_t calls, PositionView position) {
  ThrowIfFailed();
  const std::scoped_lock lock(mutex_);
  const int64_t credit = static_cast<int64_t>(calls) / kCallsPerCredit;
  if ((engine_credit_ += credit) > 0) engine_credit_ -= PlayOut(position, kMostPliesFromEngine);
  if ((root_credit_ += credit) > 0 && !roots_.empty()) {
    root_credit_ -= PlayOut(roots_[random_.Below(roots_.size())], kMostPliesFromRoot);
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

void SymmetryCheck::ThrowIfFailed() {
  const std::scoped_lock lock(mutex_);
  if (!failure_.empty()) throw Asymmetry(failure_);
}

// The limits on a small game are divided by `divisor`.
void SymmetryCheck::BeginAt(PositionView root, size_t divisor) {
  roots_ = PartsOf(root);
  endings_wanted_ = kEndingsPerQuestion;
  is_sampling_ = !Prove(divisor);
}

bool SymmetryCheck::Prove(size_t divisor) {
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
    if (!List(divisor)) return;
    bool has_tested_all = true;
    for (WordIndex::Id id = first; id < proved_->size() && !has_stalled_; ++id) {
      has_tested_all = Test((*proved_)[id]) && has_tested_all;
    }
    is_proved = has_tested_all && !has_stalled_;
  });
  return is_proved;
}

// Adds to proved_ all that the roots lead to. Returns false if that is too much.
bool SymmetryCheck::List(size_t divisor) {
  const WordIndex::Id first = proved_->size();
  for (const Position& root : roots_) proved_->Add(root);
  size_t moves = 0;
  for (WordIndex::Id id = first; id < proved_->size(); ++id) {
    budget_.Poll();
    const MoveList& successors = comparer_.Successors((*proved_)[id]);
    for (size_t i = 0; i < successors.size(); ++i) proved_->Add(successors.target(i));
    moves += successors.size();
    if (proved_->size() - first > kMostPositions / divisor || moves > kMostMoves / divisor ||
        successors.size() >= Comparer::kMostMoves) {
      return false;
    }
  }
  return true;
}

void SymmetryCheck::SampleRoots(int times) {
  const auto deadline = std::chrono::steady_clock::now() + times * kFirstSampleTime;
  for (int64_t work = 0; work < times * kFirstSampleWork && !roots_.empty();) {
    work += PlayOut(roots_[random_.Below(roots_.size())], kMostPliesFromRoot);
    if (std::chrono::steady_clock::now() > deadline) break;
  }
}

// Plays one random game and tests it. Returns the work that it took.
int64_t SymmetryCheck::PlayOut(PositionView from, size_t most_plies) {
  const uint64_t before = comparer_.work();
  MoveList line(comparer_.budget());
  Attempt([&] {
    line.Add(from, 0, false);
    while (!has_stalled_ && line.size() <= most_plies &&
           comparer_.work() - before < kFirstSampleWork) {
      budget_.Poll();
      const MoveList& successors = comparer_.Successors(line.target(line.size() - 1));
      if (successors.empty()) break;
      line.Add(successors.target(random_.Below(successors.size())), 0, false);
    }
  });
  TestStages(line.size(), [&](size_t ply) { Test(line.target(ply)); });
  return static_cast<int64_t>(comparer_.work() - before) + 1;
}

// Chooses the plies of a line to test: the last two, the first, and one from each stage between.
void SymmetryCheck::TestStages(size_t length, absl::FunctionRef<void(size_t)> test) {
  constexpr size_t kEnds = 3;
  if (length <= kEnds + kStages) {
    for (size_t ply = length; ply-- > 0;) test(ply);
  } else {
    for (const size_t ply : {length - 1, length - 2, size_t{0}}) test(ply);
    const size_t between = length - kEnds;
    for (size_t stage = 0; stage < kStages; ++stage) {
      test(1 + (stage * between + random_.Below(between)) / kStages);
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
  budget_.Poll();
  try {
    work();
    return true;
  } catch (const Error& error) {
    budget_.Poll();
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
