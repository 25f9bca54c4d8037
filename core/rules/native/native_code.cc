#include "core/rules/native/native_code.h"

#include <utility>

#include "core/base/error.h"

namespace zermelo::rules {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""us;

// About what compiling takes. Spending as much beforehand wastes at most half of the time.
constexpr auto kLeastCompileTime = 20ms;
constexpr auto kCompileTimePerWeight = 200us;

}  // namespace

NativeCode::NativeCode(const BoundRules& rules, NativeMode mode, Budget& budget,
                       std::optional<Widths> widths, std::optional<Kernel> kernel)
    : rules_(rules),
      mode_(mode),
      kernel_(kernel),
      budget_(budget),
      charge_(budget),
      wanted_(widths) {}

NativeCode& NativeCode::For(Kernel kernel) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<NativeCode>& code = kernels_[kernel];
  if (code == nullptr) {
    code = std::make_unique<NativeCode>(rules_, mode_, budget_, wanted_, kernel);
    code->ahead_ = ahead_;
    code->spent_ = started_ ? std::chrono::nanoseconds(1000ms) : spent_;
  }
  return *code;
}

void NativeCode::WaitBehind(std::weak_ptr<const Compilation> other) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [kernel, code] : kernels_) code->WaitBehind(other);
  ahead_ = std::move(other);
}

Widths NativeCode::widths() {
  const std::scoped_lock lock(mutex_);
  return wanted_.value_or(Widths::For(rules_.layout));
}

void NativeCode::NoteTime(std::chrono::nanoseconds time) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || mode_ != NativeMode::kAuto) return;
  if (const auto ahead = ahead_.lock(); ahead != nullptr && !ahead->WaitFor(0ms)) return;
  spent_ += time;
  if (pending_ != nullptr) {
    if (!pending_->WaitFor(0ms)) return;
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
      if (pending_ == nullptr && IsBehind()) Start();
      if (pending_ == nullptr) return;
      if (pending_->WaitFor(1ms)) Adopt();
    }
    budget.Poll();
  }
}

// Whether there is something new to compile.
bool NativeCode::IsBehind() {
  if (!selection_) selection_ = Select(rules_);
  if (!wanted_) wanted_ = Widths::For(rules_.layout);
  if (kernel_ && !selection_->is_whole) has_failed_ = true;
  return !has_failed_ && !selection_->entries.empty() && started_ != wanted_;
}

void NativeCode::Start() {
  started_ = wanted_;
  try {
    charge_.Add(Compilation::BytesFor(selection_->weight));
  } catch (const Error&) {
    return;  // The interpreter needs less.
  }
  pending_ =
      std::make_unique<Compilation>(Translate(rules_, {selection_->entries, *wanted_, kernel_}));
}

void NativeCode::Adopt() {
  const std::unique_ptr<Compilation> ended = std::move(pending_);
  versions_.push_back(std::make_unique<Version>(Version{*started_, ended->code()}));
  latest_.store(versions_.back().get(), std::memory_order_release);
  spent_ = {};
}

}  // namespace zermelo::rules
