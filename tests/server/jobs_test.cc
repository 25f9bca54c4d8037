// Submitting, watching, scheduling and resuming jobs.

#include <gmock/gmock.h>

#include <future>

#include "server/jobs/states.h"
#include "tests/server/jobs_fixture.h"

namespace zermelo::server {
namespace {

using e2e::Await;
using testing::ElementsAre;

TEST_F(JobsTest, AnAnswerIsKeptAcrossRestarts) {
  Start();
  const std::string id = Submit(kSmall);
  EXPECT_EQ(Watch(id).result.solve().score(), "-157");
  Start();
  const v1::Job job = manager->Get(id);
  EXPECT_EQ(job.result().solve().score(), "-157");
  EXPECT_EQ(job.starts(), 1);
  EXPECT_FALSE(job.has_expire_time());
  EXPECT_EQ(manager->Cancel(id).state(), v1::JOB_STATE_SUCCEEDED);
  options.retention = std::chrono::days(7);
  Start();
  EXPECT_EQ(manager->Get(id).expire_time().seconds() - job.finish_time().seconds(), 7 * 24 * 3600);
}

TEST_F(JobsTest, AJobThatFinishedLongAgoIsKeptByDefault) {
  Start();
  const std::string old = Submit(kSmall);
  Watch(old);
  manager.reset();
  RunSql("UPDATE jobs SET finish_ms = 1");
  Start();
  Watch(Submit(kSmall));
  manager->runner().Stop();  // The round that started that job has tidied the store too.
  EXPECT_EQ(StateOf(old), v1::JOB_STATE_SUCCEEDED);
}

TEST_F(JobsTest, ABigAnswerComesWholeButOnlyToWatchers) {
  Start();
  const std::string id =
      Submit(R"(game {name: "hundred"} solve {} settings {name: "pool" value: "1"}
                                   settings {name: "target" value: "400000"})");
  EXPECT_EQ(Watch(id).result.solve().line_size(), 400'000);
  EXPECT_FALSE(manager->Get(id).has_result());
}

TEST_F(JobsTest, ABadQueryIsRefusedAtOnce) {
  Open();
  EXPECT_EQ(ReasonOf([&] { Submit(R"(game {name: "chess"} solve {})"); }),
            v1::ERROR_REASON_UNKNOWN_GAME);
  EXPECT_EQ(ReasonOf([&] { Submit(kSmall + R"(after: "7")"); }), v1::ERROR_REASON_BAD_MOVE);
  EXPECT_EQ(ReasonOf([&] { Submit(kSweep); }), v1::ERROR_REASON_BAD_REQUEST);
  EXPECT_EQ(ReasonOf([&] { Submit(kSmall + "budget {time_limit {}}"); }),
            v1::ERROR_REASON_BAD_REQUEST);
  EXPECT_THROW(Submit(kSweep + R"(sweep {where: "1 +"})"), Refusal);
  EXPECT_EQ(manager->List({}).jobs_size(), 0);
}

TEST_F(JobsTest, AKeyNamesOneJobUntilThatIsDeleted) {
  options.unfinished = 1;
  Open();
  const std::string key = "'; DROP TABLE jobs; --";
  const std::string id = Ask(kSmall, key).job().id();
  Open();
  EXPECT_EQ(Ask(kSmall, key).job().id(), id);
  EXPECT_FALSE(Ask(kSmall, key).created());
  EXPECT_EQ(ReasonOf([&] { Ask(kEndless, key); }), v1::ERROR_REASON_BAD_REQUEST);
  EXPECT_EQ(ReasonOf([&] { Submit(kSmall); }), v1::ERROR_REASON_QUEUE_FULL);
  manager->Delete(id);
  EXPECT_TRUE(Ask(kEndless, key).created());
}

TEST_F(JobsTest, PagesDoNotShiftAsJobsComeAndGo) {
  Open();
  const std::array ids = {Submit(kSmall), Submit(kSmall), Submit(kSmall), Submit(kSmall)};
  v1::ListJobsRequest request;
  request.set_page_size(2);
  const auto next_page = [&] {
    const v1::ListJobsResponse page = manager->List(request);
    request.set_page_token(page.next_page_token());
    std::vector<std::string> listed;
    for (const v1::Job& job : page.jobs()) listed.push_back(job.id());
    return listed;
  };
  EXPECT_THAT(next_page(), ElementsAre(ids[3], ids[2]));
  manager->Delete(ids[3]);
  Submit(kSmall);
  EXPECT_THAT(next_page(), ElementsAre(ids[1], ids[0]));
  EXPECT_EQ(request.page_token(), "");
  manager->Cancel(ids[1]);
  request.set_state(v1::JOB_STATE_CANCELLED);
  EXPECT_THAT(next_page(), ElementsAre(ids[1]));
  request.set_page_token("x");
  EXPECT_EQ(ReasonOf(next_page), v1::ERROR_REASON_BAD_REQUEST);
}

TEST_F(JobsTest, CancellingOrDeletingStopsTheWorkAndTellsWatchers) {
  Start();
  for (const auto reason : {v1::ERROR_REASON_CANCELLED, v1::ERROR_REASON_UNKNOWN_JOB}) {
    const std::string id = Submit(kEndless);
    auto watcher = std::async(std::launch::async, [&] { return Watch(id).failure; });
    Await([&] { return manager->Get(id).progress().positions() > 0; });
    if (reason == v1::ERROR_REASON_CANCELLED) {
      manager->Cancel(id);
    } else {
      manager->Delete(id);
    }
    EXPECT_EQ(e2e::AwaitValue(std::move(watcher)), reason);
    Await([&] { return scheduler.load().running == 0; });
  }
}

TEST_F(JobsTest, BudgetsAndTheLimitOnOutputFailAJob) {
  options.output_bytes = 100'000;
  Start();
  EXPECT_EQ(Watch(Submit(kEndless + "budget {time_limit {nanos: 1000}}")).failure,
            v1::ERROR_REASON_OUT_OF_TIME);
  EXPECT_EQ(Watch(Submit(kEndless + "budget {memory_bytes: 9999}")).failure,
            v1::ERROR_REASON_OUT_OF_MEMORY);
  EXPECT_EQ(Watch(Submit(kEndlessRows)).failure, v1::ERROR_REASON_LIMIT_PASSED);
  Await([&] { return scheduler.load().running == 0; });
}

TEST_F(JobsTest, AStuckWatcherHoldsNothingUpAndWatchersAreLimited) {
  options.watchers = 1;
  Open();
  v1::WatchJobRequest request;
  request.set_id(Submit(kSweep + "sweep {}"));
  bool first = true;
  const e2e::Deadline deadline;
  manager->Watch(request, [&](const v1::WatchJobResponse& response) {
    deadline.Check();
    if (!std::exchange(first, false)) return;
    EXPECT_EQ(response.event().progress().phase(), "queued");
    EXPECT_EQ(Watch(request.id()).failure, v1::ERROR_REASON_QUEUE_FULL);
    manager->runner().Start();
    Await([&] { return StateOf(request.id()) == v1::JOB_STATE_SUCCEEDED; });
  });
  const uint64_t events = manager->Get(request.id()).events();
  const Watched last = Watch(request.id(), events - 1);
  EXPECT_TRUE(last.rows.empty() && last.result.has_sweep());
  EXPECT_EQ(Watch(request.id(), events + 1).failure, v1::ERROR_REASON_BAD_REQUEST);
}

TEST_F(JobsTest, FinishedJobsExpireAndTheirRoomIsFreed) {
  options.retention = std::chrono::milliseconds(1);
  Open();
  const std::string finished = Submit(kSmall);
  manager->store().Update(
      finished, [](v1::Job& job) { job.set_state(v1::JOB_STATE_SUCCEEDED); },
      std::vector<v1::Event>(40));
  const std::string unfinished = Submit(kEndless);
  EXPECT_FALSE(manager->store().DeleteExpired({}));
  manager->runner().Start();
  const SQLite::Database reader(file, SQLite::OPEN_READONLY, 5000);
  Await([&] {
    return !SQLite::Statement(reader, "SELECT 1 FROM queries WHERE job = 1").executeStep();
  });
  EXPECT_FALSE(SQLite::Statement(reader, "SELECT 1 FROM events").executeStep());
  EXPECT_EQ(Watch(finished).failure, v1::ERROR_REASON_UNKNOWN_JOB);
  EXPECT_FALSE(IsFinished(manager->Get(unfinished)));
}

// The checkpoints are false, which shows that the cells before them are not worked out again.
TEST_F(JobsTest, ASumGoesOnFromItsCheckpointWithTheTimeThatWasLeft) {
  Open();
  const std::string sum = Submit(kSweep + R"(sweep {sum: "target"})");
  const std::string late =
      Submit(R"(game {name: "binary-primes"} settings {name: "zeros" value: "1..9999"}
                                     sweep {sum: "score"} budget {time_limit {seconds: 1000}})");
  for (const std::string& id : {sum, late}) {
    manager->store().Update(id, [](v1::Job& job) {
      job.mutable_checkpoint()->set_cells(98);
      job.mutable_checkpoint()->set_count(7);
      job.mutable_checkpoint()->set_sum("100000000000000000000");
      job.mutable_checkpoint()->set_seconds(1000);
      job.mutable_checkpoint()->set_engine("formula");
      job.mutable_checkpoint()->set_native(true);
    });
  }
  Start();
  const v1::Result result = Watch(sum).result;
  EXPECT_EQ(result.sweep().sum(), "100000000000000000199");
  EXPECT_EQ(result.sweep().count(), 9);
  EXPECT_GE(result.seconds(), 1000);
  EXPECT_TRUE(result.native());
  EXPECT_EQ(result.engine(), "formula");
  EXPECT_EQ(Watch(late).failure, v1::ERROR_REASON_OUT_OF_TIME);
}

TEST_F(JobsTest, RowsAreNeitherLostNorRepeatedWhereverAJobWasCut) {
  for (const std::string& query :
       {kSweep + "sweep {}", std::string(R"(game {name: "binary-primes"} lines {})")}) {
    std::vector<v1::Row> rows;
    Budget budget;
    const v1::Result whole = Execute(QueryOf(query), budget, scheduler.cache(),
                                     [&](v1::Row row) { rows.push_back(std::move(row)); });
    for (const size_t kept : {size_t{1}, size_t{2}, rows.size() - 1, rows.size()}) {
      Open();
      const std::string id = Submit(query);
      v1::Event stored;
      stored.mutable_rows()->mutable_rows()->Add(rows.begin(),
                                                 rows.begin() + static_cast<int>(kept));
      const auto cut = [&](v1::Job& job) {
        job.set_rows(kept);
        if (!whole.has_sweep() || kept == 1) return;
        job.mutable_checkpoint()->set_cells(kept - 1);
        job.mutable_checkpoint()->set_count(kept - 1);
      };
      manager->store().Update(id, cut, {&stored, 1});
      Start();
      const Watched watched = Watch(id);
      ASSERT_EQ(watched.rows.size(), rows.size());
      for (size_t i = 0; i < rows.size(); ++i)
        EXPECT_EQ(watched.rows[i], rows[i].ShortDebugString());
      EXPECT_EQ(watched.result.sweep().DebugString(), whole.sweep().DebugString());
      EXPECT_EQ(watched.result.lines().count(), whole.lines().count());
    }
  }
}

TEST_F(JobsTest, ALastChanceIsTakenAloneAndAnOrderlyStopIsNoCrash) {
  options.crashes = 3;
  Open();
  const std::array ids = {Submit(kSmall), Submit(kEndless), Submit(kSmall)};
  Crash(ids[0], 3);
  Crash(ids[1], 2);
  Start();
  EXPECT_EQ(Watch(ids[0]).failure, v1::ERROR_REASON_JOB_CRASHED);
  Await([&] { return manager->Get(ids[1]).progress().positions() > 0; });
  EXPECT_EQ(StateOf(ids[2]), v1::JOB_STATE_QUEUED);
  Start();
  EXPECT_TRUE(Watch(ids[2]).result.has_solve());
  EXPECT_EQ(StateOf(ids[1]), v1::JOB_STATE_RUNNING);
}

// Work that holds a thread, and some memory, from when this returns until it is aborted.
std::shared_ptr<TaskHandle> Hog(Scheduler& scheduler, size_t bytes) {
  const auto holding = std::make_shared<std::atomic<bool>>();
  auto hog = scheduler.Submit({.work = [=](const Attempt& attempt) -> std::any {
                                 attempt.budget.Charge(bytes);
                                 for (*holding = true;;
                                      std::this_thread::sleep_for(std::chrono::milliseconds(2)))
                                   attempt.budget.Poll();
                               },
                               .on_end = [](const TaskResult& /*result*/) {}});
  Await([&] { return holding->load(); });
  return hog;
}

TEST_F(JobsTest, AJobWaitsForMemoryThatOthersHoldAndLetsLaterOnesStart) {
  options.running = 1;
  Start();
  const auto hog = Hog(scheduler, scheduler.limits().memory_bytes);
  const std::string id = Submit(kSmall);
  const std::string later = Submit(kSmall);
  Await([&] { return manager->Get(id).starts() > 1 || StateOf(id) == v1::JOB_STATE_FAILED; });
  Await([&] { return manager->Get(later).starts() > 0; });
  hog->Abort({v1::ERROR_REASON_CANCELLED, ""});
  EXPECT_EQ(Watch(id).result.solve().score(), "-157");
}

TEST_F(JobsTest, ASweepLeavesNoCellUnknownForMemoryThatOthersHold) {
  Start();
  // Enough is left to set the sweep up, but not to solve its cell.
  const auto hog = Hog(scheduler, scheduler.limits().memory_bytes - 600'000);
  const std::string id =
      Submit(R"(game {name: "connect-four"} settings {name: "width" value: "4..4"}
      settings {name: "height" value: "4"} sweep {print: "positions"})");
  Await([&] { return manager->Get(id).starts() > 1 || IsFinished(manager->Get(id)); });
  EXPECT_EQ(manager->Get(id).rows(), 1) << "the heading";
  hog->Abort({v1::ERROR_REASON_CANCELLED, ""});
  const v1::SweepResult sweep = Watch(id).result.sweep();
  EXPECT_EQ(sweep.count(), 1);
  EXPECT_EQ(sweep.unknown_cells(), 0);
}

TEST_F(JobsTest, AJobThatWaitsForAThreadIsShownAsQueued) {
  Open();
  const std::string id = Submit(kSmall);
  std::vector<std::shared_ptr<TaskHandle>> hogs(scheduler.limits().running);
  for (auto& hog : hogs) hog = Hog(scheduler, /*bytes=*/0);
  manager->runner().Start();
  Await([&] { return manager->Get(id).has_progress(); });
  EXPECT_EQ(StateOf(id), v1::JOB_STATE_QUEUED);
  for (const v1::JobState state : {v1::JOB_STATE_QUEUED, v1::JOB_STATE_RUNNING}) {
    v1::ListJobsRequest request;
    request.set_state(state);
    EXPECT_EQ(manager->List(request).jobs_size(), state == v1::JOB_STATE_QUEUED ? 1 : 0);
  }
  hogs[0]->Abort({v1::ERROR_REASON_CANCELLED, ""});
  EXPECT_EQ(Watch(id).result.solve().score(), "-157");
}

TEST_F(JobsTest, ASummaryTellsApartJobsThatDifferInMovesOrCondition) {
  Open();
  EXPECT_EQ(Ask(kSweep + R"(after: ["1", "2"] sweep {where: "target > 5"})", "").job().summary(),
            "sweep hundred target=1..100 --after 1,2 --where 'target > 5'");
}

}  // namespace
}  // namespace zermelo::server
