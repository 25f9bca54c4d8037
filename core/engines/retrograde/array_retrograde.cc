// First, sweeps over the box make the moves of every point that has been reached, until they reach
// no more. Then each round decides the positions that are one ply further from the end. Only those
// that could lead to the last round's are tried: a first pass looks among them for wins, and a
// second for losses. What is never decided is a draw. Rounds are run only until the question is
// answered.
//
// Threads write marks without locks. A lost write can only make a point be tried twice, with the
// same result, since a pass reads no mark that it writes.

#include "core/engines/retrograde/array_retrograde.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/game/choice.h"

namespace zermelo {
namespace {

using Task = RetrogradeJob::Task;

constexpr size_t kSweptAtOnce = size_t{1} << 16;
constexpr size_t kScannedPerListed = 1024;
constexpr size_t kChildrenAtOnce = 256;
constexpr size_t kPointsAtOnce = 256;

std::atomic_ref<PointMark> AtomicMark(PointMark& mark) { return std::atomic_ref(mark); }
constexpr auto kRelaxed = std::memory_order_relaxed;

// Appends the indexes from `first` to `end` that have this mark. They come in clusters, so what
// follows one is taken without a branch.
void Collect(const Array<PointMark>& marks, size_t first, size_t end, PointMark mark,
             Array<uint32_t>& found) {
  constexpr size_t kCluster = 48;
  const PointMark* const all = marks.begin();
  for (size_t at = first; at < end;) {
    const void* next = std::memchr(all + at, static_cast<int>(mark), end - at);
    if (next == nullptr) return;
    at = static_cast<const PointMark*>(next) - all;
    found.MakeRoom(kCluster);
    uint32_t* out = found.end();
    for (const size_t stop = std::min(end, at + kCluster); at < stop; ++at) {
      *out = static_cast<uint32_t>(at);
      out += all[at] == mark ? 1 : 0;
    }
    found.SetSize(out - found.begin());
  }
}

std::span<const uint32_t> PieceOf(std::span<const uint32_t> all, size_t number, size_t size) {
  return all.subspan(number * size, std::min(size, all.size() - number * size));
}

}  // namespace

struct alignas(64) ArrayRetrograde::Worker {
  std::unique_ptr<ArrayLoop> loop;
  Array<uint32_t> batch;
  Array<uint32_t> tried;      // In vain, in this pass.
  Array<uint32_t> won, lost;  // In this round.
  std::optional<uint32_t> failed_at;
};

bool ArrayRetrograde::Suits(const Box& box) {
  return box.count <= ChangeNotes::kMostNotedAxes && box.size <= uint64_t{1} << 31;
}

double ArrayRetrograde::BytesFor(const Box& box) {
  return 2 * static_cast<double>(box.size) + Predecessors::BytesFor(box);
}

ArrayRetrograde::ArrayRetrograde(const Game& game, std::unique_ptr<Coordinates> coordinates,
                                 const ArrayForm& form, const CodeOptions& options, Budget& budget)
    : coordinates_(std::move(coordinates)),
      form_(form),
      budget_(budget),
      code_(coordinates_->Compile(ArrayKernel::kRetrograde, form, options)),
      referee_(game.NewReferee(budget)),
      marks_(budget),
      flags_(budget),
      distance_bytes_(budget),
      won_(budget),
      lost_(budget) {}

ArrayRetrograde::~ArrayRetrograde() = default;

bool ArrayRetrograde::Reach(std::optional<PositionView> root, double moves_each) {
  constexpr double kMostCandidatesPerMove = 16;
  if (code_ == nullptr || !code_->Await(budget_)) return false;
  if (!predecessors_) predecessors_.emplace(form_.box, budget_);
  marks_.Resize(form_.box.size);
  flags_.Resize(form_.box.size / RetrogradeJob::kPointsPerFlag + 1);
  if (root) {
    marks_[IndexOf(*root)] = PointMark::kReached;
  } else {
    std::ranges::fill(marks_, PointMark::kReached);
  }
  if (!SweepReached()) return false;
  if (predecessors_->Read() > kMostCandidatesPerMove * (moves_each + 4)) return false;
  if (distance_bytes_.empty()) {
    distance_bytes_.Resize(form_.box.size);
    distances_ = {distance_bytes_.begin(), 1};
  }
  round_ = 0;
  EndRound();
  return true;
}

bool ArrayRetrograde::HasReached(PositionView position) {
  const uint64_t index = IndexOf(position);
  return index != Box::kOutside && marks_[index] != PointMark::kUnreached;
}

Value ArrayRetrograde::Solve(PositionView position) {
  budget_.progress().NoteEngine("retrograde analysis in an array");
  budget_.progress().NoteNative();
  const uint64_t index = IndexOf(position);
  while (!Known(index)) {
    Pass(Task::kSeekWin);
    Pass(Task::kSeekLoss);
    EndRound();
  }
  return Known(index).value_or(Value());
}

size_t ArrayRetrograde::BestMove(PositionView position) {
  const Value value = Solve(position);
  return RequireMove(FindMove(*referee_, position, budget_,
                              [&](PositionView target, const Integer& points, bool again) {
                                const std::optional<Value> found = Known(IndexOf(target));
                                return found && ValueOfMove(*found, points, again) == value;
                              }));
}

// One question asks for the same position several times.
uint64_t ArrayRetrograde::IndexOf(PositionView position) {
  if (SameWords(position, recent_position_)) return recent_index_;
  Point point;  // NOLINT(*-member-init): Read sets all that is used.
  recent_index_ = coordinates_->Read(position, point) ? form_.box.IndexOf(point) : Box::kOutside;
  recent_position_.assign(position.begin(), position.end());
  return recent_index_;
}

// Also makes the workers.
int ArrayRetrograde::ThreadsFor(size_t points) {
  constexpr size_t kWorthSharing = 4096;
  const int threads = points < kWorthSharing ? 1 : budget_.threads();
  while (std::ssize(workers_) < threads) {
    const auto list = [&] { return Array<uint32_t>(budget_); };
    workers_.push_back(
        std::make_unique<Worker>(Worker{code_->NewLoop(budget_), list(), list(), list(), list()}));
  }
  return threads;
}

// Returns false if the rules fail.
bool ArrayRetrograde::Run(Worker& worker, Task task, std::span<const uint32_t> indexes) {
  size_t at_once = kPointsAtOnce;
  for (std::span<const uint32_t> left = indexes; !left.empty();) {
    const size_t count = std::min(at_once, left.size());
    RetrogradeJob job = {task,        marks_.begin(), flags_.begin(),
                         left.data(), count,          predecessors_->notes()};
    const ArrayLoop::Stop how = worker.loop->Run(&job, count);
    if (how == ArrayLoop::Stop::kTooLong && count > 1) {
      at_once = 1;
      continue;
    }
    if (job.has_failed) worker.failed_at = job.failed_at;
    if (job.has_failed || how != ArrayLoop::Stop::kDone) return false;
    left = left.subspan(count);
  }
  budget_.progress().AddPositions(indexes.size());
  return true;
}

// Sweeps go up and down in turn, over the points that are flagged. A flag may be lost, so the last
// looks at all. A game that is a thin line through the box may need too many.
bool ArrayRetrograde::SweepReached() {
  constexpr uint64_t kFreeSweeps = 64;
  constexpr uint64_t kScannedPerPoint = 4096;
  const size_t blocks = (marks_.size() + kSweptAtOnce - 1) / kSweptAtOnce;
  std::atomic<uint64_t> expanded = 0;
  std::atomic<bool> has_failed = false;
  bool looks_at_all = true;
  for (uint64_t sweeps = 0; sweeps < kFreeSweeps + kScannedPerPoint * expanded / marks_.size();
       ++sweeps) {
    const uint64_t before = expanded;
    if (looks_at_all) std::ranges::fill(flags_, 1);
    ParallelFor(ThreadsFor(marks_.size()), blocks, [&](int number, size_t block) {
      Worker& worker = *workers_[number];
      const size_t first = (sweeps % 2 == 0 ? block : blocks - 1 - block) * kSweptAtOnce;
      do {
        budget_.Poll();
        worker.batch.Truncate(0);
        CollectReached(first, std::min(marks_.size(), first + kSweptAtOnce), worker.batch);
        expanded += worker.batch.size();
        if (!has_failed && !Run(worker, Task::kReach, worker.batch)) has_failed = true;
      } while (!worker.batch.empty() && !has_failed);
    });
    if (has_failed) break;
    if (expanded == before && looks_at_all) return true;
    looks_at_all = expanded == before;
  }
  for (const std::unique_ptr<Worker>& worker : workers_) {
    if (worker->failed_at)
      counterexample_ = coordinates_->Write(form_.box.PointOf(*worker->failed_at));
  }
  return false;
}

void ArrayRetrograde::CollectReached(size_t first, size_t end, Array<uint32_t>& found) {
  constexpr size_t kRun = RetrogradeJob::kPointsPerFlag;
  for (size_t at = first; at < end; at += kRun) {
    const std::atomic_ref flag(flags_[at / kRun]);
    if (flag.load(kRelaxed) == 0) continue;
    flag.store(0, kRelaxed);
    Collect(marks_, at, std::min(end, at + kRun), PointMark::kReached, found);
  }
}

void ArrayRetrograde::Pass(Task task) {
  const bool seeks_win = task == Task::kSeekWin;
  for (const bool goes_again : {false, true}) {
    const Array<uint32_t>& children = seeks_win == goes_again ? won_ : lost_;
    if (!predecessors_->has_moves(goes_again)) continue;
    ParallelFor(ThreadsFor(children.size()),
                (children.size() + kChildrenAtOnce - 1) / kChildrenAtOnce,
                [&](int number, size_t piece) {
                  TryPredecessors(*workers_[number], task,
                                  PieceOf(children, piece, kChildrenAtOnce), goes_again);
                });
  }
  for (const std::unique_ptr<Worker>& worker : workers_) {
    for (const uint32_t index : worker->tried) {
      if (marks_[index] == PointMark::kTried) marks_[index] = PointMark::kOpen;
    }
    worker->tried.Truncate(0);
  }
}

void ArrayRetrograde::TryPredecessors(Worker& worker, Task task, std::span<const uint32_t> children,
                                      bool goes_again) {
  budget_.Poll();
  PointMark* const marks = marks_.begin();
  worker.batch.Truncate(0);
  for (const uint32_t child : children) {
    predecessors_->ForEach(child, goes_again, [&](uint32_t index) {
      if (AtomicMark(marks[index]).load(kRelaxed) != PointMark::kOpen) return;
      AtomicMark(marks[index]).store(PointMark::kTried, kRelaxed);
      worker.batch.push_back(index);
    });
  }
  if (!Run(worker, task, worker.batch)) {  // They have made all these moves before.
    throw Error(Reason::kOutOfMemory, "the memory budget ran out, so the answer is unknown");
  }
  Array<uint32_t>& decided = task == Task::kSeekWin ? worker.won : worker.lost;
  for (const uint32_t index : worker.batch) {
    (AtomicMark(marks[index]).load(kRelaxed) == PointMark::kTried ? worker.tried : decided)
        .push_back(index);
  }
}

void ArrayRetrograde::EndRound() {
  if (distances_.bytes < 4 && round_ >> 8 * distances_.bytes != 0) WidenDistances();
  Settle(PointMark::kJustWon, PointMark::kWon, &Worker::won, won_);
  Settle(PointMark::kJustLost, PointMark::kLost, &Worker::lost, lost_);
  ++round_;
}

// A point that two threads tried is listed once. Many are better found by a scan, which gives them
// in order, so that the next round stays in the cache.
void ArrayRetrograde::Settle(PointMark just, PointMark settled, Array<uint32_t> Worker::* list,
                             Array<uint32_t>& all) {
  const auto settle = [&](Array<uint32_t>& found) {
    size_t kept = 0;
    for (const uint32_t index : found) {
      if (std::exchange(marks_[index], settled) == settled) continue;
      distances_.Set(index, round_);
      found[kept++] = index;
    }
    found.Truncate(kept);
  };
  if (round_ == 0 || (*workers_[0].*list).size() >= marks_.size() / kScannedPerListed) {
    const int threads = ThreadsFor(marks_.size());
    const size_t parts = workers_.size();
    ParallelFor(threads, parts, [&](int /*worker*/, size_t part) {
      Array<uint32_t>& found = *workers_[part].*list;
      found.Truncate(0);
      Collect(marks_, marks_.size() * part / parts, marks_.size() * (part + 1) / parts, just,
              found);
      settle(found);
    });
  } else {
    for (const std::unique_ptr<Worker>& worker : workers_) settle(*worker.*list);
  }
  all.Truncate(0);
  for (const std::unique_ptr<Worker>& worker : workers_) {
    all.Append(*worker.*list);
    (*worker.*list).Truncate(0);
  }
}

void ArrayRetrograde::WidenDistances() {
  Array<uint8_t> bytes(budget_, 2 * distance_bytes_.size());
  const CodeArray wider = {bytes.begin(), 2 * distances_.bytes};
  for (size_t i = 0; i < marks_.size(); ++i) wider.Set(i, distances_[i]);
  distance_bytes_ = std::move(bytes);
  distances_ = wider;
}

std::optional<Value> ArrayRetrograde::Known(uint64_t index) const {
  const PointMark mark = marks_[index];
  if (mark == PointMark::kWon || mark == PointMark::kLost) {
    return Value{mark == PointMark::kWon ? kWin : kLoss, static_cast<int64_t>(distances_[index])};
  }
  if (mark == PointMark::kDrawn || (won_.empty() && lost_.empty())) return Value{kDraw};
  return std::nullopt;
}

}  // namespace zermelo
