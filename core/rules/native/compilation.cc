#include "core/rules/native/compilation.h"

#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

#include "core/rules/native/failure_listener.h"

namespace zermelo::rules {
namespace {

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

Compilation::Compilation(ModuleText module) {
  std::packaged_task job([text = std::move(module)] {
    try {
      return MachineCode(text);
    } catch (const std::runtime_error& error) {
      ReportCompileFailure(error.what());
      throw;
    }
  });
  code_ = job.get_future();
  std::thread([job = std::move(job), abandoned = abandoned_.get_token()]() mutable {
    const std::scoped_lock lock(CompilerMutex());
    if (!abandoned.stop_requested()) job();
    job = {};  // If its owner has gone, this frees the code.
  }).detach();
}

bool Compilation::WaitFor(std::chrono::milliseconds time) const {
  return code_.wait_for(time) == std::future_status::ready;
}

}  // namespace zermelo::rules
