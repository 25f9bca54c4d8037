#include "core/base/alarm.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

namespace zermelo {
namespace {

class AlarmThread {
 public:
  using Key = std::pair<Alarm::Clock::time_point, const Alarm*>;

  // Never destroyed, since alarms may outlive main().
  static AlarmThread& Get() {
    static auto* const instance = new AlarmThread;
    return *instance;
  }

  void Add(const Key& key, std::function<void()> ring) {
    const std::scoped_lock lock(mutex_);
    const auto added = waiting_.emplace(key, std::move(ring)).first;
    if (added == waiting_.begin()) changed_.notify_one();
  }

  void Remove(const Key& key) {
    const std::scoped_lock lock(mutex_);
    waiting_.erase(key);
  }

 private:
  AlarmThread() { std::thread(&AlarmThread::Run, this).detach(); }

  [[noreturn]] void Run() {
    std::unique_lock lock(mutex_);
    while (true) {
      if (waiting_.empty()) {
        changed_.wait(lock);
      } else if (const auto next = waiting_.begin()->first.first; next > Alarm::Clock::now()) {
        changed_.wait_until(lock, next);
      } else {
        waiting_.extract(waiting_.begin()).mapped()();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Key, std::function<void()>> waiting_;
};

}  // namespace

Alarm::Alarm(Clock::time_point when, std::function<void()> ring) : when_(when) {
  AlarmThread::Get().Add({when_, this}, std::move(ring));
}

Alarm::~Alarm() { AlarmThread::Get().Remove({when_, this}); }

}  // namespace zermelo
