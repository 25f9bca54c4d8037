#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/rules/native/jit.h"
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
             std::optional<Widths> widths = {});
  ~NativeCode() { abandoned_.request_stop(); }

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
  std::atomic<const Version*> latest_ = nullptr;

  std::mutex mutex_;
  MemoryCharge charge_;
  std::optional<Selection> selection_;
  std::optional<Widths> wanted_, started_;
  std::chrono::nanoseconds spent_{0};  // Since the latest version came.
  std::future<std::unique_ptr<Version>> pending_;
  std::vector<std::unique_ptr<Version>> versions_;
  std::stop_source abandoned_{std::nostopstate};
};

}  // namespace zermelo::rules
