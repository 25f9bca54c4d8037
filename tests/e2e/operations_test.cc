// The real server as its operator meets it: jobs, overload, health, metrics and the log.

#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "absl/strings/str_split.h"
#include "tests/e2e/operations.h"

namespace zermelo::e2e {
namespace {

using testing::HasSubstr;
using testing::Not;

const Words kEndless = {"census", "binary-primes", "zeros=5000"};

TEST_F(Operations, WatchPrintsWhatTheQueryWouldHave) {
  Start();
  for (const Words& query :
       {Words{"solve", "games/nim.game"}, Words{"match", "hundred", "--seed", "3"},
        Words{"lines", "binary-primes"}, Words{"sweep", "hundred", "target=1..40"},
        Words{"sweep", "hundred", "target=1..40", "--count"}}) {
    const Finished watched = Ask({"jobs", "watch", Submit(query), "--json"});
    EXPECT_EQ(watched.status, 0);
    EXPECT_EQ(Steady(watched.out), Steady(Ask(query + Words{"--json"}).out));
  }
  const Words sweep = {"sweep", "kayles", "n=0..9", "--print", "grundy"};
  const std::string id = Submit(sweep);
  EXPECT_EQ(Ask({"jobs", "watch", id, "--format", "csv", "--plot", In("a.svg")}).out,
            Ask(sweep + Words{"--format", "csv"}).out);
  EXPECT_TRUE(exists(folder / "a.svg"));
  EXPECT_EQ(Ask({"jobs", "watch", id, "--format", "dot"}).status, 2);
}

TEST_F(Operations, JobsAreListedCancelledAndDeleted) {
  Start();
  const std::string id = Submit(kEndless + Words{"--idempotency-key", "k"});
  EXPECT_EQ(Submit(kEndless + Words{"--idempotency-key", "k"}), id);
  EXPECT_THAT(Ask({"jobs", "list"}).out, HasSubstr("census binary-primes zeros=5000"));
  EXPECT_THAT(Ask({"jobs", "cancel", id}).out, HasSubstr("is cancelled"));
  EXPECT_THAT(Ask({"jobs", "list", "--json"}).out, HasSubstr(R"("state":"JOB_STATE_CANCELLED")"));
  EXPECT_EQ(Ask({"jobs", "list", "--json", "--state", "running"}).out, "");
  EXPECT_EQ(Ask({"jobs", "list", "--state", "running"}).out, "There are no running jobs.\n");
  EXPECT_EQ(Ask({"jobs", "list", "--limit", "0"}).out, "");
  EXPECT_EQ(Ask({"jobs", "watch", id}).status, 130);
  EXPECT_EQ(Ask({"jobs", "delete", id}).status, 0);
  EXPECT_EQ(Ask({"jobs", "show", id}).status, 2);
}

TEST_F(Operations, AServerWithNoDataDirectorySaysSo) {
  const Process bare(kServer, {"--listen", address});
  address = LastWord(bare.ReadErr());
  const Finished run = Ask({"solve", "hundred", "--detach"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("--data-dir"));
}

TEST_F(Operations, AJobThatTheServerKeepsDyingUnderIsGivenUp) {
  const Words flags = {"--max-job-crashes", "2", "--drain-time", "0"};
  Start(flags);
  const std::string id = Submit(kEndless);
  Process watcher(kClient, To({"jobs", "watch", id, "--progress", "always"}));
  watcher.ReadErr();
  for (const int signal : {SIGKILL, SIGTERM, SIGKILL, SIGKILL}) {
    AwaitJob(id, "Progress");
    server->Signal(signal);
    server->Finish();
    Start(flags);
  }
  const Finished watched = watcher.Finish();
  EXPECT_EQ(watched.status, 1);
  EXPECT_THAT(watched.err, HasSubstr("reconnecting"));
  EXPECT_THAT(watched.err, HasSubstr("died under it 2 times in a row"));
  EXPECT_THAT(Ask({"jobs", "show", id}).out, HasSubstr("(start 4)"));
}

TEST_F(Operations, AWatcherGivesUpOnAServerThatStaysAway) {
  Start();
  Process watcher(kClient, To({"jobs", "watch", Submit(kEndless), "--progress", "always",
                               "--reconnect-timeout", "1ms"}));
  watcher.ReadErr();
  server.reset();
  EXPECT_EQ(watcher.Finish().status, 4);
}

TEST_F(Operations, AFullDiskFailsASubmissionAndOnlyDelaysAJob) {
  Start();
  const auto limit_files = [&](rlim_t bytes) {
    const rlimit limit = {bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(server->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  const std::string kept = Submit({"solve", "binary-primes"});
  const std::string doomed = Submit({"solve", "hundred"});
  const std::string answer = Ask({"jobs", "watch", kept}).out;
  limit_files(file_size(folder / "data/jobs.db") + 8192);

  std::ofstream(In("big.game"))
      << std::ifstream(ZERMELO_SOURCE_DIR "/tests/data/games/nim.game").rdbuf() << "\n#"
      << std::string(30'000, 'x') << '\n';
  const Finished refused = Ask({"solve", In("big.game"), "--detach"});
  EXPECT_EQ(refused.status, 4);
  EXPECT_THAT(refused.err, HasSubstr("disk is full"));
  const Words sweep = {"sweep", "hundred", "target=1..3000"};
  const std::string delayed = Submit(sweep);
  AwaitJob(delayed, "waiting for the disk");
  EXPECT_EQ(Ask({"jobs", "delete", doomed}).status, 0);

  limit_files(RLIM_INFINITY);
  EXPECT_EQ(Ask({"jobs", "watch", delayed, "--format", "csv"}).out,
            Ask(sweep + Words{"--format", "csv"}).out);
  Start();
  EXPECT_EQ(Ask({"jobs", "watch", kept}).out, answer);
  EXPECT_THAT(Ask({"jobs", "list"}).out, Not(HasSubstr("big.game")));
}

TEST_F(Operations, SmallQuestionsPassLongOnesUntilTheQueueIsFull) {
  Start({"--max-running", "1", "--max-queued", "2"});
  std::array<std::optional<Process>, 3> long_ones;
  const auto ask_long = [&](size_t i) {
    return long_ones.at(i)
        .emplace(kClient, To({"census", "binary-primes", "zeros=500" + std::to_string(i),
                              "--progress", "always"}))
        .ReadErr();
  };
  ask_long(0);
  EXPECT_THAT(ask_long(1), HasSubstr("queued"));
  // On a busy machine even a small question may outlast its trial.
  const auto ask_small = [&](const Words& query) {
    Finished run = {.status = 3};
    for (int tries = 0; tries < 50 && run.status == 3; ++tries)
      run = Ask(query + Words{"--timeout", "1s"});
    return run.out;
  };
  EXPECT_THAT(ask_small({"solve", "binary-primes"}), HasSubstr("157"));
  EXPECT_THAT(ask_small({"sweep", "hundred", "target=10..11", "--format", "csv"}),
              HasSubstr("10,FIRST\n11,SECOND\n"));
  ask_long(2);
  const Finished refused = Ask({"solve", "hundred"});
  EXPECT_EQ(refused.status, 4);
  EXPECT_THAT(refused.err, HasSubstr("queue is full"));
}

TEST_F(Operations, SigtermDrainsUntilTheWorkIsDone) {
  Start({"--drain-time", "1h"});
  Process client(kClient, To(kEndless + Words{"--progress", "always"}));
  client.ReadErr();
  server->Signal(SIGTERM);
  EXPECT_THAT(server->ReadErr(), HasSubstr("draining"));
  EXPECT_THAT(Ask({"health"}).err, HasSubstr("not serving"));
  EXPECT_EQ(Ask({"solve", "hundred"}).status, 4);
  client.Signal(SIGINT);
  EXPECT_EQ(client.Finish().status, 130);
  EXPECT_EQ(server->Finish().status, 0);
}

TEST_F(Operations, AHangUpIsAnOrderlyStop) {
  const auto inherited = std::signal(SIGHUP, SIG_DFL);
  Start();
  std::signal(SIGHUP, inherited);
  server->Signal(SIGHUP);
  EXPECT_EQ(server->Finish().status, 0);
}

TEST_F(Operations, TheDocumentedBackupIsWholeWhileJobsAreWritten) {
  std::ostringstream page;
  page << std::ifstream(ZERMELO_SOURCE_DIR "/docs/running.md").rdbuf();
  std::string command = page.str().substr(page.str().find("    sqlite3 "));
  command.erase(command.find('\n'));
  Start();
  const std::string kept = Submit({"solve", "binary-primes"});
  const std::string answer = Ask({"jobs", "watch", kept}).out;
  const Words writer = {"sweep", "binary-primes", "zeros=1..100000", "--print", "score"};
  const Words busy = {Submit(writer), Submit(writer), Submit(writer)};
  for (const std::string& id : busy) AwaitJob(id, "Cells done");
  for (int round = 0; round < 20; ++round) {
    remove(folder / "data/copy.db");
    const Finished backup =
        Process("/bin/sh", {"-c", "cd " + In("data") + " &&" + command}).Finish();
    ASSERT_EQ(backup.status, 0) << backup.err;
    Submit({"solve", "hundred"});
  }
  for (const std::string& id : busy)
    EXPECT_THAT(Ask({"jobs", "show", id}).out, HasSubstr("running"));

  server.reset();
  remove(folder / "data/jobs.db-journal");
  rename(folder / "data/copy.db", folder / "data/jobs.db");
  Start();  // It checks every record.
  EXPECT_EQ(Ask({"jobs", "watch", kept}).out, answer);
  EXPECT_EQ(std::ranges::count(Ask({"jobs", "list", "--json"}).out, '\n'), 1 + 3 + 19);
}

TEST_F(Operations, HealthIsNotServingWhileTheStoreIsGone) {
  Start();
  const std::string id = Submit({"sweep", "binary-primes", "zeros=1..100000", "--print", "score"});
  AwaitJob(id, "Cells done");
  EXPECT_EQ(Ask({"health"}).status, 0);
  rename(folder / "data/jobs.db", folder / "away.db");
  Await([&] { return Ask({"health"}).status == 4; });
  EXPECT_THAT(Ask({"solve", "hundred", "--detach"}).err, HasSubstr("moved or removed"));
  Await([&] { return server->ReadErr().find(R"("event":"store","job")") != std::string::npos; });
  rename(folder / "away.db", folder / "data/jobs.db");
  Await([&] { return Ask({"health"}).status == 0; });
  AwaitJob(id, "sweeping");
  EXPECT_THAT(Ask({"jobs", "show", id}).out, HasSubstr("running"));
  remove(folder / "data/jobs.db");
  Await([&] { return Ask({"health"}).status == 4; });
  EXPECT_THAT(FinishLog(), HasSubstr(R"("event":"health","status":"NOT_SERVING")"));
}

TEST_F(Operations, TheHealthAddressNeedsNoTlsAndServesNothingElse) {
  MakeCertificate("server");
  Start({"--tls-cert", In("server.pem"), "--tls-key", In("server.key"), "--health-listen",
         "127.0.0.1:0"});
  address = LastWord(server->ReadErr());
  EXPECT_EQ(Ask({"health"}).status, 0);
  EXPECT_EQ(Ask({"games"}).status, 1);
  remove_all(folder / "data");
  Await([&] { return Ask({"health"}).status == 4; });
}

TEST_F(Operations, AMissingCompilerIsWarnedOfOnce) {
  for (int major = 19; major < 40; ++major) {
    std::ofstream(In("libLLVM.so." + std::to_string(major) + ".1")) << "not a library";
  }
  const Words broken = {"LD_LIBRARY_PATH=" + In("")};
  const Words query = {
      "census", "games/connect-four.game", "width=5", "height=5", "--memory", "1G", "--timeout",
      "2s"};
  Start({"--log-level", "warning"}, broken);
  EXPECT_EQ(Ask(query).status, 3);
  EXPECT_EQ(Ask(query + Words{"--after", "1"}).status, 3);
  const std::string log = FinishLog();
  EXPECT_THAT(
      log, testing::AllOf(HasSubstr(R"("level":"warning","event":"jit")"), HasSubstr("libLLVM")));
  EXPECT_EQ(log.find(R"("event":"jit")"), log.rfind(R"("event":"jit")"));
  EXPECT_THAT(RunClient(query, broken).err, HasSubstr("run more slowly"));
}

TEST_F(Operations, AnIpv6MetricsAddressWorksOrIsRefusedAsSuch) {
  server.emplace(kServer, Words{"--listen", address, "--metrics-listen", "[::1]:0"});
  const std::string line = server->ReadErr();
  if (line.find("listening on") != std::string::npos) {
    EXPECT_THAT(server->ReadErr(), testing::ContainsRegex(R"(http://\[::1\]:[1-9])"));
  } else {
    EXPECT_THAT(line,
                testing::AnyOf(HasSubstr("without IPv6"), HasSubstr("cannot listen on [::1]")));
    EXPECT_EQ(server->Finish().status, 1);
  }
}

TEST_F(Operations, EveryFlagIsAVariableThatThePrivateServerIgnores) {
  const std::string help = Process(kServer, {"--help"}).Finish().out;
  const Words flags = absl::StrSplit(help, "\n  --");
  EXPECT_GT(flags.size(), 20);
  for (size_t i = 1; i < flags.size(); ++i) {
    EXPECT_TRUE(flags[i].starts_with("version") ||
                flags[i].find("Env:ZERMELOD_") != std::string::npos)
        << flags[i];
  }
  const Words variables = {"ZERMELOD_MEMORY=1k", "ZERMELOD_LISTEN=overridden"};
  Start({}, variables);
  EXPECT_EQ(Ask({"census", "binary-primes"}).status, 3);
  const Finished alone = RunClient({"census", "binary-primes"}, variables);
  EXPECT_EQ(alone.status, 0);
  EXPECT_EQ(alone.err, "");
}

TEST_F(Operations, EachCallIsLoggedAndCounted) {
  Start({"--metrics-listen", "127.0.0.1:0", "--memory", "1G"});
  const std::string url = LastWord(server->ReadErr());
  const std::string game = "ch\"e\\s\ns\x1b\u00e9\U0001F3B2";
  EXPECT_EQ(Ask({"solve", game}).status, 2);
  google::protobuf::Struct line;
  ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(server->ReadErr(), &line).ok());
  EXPECT_EQ(line.fields().at("method").string_value(), "zermelo.v1.SolverService.Run");
  EXPECT_EQ(line.fields().at("reason").string_value(), "UNKNOWN_GAME");
  EXPECT_EQ(line.fields().at("query").string_value(), "solve " + game);
  EXPECT_THAT(line.fields().at("peer").string_value(), HasSubstr("127.0.0.1"));
  EXPECT_GT(line.fields().at("seconds").number_value(), 0);

  AwaitJob(Submit({"solve", "hundred"}), "succeeded");
  const std::string page = Scrape(url);
  EXPECT_THAT(
      page,
      HasSubstr(
          R"(zermelo_calls_total{code="NOT_FOUND",method="zermelo.v1.SolverService.Run",reason="UNKNOWN_GAME"} 1)"));
  EXPECT_THAT(page, HasSubstr(R"(zermelo_jobs{state="SUCCEEDED"} 1)"));
  EXPECT_THAT(page, HasSubstr("zermelo_memory_budget_bytes 1073741824"));
}

}  // namespace
}  // namespace zermelo::e2e
