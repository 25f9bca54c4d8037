// A server and its workers as their operator meets them, through a real broker.

#include <SQLiteCpp/Database.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <sstream>

#include "server/cluster/worker.h"
#include "server/log/log.h"
#include "tests/cluster/fixture.h"

namespace zermelo::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const Words kLong = {"sweep", "binary-primes", "zeros=190..289", "--print", "score"};
const std::string kRunning = "zermelo_pieces_running";

// The cell with most=3 never ends.
const char* const kSpinning = R"(
most = param(1)
class State:
    n: int = 10
def moves(s):
    while most == 3:
        pass
    for k in range(1, min(most, s.n) + 1):
        yield move(k, n=s.n - k)
)";

class Midway : public Cluster {
 protected:
  // Leaves both workers frozen, each with a piece of a job that has some of its rows.
  void SetUp() override {
    StartAll();
    id = Submit(kLong);
    Await([&] {
      Signal(SIGSTOP);
      if (Pieces("solved") > 3 && Reading(kRunning) == 2) return true;
      Signal(SIGCONT);
      if (Show(id).find("succeeded") != std::string::npos) id = Submit(kLong);
      return false;
    });
    ASSERT_THAT(Show(id), HasSubstr("running"));
  }

  void Signal(int signal) {
    for (const Process& worker : workers) worker.Signal(signal);
  }

  std::string id;
};

TEST_F(Midway, AWorkerIsKilled) {
  workers.pop_front();
  Signal(SIGCONT);
  ExpectLocalAnswer(id, kLong);
}

TEST_F(Cluster, ThePieceOfAKilledWorkerWaitsForAnother) {
  StartBroker();
  StartServer();
  StartWorker();
  const std::string id = Submit({"sweep", Write("spin.game", kSpinning), "most=3..3"});
  Await([&] { return Pieces("begun") > 0; });
  workers.clear();
  AwaitJob(id, "waiting: no worker");
  StartWorker();
  Await([&] { return Pieces("begun") > 1; });
  EXPECT_GT(Pieces("lost"), 0);
}

TEST_F(Midway, TheBrokerIsRestartedWithNothing) {
  broker.reset();
  remove_all(folder / "broker");
  AwaitJob(id, "no broker");
  Signal(SIGCONT);
  StartBroker();
  ExpectLocalAnswer(id, kLong);
  EXPECT_GT(Pieces("republished"), 0);
}

TEST_F(Midway, TheServerIsRestarted) {
  StartServer();
  Signal(SIGCONT);
  ExpectLocalAnswer(id, kLong);
  EXPECT_THAT(Show(id), HasSubstr("(start 2)"));
}

TEST_F(Midway, WorkersLeaveAndAnotherJoins) {
  workers.front().Signal(SIGTERM);
  workers.back().Signal(SIGINT);
  Signal(SIGCONT);
  for (Process& worker : workers) EXPECT_EQ(worker.Finish().status, 0);
  StartWorker({"--threads", "2"});
  ExpectLocalAnswer(id, kLong);
}

TEST_F(Cluster, CallsAndJobsSayWhatOneMachineWould) {
  StartAll();
  for (const Words& query :
       {kSmall, Words{"sweep", "kayles", "n=0..150", "--print", "grundy"},
        Words{"sweep", "can-i-win", "pool=1..9", "target=pool..40", "--where", "winner == SECOND"},
        Words{"sweep", "binary-primes", "zeros=60..70", "--sum", "score"},
        Words{"sweep", "can-i-win", "pool=1..9", "target=1..30", "--max", "distance"},
        Words{"sweep", "hundred", "target=1..300", "--by", "winner", "--sum", "target"},
        Words{"sweep", "hundred", "target=1..300", "--where", "winner == SECOND", "--limit", "9"},
        Words{"sweep", "hundred", "target=1..60", "--print", "60 // (target - 41)"},
        Words{"sweep", "hundred", "target=5..4"}, Words{"sweep", "games/nim.game"},
        Words{"sweep", Write("spin.game", kSpinning), "most=3..3", "--cell-timeout", "20ms"}}) {
    const int before = Pieces("published");
    ExpectLocalAnswer(Submit(query), query);
    const int between = Pieces("published");
    EXPECT_GT(between, before);
    EXPECT_EQ(Steady(Ask(query + Words{"--json"}).out),
              Steady(RunClient(query + Words{"--json"}).out));
    EXPECT_GT(Pieces("published"), between);
  }
  EXPECT_THAT(Ask(kSmall + Words{"--json"}).out, HasSubstr(R"("engine":"formula")"));
}

TEST_F(Cluster, OnlyALongAnalysisIsSpread) {
  StartAll();
  EXPECT_EQ(Ask({"analyze", "can-i-win"}).status, 0);
  EXPECT_EQ(Pieces("published"), 0);
  const std::string json = Ask({"analyze", "binary-primes", "--json"}).out;
  const double seconds = std::stod(json.substr(json.find(':', json.rfind("\"seconds\"")) + 1));
  EXPECT_TRUE(Pieces("published") == 0 || seconds >= 1);  // As it may be on a loaded machine.

  // This is too large for the server, so it is long on any machine.
  StartServer({"--memory", "200K"});
  const Words query = {"analyze", "connect-four", "width=4", "height=5", "--fastest"};
  ExpectLocalAnswer(Submit(query), query);
  EXPECT_EQ(Pieces("solved"), 4);
}

TEST_F(Cluster, AnAnalysisStaysOnTheServerUnlessMoreWorkersAreIdleThanItHasThreads) {
  StartBroker();
  StartServer({"--threads", "1"});
  const Words endless = {"analyze", "connect-four", "width=7", "height=6", "--timeout", "1500ms"};
  EXPECT_EQ(Ask(endless).status, 3);
  EXPECT_EQ(Pieces("published"), 0);
  StartWorker();
  StartWorker();
  Await([&] { return Ask(endless).status == 3 && Pieces("published") > 0; });
}

TEST_F(Cluster, DearCellsOfOneTableAreSharedWithAnIdleWorker) {
  StartAll();
  const std::string id = Submit(
      {"sweep", Write("spin.game", kSpinning), "most=3", "n=1..100000", "--cell-timeout", "50ms"});
  Await([&] { return Reading(kRunning) == 2; });
  AwaitJob(id, "Cells done");
  EXPECT_GE(Pieces("published"), 2) << "the one table was cut";
  EXPECT_GE(Pieces("begun"), 2);

  ASSERT_EQ(Ask({"jobs", "cancel", id}).status, 0);
  std::istringstream rows(Ask({"jobs", "watch", id, "--format", "csv"}).out);
  std::string row;
  std::getline(rows, row);  // The heading.
  int n = 0;
  while (std::getline(rows, row))
    EXPECT_EQ(std::stoi(row), ++n) << "each cell comes once, in order";
  EXPECT_GT(n, 0);
}

TEST_F(Cluster, AFullDiskHoldsResultsUpUntilTheyCanBeStored) {
  StartBroker();
  StartServer();
  const std::string id = Submit(kSmall);
  AwaitJob(id, "waiting: no worker");  // By then the heading has long been stored.
  rlimit limit = {1, RLIM_INFINITY};
  ASSERT_EQ(prlimit(server->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  StartWorker();
  Await([&] { return Pieces("begun") > 0; });
  AwaitJob(id, "waiting for the disk");
  EXPECT_LE(Pieces("solved"), 1) << "the worker still has its first piece";
  limit.rlim_cur = RLIM_INFINITY;
  ASSERT_EQ(prlimit(server->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  ExpectLocalAnswer(id, kSmall);
}

TEST_F(Cluster, RulesAndRowsMayBeLargerThanAMessage) {
  StartBroker("max_payload: 4096");
  StartServer();
  StartWorker();
  const std::string rules = Write("long.game", "# " + std::string(20'000, 'x') + kSpinning);
  const Words query = {"sweep", rules, "most=1..2", "--print", "list(range(3000 * most))"};
  ExpectLocalAnswer(Submit(query), query);
}

TEST_F(Cluster, ProgressSaysWhatIsMissingUntilItComes) {
  StartServer();
  const std::string id = Submit(kSmall);
  AwaitJob(id, "waiting: no broker");
  EXPECT_EQ(Reading("zermelo_broker_connected"), 0);
  StartBroker();
  AwaitJob(id, "waiting: no worker");
  Await([&] { return Pieces("published") >= 2; });
  EXPECT_EQ(Pieces("published"), 2) << "the rest wait until these are taken";
  StartWorker();
  ExpectLocalAnswer(id, kSmall);
}

TEST_F(Cluster, ABrokerThatAcceptsAndIsSilentIsWaitedFor) {
  StartBroker();
  broker->Signal(SIGSTOP);
  StartServer();
  StartWorker();
  const std::string id = Submit(kSmall);
  AwaitJob(id, "waiting: no broker");
  EXPECT_EQ(Ask({"health"}).status, 0);
  broker->Signal(SIGCONT);
  ExpectLocalAnswer(id, kSmall);
}

TEST_F(Cluster, SweepsThatWaitForWorkersHoldUpNothingElse) {
  StartBroker();
  StartServer({"--max-running", "1", "--max-trials", "0", "--max-running-jobs", "1"});
  const std::string first = Submit(kSmall);
  const std::string second = Submit(kSmall);
  Process call(kClient, kSmall + Words{"--server", address, "--timeout", "2m"});
  Await([&] { return Reading("zermelo_questions_paused") == 2; });
  EXPECT_EQ(Ask({"solve", "hundred", "--timeout", "1m"}).status, 0);
  AwaitJob(Submit({"solve", "hundred"}), "succeeded");
  Await([&] {
    return Ask({"jobs", "show", first, "--json"}).out.find("WAIT_WORKERS") != std::string::npos;
  });
  EXPECT_THAT(Show(second), HasSubstr("queued"));
  StartWorker();
  EXPECT_EQ(call.Finish().status, 0);
  ExpectLocalAnswer(second, kSmall);
}

TEST_F(Cluster, AWorkerMayStartFirst) {
  AwaitLine(StartWorker(), "cannot reach the broker");
  StartBroker();
  StartServer();
  ExpectLocalAnswer(Submit(kSmall), kSmall);
}

TEST_F(Cluster, ALongPieceReportsItsProgressAndIsStoppedByCancelling) {
  StartBroker();
  StartServer();
  const Process& worker = StartWorker();
  const std::string id = Submit({"sweep", "binary-primes", "zeros=5000..5000", "--print", "games"});
  Await([&] {
    return testing::Value(Ask({"jobs", "show", id, "--json"}).out,
                          testing::ContainsRegex(R"("positions":"?[1-9])"));
  });
  EXPECT_EQ(Ask({"jobs", "cancel", id}).status, 0);
  AwaitLine(worker, R"("message":"stopped")");
  ExpectLocalAnswer(Submit(kSmall), kSmall);
}

TEST_F(Cluster, HeartbeatsKeepAPieceThatOutlastsTheAckWait) {
  StartAll({"--nats-ack-wait", "2s"});
  EXPECT_EQ(Ask({"sweep", Write("spin.game", kSpinning), "most=3", "--cell-timeout", "3s"}).status,
            3);
  EXPECT_EQ(Pieces("begun"), 1);
}

TEST_F(Cluster, APieceThatKeepsKillingWorkersFailsItsJobAfterTheCellsBeforeIt) {
  StartBroker();
  StartServer({"--max-piece-attempts", "2"});
  const std::string id = Submit({"sweep", Write("spin.game", kSpinning), "most=2..3"});
  pid_t last = 0;
  for (const int begun : {2, 3}) {
    last = StartWorker().pid();
    Await([&] { return Pieces("begun") >= begun; });
    workers.clear();
  }
  StartWorker();
  const Finished watched = Ask({"jobs", "watch", id, "--format", "csv"});
  EXPECT_EQ(watched.status, 1);
  EXPECT_THAT(watched.out, HasSubstr("2,FIRST"));
  EXPECT_THAT(watched.err, AllOf(HasSubstr("given up after 2 attempts"),
                                 HasSubstr(std::to_string(last) + ", died or fell silent")));
}

TEST_F(Cluster, WhatIsFoundOutOfOrderIsStoredAndNotSolvedAgain) {
  StartAll();
  const std::string id = Submit({"sweep", Write("spin.game", kSpinning), "most=3..6"});
  Await([&] { return Pieces("solved") == 3; });
  workers.clear();
  StartServer();
  AwaitJob(id, "no worker");
  EXPECT_EQ(Pieces("published"), 1);

  Ask({"jobs", "cancel", id});
  const SQLite::Database store(In("data/jobs.db"), SQLite::OPEN_READONLY,
                               /*aBusyTimeoutMs=*/60'000);
  Await([&] {
    SQLite::Statement part(store, "SELECT 1 FROM parts");
    return !part.executeStep();
  });
}

// Never remake this dump: it stands for the stores that users have.
TEST_F(Cluster, AStoreOfVersion2IsStillReadAndResumed) {
  std::ifstream dump(ZERMELO_SOURCE_DIR "/tests/data/stores/version-2.sql");
  create_directories(folder / "data");
  SQLite::Database(In("data/jobs.db"), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
      .exec(std::string(std::istreambuf_iterator<char>(dump), {}));
  StartAll();
  ExpectLocalAnswer("f95757bd7c81d855",
                    {"sweep", "binary-primes", "zeros=400..405", "--print", "score"});
  EXPECT_EQ(Pieces("published"), 1);
}

TEST_F(Cluster, TwoServersShareWorkersAndNotResults) {
  StartAll();
  const Process other(kServer, {"--nats", url, "--listen", "127.0.0.1:0", "--nats-ack-wait", "1s"});
  const std::string line = AwaitLine(other, "listening on");
  const Words theirs = {"sweep", "hundred", "pool=3", "target=1..400", "--json"};
  const Words ours = {"sweep", "hundred", "pool=7", "target=1..400"};
  Process call(kClient, theirs + Words{"--server", LastWord(line)});
  ExpectLocalAnswer(Submit(ours), ours);
  EXPECT_EQ(Steady(call.Finish().out), Steady(RunClient(theirs).out));
}

TEST_F(Cluster, AWorkerOfTheSameReleaseButOtherSourcesIsRefused) {
  StartBroker();
  StartServer();
  testing::internal::CaptureStderr();
  server::StartLog(server::LogLevel::kError);
  const std::string ours = server::ClusterVersion();
  const std::string theirs = ours.substr(0, ours.find('+')) + "+0123456789";
  server::Worker stranger({.urls = url, .version = theirs}, {.memory_bytes = 1 << 30});
  stranger.Start();
  const std::string id = Submit(kSmall);
  AwaitJob(id, "no worker of version " + ours);
  AwaitLine(*server, "refused: the worker is version " + theirs);
  EXPECT_EQ(Pieces("begun"), 0);
  StartWorker();
  AwaitJob(id, "succeeded");
  stranger.Stop();
  server::FlushLog();
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("and this worker is " + theirs));
}

}  // namespace
}  // namespace zermelo::e2e
