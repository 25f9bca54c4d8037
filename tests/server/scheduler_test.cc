#include "server/scheduling/scheduler.h"

#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <future>

#include "server/scheduling/cgroup.h"
#include "tests/e2e/await.h"

namespace zermelo::server {
namespace {

constexpr Limits kOneAtATime{.memory_bytes = 1000, .threads = 2, .running = 1, .queued = 1};
constexpr v1::ErrorReason kAnswered = v1::ERROR_REASON_UNSPECIFIED;

struct Submitted {
  v1::ErrorReason AwaitEnd() { return e2e::AwaitValue(std::move(end)); }

  std::shared_ptr<TaskHandle> handle;
  std::future<v1::ErrorReason> end;
};

// `spec` has all but the work and the result.
Submitted Submit(Scheduler& scheduler, const std::function<void(Budget&)>& work,
                 TaskSpec spec = {}) {
  const auto ended = std::make_shared<std::promise<v1::ErrorReason>>();
  Submitted submitted{.end = ended->get_future()};
  spec.work = [work](const Attempt& attempt) {
    work(attempt.budget);
    return std::string("answer");
  };
  spec.on_end = [ended](const TaskResult& result) {
    EXPECT_TRUE(result.failure || std::any_cast<std::string>(result.answer) == "answer");
    ended->set_value(result.failure ? result.failure->reason : kAnswered);
  };
  submitted.handle = scheduler.Submit(std::move(spec));
  return submitted;
}

void Endless(Budget& budget) {
  while (true) {
    budget.Poll();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

int Niceness() { return getpriority(PRIO_PROCESS, gettid()); }

void Nothing(Budget& /*budget*/) {}

// Has a worker that can be held in a step which polls nothing, as a long GMP call does.
class SchedulerTest : public testing::Test {
 protected:
  void TearDown() override { Release(); }

  void Release() { released = true; }

  Submitted HoldTheWorker(const v1::Budget& budget = {}) {
    return Submit(scheduler,
                  [this](Budget&) {
                    held = true;
                    e2e::Await([this] { return released.load(); });
                  },
                  {budget});
  }

  std::atomic<bool> held = false;
  std::atomic<bool> released = false;
  Scheduler scheduler{kOneAtATime};
};

TEST_F(SchedulerTest, ACancelledTaskEndsWhileItsWorkIsStuck) {
  Submitted stuck = HoldTheWorker();
  e2e::Await([this] { return held.load(); });
  stuck.handle->Abort({v1::ERROR_REASON_CANCELLED, ""});
  EXPECT_EQ(stuck.AwaitEnd(), v1::ERROR_REASON_CANCELLED);
}

TEST_F(SchedulerTest, TheTimeLimitEndsStuckAndQueuedTasks) {
  v1::Budget budget;
  budget.mutable_time_limit()->set_nanos(100'000'000);
  Submitted stuck = HoldTheWorker(budget);
  Submitted queued = Submit(scheduler, Nothing, {budget});
  EXPECT_EQ(stuck.AwaitEnd(), v1::ERROR_REASON_OUT_OF_TIME);
  EXPECT_EQ(queued.AwaitEnd(), v1::ERROR_REASON_OUT_OF_TIME);
}

TEST_F(SchedulerTest, AFullQueueRefusesUntilASlotIsReleased) {
  HoldTheWorker();
  const Submitted queued = Submit(scheduler, Nothing);
  EXPECT_EQ(Submit(scheduler, Nothing).AwaitEnd(), v1::ERROR_REASON_QUEUE_FULL);
  queued.handle->Abort({v1::ERROR_REASON_CANCELLED, ""});
  EXPECT_FALSE(Submit(scheduler, Nothing).handle->ended());
}

TEST_F(SchedulerTest, ProgressSaysThatATaskIsQueued) {
  HoldTheWorker();
  const auto phase = std::make_shared<std::promise<std::string>>();
  Submit(scheduler, Nothing,
         {.on_progress = [phase, first = true](const v1::Progress& progress) mutable {
           if (std::exchange(first, false)) phase->set_value(progress.phase());
         }});
  EXPECT_EQ(e2e::AwaitValue(phase->get_future()), "queued");
}

TEST_F(SchedulerTest, StoppingEndsEveryTaskAndRefusesMore) {
  Submitted stuck = HoldTheWorker();
  Submitted queued = Submit(scheduler, Nothing);
  scheduler.Stop();
  EXPECT_EQ(stuck.AwaitEnd(), v1::ERROR_REASON_UNAVAILABLE);
  EXPECT_EQ(queued.AwaitEnd(), v1::ERROR_REASON_UNAVAILABLE);
  EXPECT_EQ(Submit(scheduler, Nothing).AwaitEnd(), v1::ERROR_REASON_UNAVAILABLE);
}

TEST_F(SchedulerTest, TheServersLimitsCapABudget) {
  const auto granted = [this](uint64_t memory, uint32_t threads) {
    v1::Budget budget;
    budget.set_memory_bytes(memory);
    budget.set_threads(threads);
    std::pair<size_t, int> got;
    Submit(scheduler, [&](Budget& meter) { got = {meter.memory_left(), meter.threads()}; },
           {budget})
        .AwaitEnd();
    return got;
  };
  EXPECT_EQ(granted(0, 0), std::pair(size_t{1000}, 2));
  EXPECT_EQ(granted(5000, 9), std::pair(size_t{1000}, 2));
  EXPECT_EQ(granted(10, 1), std::pair(size_t{10}, 1));
}

TEST_F(SchedulerTest, AnyExceptionBecomesAReason) {
  EXPECT_EQ(Submit(scheduler, [](Budget&) { throw std::bad_alloc(); }).AwaitEnd(),
            v1::ERROR_REASON_OUT_OF_MEMORY);
  EXPECT_EQ(Submit(scheduler, [](Budget&) { throw std::logic_error("fault"); }).AwaitEnd(),
            v1::ERROR_REASON_INTERNAL);
}

TEST_F(SchedulerTest, WorkersHaveGenerousStacks) {
  size_t bytes = 0;
  Submit(scheduler, [&](Budget&) {
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &bytes);
    pthread_attr_destroy(&attributes);
  }).AwaitEnd();
  EXPECT_GE(bytes, size_t{32} << 20);
}

TEST_F(SchedulerTest, IdenticalQuestionsShareWorkButNotTheirFates) {
  HoldTheWorker();
  std::atomic<int> runs = 0;
  const auto count = [&](Budget&) { ++runs; };
  v1::Budget brief;
  brief.mutable_time_limit()->set_nanos(1);
  Submitted leaves = Submit(scheduler, count, {.key = "same"});
  // The queue is full now, but these need no slot.
  Submitted hurried = Submit(scheduler, count, {.budget = brief, .key = "same"});
  std::array patient = {Submit(scheduler, count, {.key = "same"}),
                        Submit(scheduler, count, {.key = "same"})};
  EXPECT_EQ(Submit(scheduler, count, {.key = "other"}).AwaitEnd(), v1::ERROR_REASON_QUEUE_FULL);
  leaves.handle->Abort({v1::ERROR_REASON_CANCELLED, ""});
  EXPECT_EQ(leaves.AwaitEnd(), v1::ERROR_REASON_CANCELLED);
  EXPECT_EQ(hurried.AwaitEnd(), v1::ERROR_REASON_OUT_OF_TIME);
  Release();
  for (Submitted& each : patient) EXPECT_EQ(each.AwaitEnd(), kAnswered);
  EXPECT_EQ(runs, 1);
  EXPECT_EQ(scheduler.load().shared, 3);
}

TEST_F(SchedulerTest, SharedWorkStopsWhenItsLastCallerLeaves) {
  const std::array callers = {Submit(scheduler, Endless, {.key = "same"}),
                              Submit(scheduler, Endless, {.key = "same"})};
  for (const Submitted& caller : callers) caller.handle->Abort({v1::ERROR_REASON_CANCELLED, ""});
  EXPECT_EQ(Submit(scheduler, Nothing, {.key = "same"}).AwaitEnd(), kAnswered);
}

TEST_F(SchedulerTest, AdmittedWorkIsNeverRefusedForLackOfRoom) {
  HoldTheWorker();
  Submit(scheduler, Nothing);
  Submitted job = Submit(scheduler, Nothing, {.admitted = true});
  Release();
  EXPECT_EQ(job.AwaitEnd(), kAnswered);
}

TEST_F(SchedulerTest, OnlyAJobsTimeInTheQueueIsFree) {
  HoldTheWorker();
  v1::Budget budget;
  budget.mutable_time_limit()->set_nanos(300'000'000);
  v1::Budget longer;
  longer.mutable_time_limit()->set_nanos(400'000'000);
  Submitted call = Submit(scheduler, Nothing, {.budget = longer});
  Submitted job = Submit(scheduler, Nothing, {.budget = budget, .admitted = true});
  EXPECT_EQ(call.AwaitEnd(), v1::ERROR_REASON_OUT_OF_TIME);
  Release();
  EXPECT_EQ(job.AwaitEnd(), kAnswered);
}

TEST_F(SchedulerTest, ClosingRefusesNewWorkAndLetsTheRestFinish) {
  Submitted running = HoldTheWorker();
  Submitted queued = Submit(scheduler, Nothing);
  scheduler.Close();
  EXPECT_EQ(Submit(scheduler, Nothing, {.admitted = true}).AwaitEnd(),
            v1::ERROR_REASON_UNAVAILABLE);
  Release();
  EXPECT_EQ(running.AwaitEnd(), kAnswered);
  EXPECT_EQ(queued.AwaitEnd(), kAnswered);
}

TEST(Scheduler, ASmallQuestionPassesLongOnesWhichKeepTheirSlots) {
  std::atomic<int> goes = 0;
  std::atomic<bool> tried = false;
  Scheduler scheduler({.memory_bytes = 1000, .running = 1, .queued = 2, .trials = 1});
  const Submitted first = Submit(scheduler, Endless);
  Submitted second = Submit(scheduler, [&](Budget& budget) {
    if (++goes > 1) return;
    tried = true;
    Endless(budget);
  });
  e2e::Await([&] { return tried.load(); });
  EXPECT_EQ(Submit(scheduler, Nothing).AwaitEnd(), kAnswered);
  EXPECT_FALSE(second.handle->ended());
  first.handle->Abort({v1::ERROR_REASON_CANCELLED, ""});
  EXPECT_EQ(second.AwaitEnd(), kAnswered);
  EXPECT_EQ(goes, 2);
}

TEST(Scheduler, LongWorkSinksInPriorityAndLaterWorkDoesNot) {
  const int usual = Niceness();
  if (usual >= 19) GTEST_SKIP() << "there is no lower priority";
  Scheduler scheduler({.memory_bytes = 1000, .running = 1, .queued = 1, .long_work_nice = 1});
  int seen = 0;
  const auto look = [&](Budget&) { seen = Niceness(); };
  const auto until_lowered = [&](Budget&) { e2e::Await([&] { return Niceness() > usual; }); };
  EXPECT_EQ(Submit(scheduler, until_lowered).AwaitEnd(), kAnswered);
  Submit(scheduler, look, {.background = true}).AwaitEnd();
  EXPECT_EQ(seen, usual + 1);
  Submit(scheduler, look).AwaitEnd();
  EXPECT_EQ(seen, usual);
}

// Work that releases its slot until it is told to go on, and then ends.
class Pausing {
 public:
  Pausing(Scheduler& scheduler, v1::Wait why) {
    handle_ = scheduler.Submit(
        {.work =
             [state = state_, why](const Attempt& attempt) {
               attempt.slot.Release(why);
               state->has_paused = true;
               e2e::Await([&] { return state->goes_on || attempt.stop.stop_requested(); });
               attempt.slot.Reacquire();
               return std::any();
             },
         .on_progress =
             [state = state_](const v1::Progress& progress) { state->wait = progress.wait(); },
         .on_end =
             [state = state_](const TaskResult& result) {
               state->end = result.failure ? result.failure->reason : kAnswered;
             }});
    e2e::Await([this] { return state_->has_paused || ended(); });
  }

  void GoOn() { state_->goes_on = true; }
  bool ended() const { return handle_->ended(); }
  void AwaitWait(v1::Wait wait) const {
    e2e::Await([&] { return state_->wait == wait; });
  }
  int AwaitEnd() const {
    e2e::Await([this] { return state_->end >= 0; });
    return state_->end;
  }

 private:
  struct State {
    std::atomic<bool> has_paused = false;
    std::atomic<bool> goes_on = false;
    std::atomic<v1::Wait> wait = v1::WAIT_UNSPECIFIED;
    std::atomic<int> end = -1;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
  std::shared_ptr<TaskHandle> handle_;
};

TEST(Scheduler, WorkThatWaitsHoldsNoSlotAndThenHasTheNextOne) {
  Scheduler scheduler({.memory_bytes = 1000, .running = 1, .queued = 1});
  Pausing paused(scheduler, v1::WAIT_READER);
  paused.AwaitWait(v1::WAIT_READER);
  const Submitted holder = Submit(scheduler, Endless);
  e2e::Await([&] { return scheduler.load().running == 1; });
  const Submitted queued = Submit(scheduler, Endless);
  EXPECT_FALSE(queued.handle->ended());
  paused.GoOn();
  paused.AwaitWait(v1::WAIT_PLACE);
  EXPECT_FALSE(paused.ended());
  holder.handle->Abort({v1::ERROR_REASON_CANCELLED, ""});
  EXPECT_EQ(paused.AwaitEnd(), kAnswered);
  e2e::Await([&] { return scheduler.load().running == 1 && scheduler.load().queued == 0; });
}

TEST(Scheduler, PastTheLimitOnPausedCallsTheLongestWithoutAReaderEndsOrElseTheNewest) {
  Scheduler scheduler({.memory_bytes = 1000, .running = 1, .queued = 1, .paused = 2});
  const Pausing spread(scheduler, v1::WAIT_WORKERS);
  const Pausing unread(scheduler, v1::WAIT_READER);
  const Pausing second(scheduler, v1::WAIT_WORKERS);
  EXPECT_EQ(unread.AwaitEnd(), v1::ERROR_REASON_QUEUE_FULL);
  EXPECT_EQ(Pausing(scheduler, v1::WAIT_WORKERS).AwaitEnd(), v1::ERROR_REASON_QUEUE_FULL);
  EXPECT_FALSE(spread.ended() || second.ended());
}

CgroupLimits LimitsUnder(const std::map<std::string, std::string>& files) {
  const std::filesystem::path root =
      testing::TempDir() + "zermelo-cgroup-" + std::to_string(getpid());
  for (const auto& [name, text] : files) {
    create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }
  const CgroupLimits limits = ReadCgroupLimits(root);
  remove_all(root);
  return limits;
}

TEST(Cgroup, TheTightestLimitOfEitherVersionHolds) {
  const CgroupLimits nested = LimitsUnder({{"proc/self/cgroup", "0::/a/b"},
                                           {"sys/fs/cgroup/a/memory.max", "5000"},
                                           {"sys/fs/cgroup/a/cpu.max", "max 100000"},
                                           {"sys/fs/cgroup/a/b/memory.max", "max"},
                                           {"sys/fs/cgroup/a/b/cpu.max", "250000 100000"}});
  EXPECT_EQ(nested.memory_bytes, 5000);
  EXPECT_EQ(nested.cores, 3);
  const CgroupLimits old =
      LimitsUnder({{"proc/self/cgroup", "4:memory:/hidden\n1:cpu,cpuacct:/x"},
                   {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000"},
                   {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1"},
                   {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"},
                   {"sys/fs/cgroup/cpu,cpuacct/x/cpu.cfs_quota_us", "50000"},
                   {"sys/fs/cgroup/cpu,cpuacct/x/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(old.memory_bytes, 7000);
  EXPECT_EQ(old.cores, 1);
  EXPECT_EQ(LimitsUnder({}).cores, CgroupLimits().cores);
}

}  // namespace
}  // namespace zermelo::server
