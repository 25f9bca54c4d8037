#include "core/rules/native/native_code.h"

#include <thread>
#include <utility>

#include "core/base/error.h"
#include "core/rules/native/failure_listener.h"

namespace zermelo::rules {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""us;

// About what compiling takes. Spending as much beforehand wastes at most half of the time.
constexpr auto kLeastCompileTime = 20ms;
constexpr auto kCompileTimePerWeight = 200us;

// About what a compiled module holds on to.
constexpr size_t kLeastCodeBytes = size_t{128} << 10;
constexpr size_t kCodeBytesPerWeight = 100;

// Modules are compiled one at a time, which bounds the memory and the cores that LLVM takes.
std::mutex& CompilerMutex() {
  static std::mutex& mutex = *new std::mutex;
  return mutex;
}

// LLVM must be at rest while exit() destroys its statics. The main thread's own objects go before
// those, so one of them takes the mutex for good.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it throws nothing.
[[maybe_unused]] const bool kExitWaits = [] {
  struct Wait {
    ~Wait() { CompilerMutex().lock(); }
  };
  thread_local const Wait kWait;
  return true;
}();

}  // namespace

NativeCode::NativeCode(const BoundRules& rules, NativeMode mode, Budget& budget,
                       std::optional<Widths> widths)
    : rules_(rules), mode_(mode), charge_(budget), wanted_(widths) {}

void NativeCode::NoteTime(std::chrono::nanoseconds time) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || mode_ != NativeMode::kAuto) return;
  spent_ += time;
  if (pending_.valid()) {
    if (pending_.wait_for(0ms) != std::future_status::ready) return;
    try {
      Adopt();
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the interpreter goes on.
    }
  } else if (spent_ >= kLeastCompileTime && IsBehind() &&
             spent_ >= kLeastCompileTime + selection_->weight * kCompileTimePerWeight) {
    Start();
  }
}

void NativeCode::NoteBail(const Version& version, Bail why) {
  const std::scoped_lock lock(mutex_);
  if (version.widths == wanted_) wanted_ = wanted_->After(why);
}

void NativeCode::Await(Budget& budget) {
  while (true) {
    {
      const std::scoped_lock lock(mutex_);
      if (!pending_.valid() && IsBehind()) Start();
      if (!pending_.valid()) return;
      if (pending_.wait_for(1ms) == std::future_status::ready) Adopt();
    }
    budget.Poll();
  }
}

// Whether there is something new to compile.
bool NativeCode::IsBehind() {
  if (!selection_) selection_ = Select(rules_);
  if (!wanted_) wanted_ = Widths::For(rules_.layout);
  return !selection_->entries.empty() && started_ != wanted_;
}

// The job holds nothing of the game, which may be gone before it ends.
void NativeCode::Start() {
  started_ = wanted_;
  try {
    charge_.Add(kLeastCodeBytes + selection_->weight * kCodeBytesPerWeight);
  } catch (const Error&) {
    return;  // The interpreter needs less.
  }
  abandoned_ = std::stop_source();
  std::packaged_task job([module = Translate(rules_, selection_->entries, *wanted_),
                          entries = selection_->entries, widths = *wanted_] {
    try {
      return std::make_unique<Version>(Version{widths, MachineCode(module, entries)});
    } catch (const std::runtime_error& error) {
      ReportCompileFailure(error.what());
      throw;
    }
  });
  pending_ = job.get_future();
  std::thread([job = std::move(job), abandoned = abandoned_.get_token()]() mutable {
    const std::scoped_lock lock(CompilerMutex());
    if (!abandoned.stop_requested()) job();
    job = {};  // If the game has gone, this frees the code.
  }).detach();
}

void NativeCode::Adopt() {
  versions_.push_back(std::exchange(pending_, {}).get());
  latest_.store(versions_.back().get(), std::memory_order_release);
  spent_ = {};
}

}  // namespace zermelo::rules
