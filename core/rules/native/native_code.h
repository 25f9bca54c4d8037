#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/rules/native/compilation.h"
#include "core/rules/native/mode.h"
#include "core/rules/native/translate.h"

namespace zermelo::rules {

// The compiled rules of one game, which all its referees share. It decides when to compile, and
// does so on a thread that nobody has to wait for. Thread-safe.
class NativeCode {
 public:
  struct Version {
    Widths widths;
    MachineCode code;
  };

  // The code is charged to `budget`. `widths` are the first to try, if not those of the fields.
  NativeCode(const BoundRules& rules, NativeMode mode, Budget& budget,
             std::optional<Widths> widths = {}, std::optional<Kernel> kernel = {});

  // That of a kernel with the same rules, which lasts as long as this.
  NativeCode& For(Kernel kernel);
  // Whether it is known that there will never be any.
  bool has_failed() const { return has_failed_.load(std::memory_order_relaxed); }
  // Those that the rules have needed so far.
  Widths widths();
  // Until that has ended, the interpreter's time counts for nothing, as its work is about to.
  void WaitBehind(std::weak_ptr<const Compilation> other);

  NativeMode mode() const { return mode_; }

  // The latest, or null. Every version lasts as long as this object.
  const Version* version() const { return latest_.load(std::memory_order_acquire); }

  // The interpreter has spent this much more time on the rules.
  void NoteTime(std::chrono::nanoseconds time);
  void NoteBail(const Version& version, Bail why);

  // Compiles whatever is wanted, however little time has been spent, while it polls `budget`.
  // Throws if LLVM fails.
  void Await(Budget& budget);

 private:
  bool IsBehind();
  void Start();
  void Adopt();

  const BoundRules rules_;
  const NativeMode mode_;
  const std::optional<Kernel> kernel_;
  Budget& budget_;
  std::atomic<bool> has_failed_ = false;

  std::atomic<const Version*> latest_ = nullptr;

  std::mutex mutex_;
  MemoryCharge charge_;
  std::optional<Selection> selection_;
  std::optional<Widths> wanted_, started_;
  std::chrono::nanoseconds spent_{0};  // Since the latest version came.
  std::unique_ptr<Compilation> pending_;
  std::vector<std::unique_ptr<Version>> versions_;
  std::weak_ptr<const Compilation> ahead_;
  std::map<Kernel, std::unique_ptr<NativeCode>> kernels_;
};

}  // namespace zermelo::rules
