// Threads take blocks of indexes in order, and each publishes how far it has come. One that needs a
// value from an earlier block puts that point off, tries some more, and then waits until the
// earlier blocks have got further.
//
// A block is a slice of the box across its outer axes, if it has such. Most moves from one lead to
// the same place in earlier slices, or before it, so that threads follow each other closely. In a
// line, a block is one job. The clock sets only the size of a job, which changes no value.

#include "core/engines/fill/filler.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <thread>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/engines/fill/direction_race.h"
#include "core/engines/fill/mark_splits.h"

namespace zermelo {
namespace {

using FillClock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kJobTime(24);
constexpr std::chrono::microseconds kFillAloneFor(400);
constexpr std::chrono::microseconds kLongWait(1500);
constexpr uint64_t kLongestJob = 1 << 13;
constexpr uint64_t kMostPutOff = 32;
constexpr uint64_t kIdle = UINT64_MAX;

uint64_t SliceOf(const ArrayForm& form, const Coordinates& coordinates) {
  constexpr uint64_t kLeastSlices = 32;
  constexpr uint64_t kLeastSlice = 256;
  const uint64_t most = std::min(form.box.size / kLeastSlices, uint64_t{1} << 22);
  uint64_t slice = 0;
  for (size_t i = kTurnAxis + 1; i < form.box.count; ++i) {
    const Axis& axis = form.box.axes[i];
    if (axis.stride > most) continue;
    const uint64_t digits =
        coordinates.ranges()[i].is_mask ? std::min(most / axis.stride, axis.size) : 1;
    slice = std::max(slice, axis.stride * std::bit_floor(digits));
  }
  return slice < kLeastSlice ? 0 : slice;
}

}  // namespace

// Of one call of FillTo.
struct Filler::Shared {
  struct alignas(64) Place {
    std::atomic<uint64_t> at = kIdle;  // All of its thread's block before this is done.
  };

  // The first index below `block` that may not be done, or else `block`.
  uint64_t DoneBefore(uint64_t block) const {
    for (const Place& place : places) block = std::min(block, place.at.load());
    return block;
  }

  uint64_t end;
  std::vector<Place> places;
  alignas(64) std::atomic<uint64_t> next;
  alignas(64) std::atomic<bool> is_stopped = false;
  std::atomic<int> long_waits = 0;  // Recent ones.
};

class Filler::Worker {
 public:
  explicit Worker(const Filler& filler)
      : filler_(filler),
        loop_(filler.code_.NewLoop(filler.budget_)),
        reached_(filler.budget_, filler.grundy_values_),
        stretches_(filler.budget_) {
    constexpr uint64_t kLeastStretches = 1 << 16;
    job_.mark_splits = SplitMarker();
    // Together they take at most half as much as the array.
    job_.stretches.most = kLeastStretches + filler.slots_.count() / 2 /
                                                sizeof(WinStretches::Stretch) /
                                                filler.workers_.size();
  }

  // Takes blocks until there are none, or it is of no use, or it is `until`. Returns false if the
  // filling must be given up.
  bool Work(Shared& shared, size_t number, FillClock::time_point until) {
    constexpr uint64_t kBlocksToJudge = 256;
    std::atomic<uint64_t>& place = shared.places[number].at;
    const absl::Cleanup report = [&] { Report(); };
    uint64_t taken = 0;
    done_early_ = 0;
    for (uint64_t blocks = 1; now_ < until && !shared.is_stopped; ++blocks) {
      uint64_t first = shared.next;
      uint64_t end = 0;
      do {
        place = first;
        const uint64_t size = filler_.slice_ != 0 ? filler_.slice_ : step_;
        end = std::min(shared.end, (first / size + 1) * size);
      } while (first < shared.end && !shared.next.compare_exchange_weak(first, end));
      if (first >= shared.end) break;
      if (!FillBlock(shared, place, first, end)) return !must_give_up_;
      taken += end - first;
      // If each value waits for the last, only one thread is of use.
      if (number > 0 && blocks >= kBlocksToJudge && done_early_ < taken / 16) break;
      if (number > 0) RestIfCrowded(shared, place);
    }
    place = kIdle;
    return true;
  }

  bool has_overflowed() const { return job_.has_overflowed; }
  void RestartClock() { now_ = FillClock::now(); }

 private:
  // On a machine with more threads than cores, each waits in turn for one that is not running,
  // which is slower than one thread alone.
  void RestIfCrowded(Shared& shared, std::atomic<uint64_t>& place) {
    constexpr int kLongWaitsToRest = 4;
    constexpr int kMillisecondsOfRest = 100;
    constexpr std::chrono::milliseconds kRecent(32);
    const bool is_crowded = shared.long_waits >= kLongWaitsToRest;
    if (!is_crowded && now_ < counted_from_ + kRecent) return;
    place = kIdle;
    for (int i = 0;
         is_crowded && i < kMillisecondsOfRest && !shared.is_stopped && shared.next < shared.end;
         ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    shared.long_waits = 0;
    counted_from_ = now_ = FillClock::now();
  }

  // Returns false if it was stopped.
  bool FillBlock(Shared& shared, std::atomic<uint64_t>& place, uint64_t first, uint64_t end) {
    const uint64_t longest = filler_.slice_ != 0 ? filler_.slice_ / 8 : kLongestJob;
    uint64_t tried = first;
    for (uint64_t at = first; at < end;) {
      const uint64_t before = shared.DoneBefore(first);
      const uint64_t stop = std::min(end, at + std::min(step_, longest));
      const uint64_t reached = RunJob(at, stop, before == first, at < tried);
      if (must_give_up_) return false;
      tried = std::max(tried, stop);
      if (before < first) done_early_ += reached - at;
      unreported_ += reached - at;
      place.store(at = reached, std::memory_order_release);
      if (reached < stop && before < first &&
          !Await(shared, first, std::min(first, before + std::min(step_, longest)))) {
        return false;
      }
    }
    return true;
  }

  // Gives the first index that is not done.
  uint64_t RunJob(uint64_t at, uint64_t stop, bool is_foremost, bool is_repeated) {
    if (job_.attempt > UINT32_MAX / 2) {
      std::ranges::fill(reached_, 0);
      job_.attempt = 0;
    }
    job_.codes = filler_.codes_;
    job_.left_out = filler_.slots_.left_out();
    job_.at = at;
    job_.end = stop;
    job_.most_put_off = is_foremost ? 0 : kMostPutOff;
    job_.first_put_off = FillJob::kNonePutOff;
    job_.is_repeated = is_repeated;
    job_.goes_backwards = race_.goes_backwards();
    const bool is_trial = race_.is_trial();
    job_.reached = reached_.begin();
    job_.reached_count = reached_.size();
    if (job_.stretches.wanted > job_.stretches.size) GrowStretches();
    const ArrayLoop::Stop how = loop_->Run(&job_, stop - at);
    const FillClock::time_point began = std::exchange(now_, FillClock::now());
    const uint64_t count = job_.at == stop && !is_repeated ? stop - at : 0;
    if (filler_.form_.tries_backwards != 0) race_.AddJob(count, now_ - began);
    if (!is_trial) Pace(count, now_ - began);
    if (how == ArrayLoop::Stop::kTooLong && !is_trial) {
      must_give_up_ = stop - at == 1;
      step_ = 1;
    }
    if (how == ArrayLoop::Stop::kFailed && is_foremost) Fail();
    return std::min(job_.at, job_.first_put_off);
  }

  void GrowStretches() {
    WinStretches& stretches = job_.stretches;
    try {
      stretches_.Resize(stretches.wanted);
    } catch (const Error&) {
      filler_.budget_.Poll();  // They only save time.
      stretches.most = stretches.wanted = stretches.size;
    }
    stretches.pool = stretches_.begin();
    stretches.size = stretches_.size();
  }

  // `count` is how many new indexes the job went through, if it did all.
  void Pace(uint64_t count, FillClock::duration took) {
    constexpr uint64_t kJobsPerReport = 64;
    if (took > 2 * kJobTime) step_ = std::max<uint64_t>(step_ / 2, 1);
    if (took < kJobTime / 2 && count == step_) step_ = std::min(2 * step_, kLongestJob);
    if (++jobs_ % kJobsPerReport == 0) Report();
  }

  // An exception costs as much as hundreds of points.
  void Fail() {
    constexpr uint64_t kFreeFailures = 4096;
    constexpr uint64_t kPointsPerFailure = 256;
    must_give_up_ = ++failures_ > kFreeFailures + job_.at / kPointsPerFailure;
    CodeArray{filler_.codes_, filler_.form_.value_bytes}.Set(filler_.slots_.Of(job_.at++),
                                                             kNeverKnown);
  }

  // Returns false if it was stopped.
  bool Await(Shared& shared, uint64_t block, uint64_t wanted) {
    constexpr int kSpinsBeforeYielding = 2000;
    for (int spins = 0; shared.DoneBefore(block) < wanted; ++spins) {
      if (shared.is_stopped) return false;
      if (spins < kSpinsBeforeYielding) continue;
      filler_.budget_.Poll();
      std::this_thread::yield();
      spins = kSpinsBeforeYielding;
    }
    const FillClock::time_point began = std::exchange(now_, FillClock::now());
    if (now_ - began > kLongWait) ++shared.long_waits;
    return true;
  }

  void Report() {
    Progress& progress = filler_.budget_.progress();
    progress.AddPositions(std::exchange(unreported_, 0));
    progress.SetFraction(static_cast<double>(job_.at) /
                         static_cast<double>(filler_.form_.box.size));
  }

  const Filler& filler_;
  std::unique_ptr<ArrayLoop> loop_;
  Array<uint32_t> reached_;
  Array<WinStretches::Stretch> stretches_;
  FillJob job_;
  DirectionRace race_;
  FillClock::time_point now_;
  FillClock::time_point counted_from_;
  uint64_t step_ = 16;  // The indexes in a job. It is a power of two.
  uint64_t jobs_ = 0;
  uint64_t unreported_ = 0;
  uint64_t done_early_ = 0;  // While earlier blocks were not.
  uint64_t failures_ = 0;
  bool must_give_up_ = false;
};

Filler::Filler(const ArrayCode& code, const ArrayForm& form, const Coordinates& coordinates,
               const Slots& slots, void* codes, uint64_t grundy_values, Budget& budget)
    : code_(code),
      form_(form),
      slots_(slots),
      codes_(codes),
      grundy_values_(grundy_values),
      budget_(budget),
      slice_(SliceOf(form, coordinates)) {}

Filler::~Filler() = default;

void Filler::FillTo(uint64_t end) {
  if (end <= done_ || has_given_up_) return;
  const auto threads = static_cast<size_t>(budget_.threads());
  workers_.resize(std::max(workers_.size(), threads));
  Shared shared = {.end = end, .places = std::vector<Shared::Place>(threads), .next = done_};
  std::atomic<bool> must_give_up = false;
  const absl::Cleanup note = [&] {
    done_ = shared.DoneBefore(shared.next);
    has_given_up_ = must_give_up;
  };
  const auto work = [&](size_t number, FillClock::time_point until) {
    absl::Cleanup stop = [&] { shared.is_stopped = true; };
    std::unique_ptr<Worker>& worker = workers_[number];
    if (worker == nullptr) worker = std::make_unique<Worker>(*this);
    worker->RestartClock();
    if (worker->Work(shared, number, until)) {
      std::move(stop).Cancel();
    } else {
      must_give_up = true;
    }
  };
  work(0, FillClock::now() + kFillAloneFor);
  if (shared.next == end || must_give_up) return;
  ParallelFor(budget_.threads(), threads,
              [&](int /*worker*/, size_t number) { work(number, FillClock::time_point::max()); });
}

bool Filler::has_overflowed() const {
  return std::ranges::any_of(workers_, [](const std::unique_ptr<Worker>& worker) {
    return worker != nullptr && worker->has_overflowed();
  });
}

}  // namespace zermelo
