#include "server/scheduling/scheduler.h"

#include <gtest/gtest.h>
#include <pthread.h>

#include <future>
#include <latch>

namespace zermelo::server {
namespace {

constexpr Limits kOneAtATime{.memory_bytes = 1000, .threads = 2, .running = 1, .queued = 1};
constexpr v1::ErrorReason kAnswered = v1::ERROR_REASON_UNSPECIFIED;

struct Submitted {
  std::shared_ptr<Task> task;
  std::future<v1::ErrorReason> end;
};

Submitted Submit(Scheduler& scheduler, const std::function<void(Budget&)>& work,
                 const v1::Budget& budget = {}, std::function<void(v1::Progress)> watch = {}) {
  const auto ended = std::make_shared<std::promise<v1::ErrorReason>>();
  Submitted submitted{.end = ended->get_future()};
  submitted.task =
      scheduler.Submit({.budget = budget,
                        .work = [work](Budget& meter, const std::stop_token&) { work(meter); },
                        .on_progress = std::move(watch),
                        .on_end =
                            [ended](const std::optional<wire::Failure>& failure) {
                              ended->set_value(failure ? failure->reason : kAnswered);
                            }});
  return submitted;
}

void Nothing(Budget& /*budget*/) {}

// Has a worker that can be held in a step which polls nothing, as a long GMP call does.
class SchedulerTest : public testing::Test {
 protected:
  void TearDown() override { released.count_down(); }

  Submitted HoldTheWorker(const v1::Budget& budget = {}) {
    return Submit(
        scheduler,
        [this](Budget&) {
          held.count_down();
          released.wait();
        },
        budget);
  }

  std::latch held{1};
  std::latch released{1};
  Scheduler scheduler{kOneAtATime};
};

TEST_F(SchedulerTest, ACancelledTaskEndsWhileItsWorkIsStuck) {
  Submitted stuck = HoldTheWorker();
  held.wait();
  stuck.task->Abort({v1::ERROR_REASON_CANCELLED, ""});
  EXPECT_EQ(stuck.end.get(), v1::ERROR_REASON_CANCELLED);
}

TEST_F(SchedulerTest, TheTimeLimitEndsStuckAndQueuedTasks) {
  v1::Budget budget;
  budget.mutable_time_limit()->set_nanos(100'000'000);
  Submitted stuck = HoldTheWorker(budget);
  Submitted queued = Submit(scheduler, Nothing, budget);
  EXPECT_EQ(stuck.end.get(), v1::ERROR_REASON_OUT_OF_TIME);
  EXPECT_EQ(queued.end.get(), v1::ERROR_REASON_OUT_OF_TIME);
}

TEST_F(SchedulerTest, AFullQueueRefusesUntilAPlaceIsGivenUp) {
  HoldTheWorker();
  const Submitted queued = Submit(scheduler, Nothing);
  EXPECT_EQ(Submit(scheduler, Nothing).end.get(), v1::ERROR_REASON_QUEUE_FULL);
  queued.task->Abort({v1::ERROR_REASON_CANCELLED, ""});
  EXPECT_FALSE(Submit(scheduler, Nothing).task->ended());
}

TEST_F(SchedulerTest, ProgressSaysThatATaskIsQueued) {
  HoldTheWorker();
  const auto phase = std::make_shared<std::promise<std::string>>();
  Submit(scheduler, Nothing, {}, [phase, first = true](const v1::Progress& progress) mutable {
    if (std::exchange(first, false)) phase->set_value(progress.phase());
  });
  EXPECT_EQ(phase->get_future().get(), "queued");
}

TEST_F(SchedulerTest, StoppingEndsEveryTaskAndRefusesMore) {
  Submitted stuck = HoldTheWorker();
  Submitted queued = Submit(scheduler, Nothing);
  scheduler.Stop();
  EXPECT_EQ(stuck.end.get(), v1::ERROR_REASON_UNAVAILABLE);
  EXPECT_EQ(queued.end.get(), v1::ERROR_REASON_UNAVAILABLE);
  EXPECT_EQ(Submit(scheduler, Nothing).end.get(), v1::ERROR_REASON_UNAVAILABLE);
}

TEST_F(SchedulerTest, TheServersLimitsCapABudget) {
  const auto granted = [this](uint64_t memory, uint32_t threads) {
    v1::Budget budget;
    budget.set_memory_bytes(memory);
    budget.set_threads(threads);
    std::pair<size_t, int> got;
    Submit(
        scheduler, [&](Budget& meter) { got = {meter.memory_left(), meter.threads()}; }, budget)
        .end.wait();
    return got;
  };
  EXPECT_EQ(granted(0, 0), std::pair(size_t{1000}, 2));
  EXPECT_EQ(granted(5000, 9), std::pair(size_t{1000}, 2));
  EXPECT_EQ(granted(10, 1), std::pair(size_t{10}, 1));
}

TEST_F(SchedulerTest, AnyExceptionBecomesAReason) {
  EXPECT_EQ(Submit(scheduler, [](Budget&) { throw std::bad_alloc(); }).end.get(),
            v1::ERROR_REASON_OUT_OF_MEMORY);
  EXPECT_EQ(Submit(scheduler, [](Budget&) { throw std::logic_error("fault"); }).end.get(),
            v1::ERROR_REASON_INTERNAL);
}

TEST_F(SchedulerTest, WorkersHaveGenerousStacks) {
  size_t bytes = 0;
  Submit(scheduler, [&](Budget&) {
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &bytes);
    pthread_attr_destroy(&attributes);
  }).end.wait();
  EXPECT_GE(bytes, size_t{32} << 20);
}

}  // namespace
}  // namespace zermelo::server
