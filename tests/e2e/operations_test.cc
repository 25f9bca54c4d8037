// The real server as its operator meets it: jobs, overload, security, metrics and the log.

#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>

#include "absl/strings/str_split.h"
#include "tests/e2e/await.h"
#include "tests/e2e/process.h"
#include "tests/e2e/words.h"

namespace zermelo::e2e {
namespace {

using testing::HasSubstr;
using testing::Not;

const Words kEndless = {"census", "binary-primes", "zeros=5000"};

class Operations : public testing::Test {
 protected:
  void SetUp() override { create_directories(folder); }

  void TearDown() override {
    server.reset();
    remove_all(folder);
  }

  std::string In(const std::string& name) const { return folder / name; }

  // Any earlier server is killed, and the new one has its address.
  void Start(const Words& flags = {}, const Words& environment = {}) {
    server.emplace(kServer, Words{"--listen", address, "--data-dir", In("data")} + flags,
                   environment);
    std::string line;
    Await([&] {
      line = server->ReadErr();
      return !line.starts_with('{');  // A watcher may be quick to call.
    });
    ASSERT_THAT(line, HasSubstr("listening on"));
    address = LastWord(line);
  }

  Words To(const Words& command) const { return command + Words{"--server", address}; }
  Finished Ask(const Words& command) const { return RunClient(To(command)); }

  std::string Submit(const Words& query) const {
    const Finished run = Ask(query + Words{"--detach"});
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_THAT(run.out, testing::MatchesRegex("[0-9a-f]+\n"));
    return run.out.substr(0, run.out.find('\n'));
  }

  void AwaitJob(const std::string& id, const std::string& text) const {
    Await([&] { return Ask({"jobs", "show", id}).out.find(text) != std::string::npos; });
  }

  // Stops the server, and gives what has not been read of its log.
  std::string FinishLog() {
    server->Signal(SIGINT);
    return server->Finish().err;
  }

  static void ExpectRefusal(const Words& flags, int status, const std::string& why) {
    const Finished run = Process(kServer, flags).Finish();
    EXPECT_EQ(run.status, status);
    EXPECT_THAT(run.err, HasSubstr(why));
  }

  // NAME.pem and NAME.key, signed by themselves.
  void MakeCertificate(const std::string& name) const {
    Process openssl("/usr/bin/openssl",
                    {"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                     "-noenc", "-subj", "/CN=" + name, "-addext", "subjectAltName=IP:127.0.0.1",
                     "-keyout", In(name + ".key"), "-out", In(name + ".pem")});
    ASSERT_EQ(openssl.Finish().status, 0);
  }

  const std::filesystem::path folder =
      testing::TempDir() + "zermelo-operations-" + std::to_string(getpid());
  std::string address = "127.0.0.1:0";
  std::optional<Process> server;
};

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

TEST_F(Operations, AnEmptyVariableDoesNotTurnSecurityOff) {
  const Finished run = Process(kServer, {"--listen", address}, {"ZERMELOD_TOKEN_FILE="}).Finish();
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("ZERMELOD_TOKEN_FILE"));
}

TEST_F(Operations, TlsClientCertificatesAndATokenAreAllEnforced) {
  for (const char* name : {"server", "friend", "stranger"}) MakeCertificate(name);
  std::ofstream(In("token")) << "open-sesame\n";
  std::ofstream(In("wrong")) << "open-barley\n";
  Start({"--tls-cert", In("server.pem"), "--tls-key", In("server.key"), "--tls-client-ca",
         In("friend.pem"), "--token-file", In("token")});
  const Words trust = {"--tls-ca", In("server.pem")};
  const Words token = {"--token-file", In("token")};
  const auto as = [&](const std::string& name) {
    return Words{"--tls-cert", In(name + ".pem"), "--tls-key", In(name + ".key")};
  };
  const Words solve = {"solve", "hundred"};
  EXPECT_EQ(Ask(solve + trust + as("friend") + token).status, 0);
  EXPECT_EQ(RunClient(To(Words{"jobs", "list"} + as("friend")),
                      {"ZERMELO_TLS_CA=" + In("server.pem"), "ZERMELO_TOKEN_FILE=" + In("token")})
                .status,
            0);
  EXPECT_EQ(Ask(Words{"health"} + trust).status, 0);
  for (const Words& lacking :
       {token, trust + token, trust + as("friend"), trust + as("stranger") + token,
        trust + as("friend") + Words{"--token-file", In("wrong")},
        Words{"--tls-ca", In("stranger.pem")} + as("friend") + token}) {
    EXPECT_EQ(Ask(solve + lacking).status, 4) << testing::PrintToString(lacking);
  }
  const std::string log = FinishLog();
  EXPECT_THAT(log, HasSubstr("UNAUTHENTICATED"));
  EXPECT_THAT(log, Not(HasSubstr("open-")));
}

TEST_F(Operations, BadFlagsAndFilesAreNamed) {
  MakeCertificate("a");
  MakeCertificate("b");
  std::ofstream(In("blank")) << " \n";
  const Words local = {"--listen", address};
  ExpectRefusal(local + Words{"--token-file", In("blank")}, 1, "holds no token");
  ExpectRefusal(local + Words{"--token-file", In("absent")}, 1, "No such file");
  ExpectRefusal(local + Words{"--token-file", ""}, 2, "--token-file");
  ExpectRefusal(local + Words{"--tls-client-ca", In("a.pem")}, 1, "--tls-cert");
  ExpectRefusal(local + Words{"--tls-cert", In("a.pem"), "--tls-key", In("b.key")}, 1,
                "not the key of");
  ExpectRefusal(local + Words{"--tls-cert", In("a.key"), "--tls-key", In("a.key")}, 1,
                "no certificate");
  ExpectRefusal(local + Words{"--data-dir", In("blank")}, 1, "data directory");
  ExpectRefusal(local + Words{"--job-retention", "1week"}, 2, "--job-retention");
  // This address is reserved for documentation, so no machine could listen on it.
  ExpectRefusal({"--listen", "192.0.2.1:0"}, 1, "--allow-unauthenticated");
}

TEST_F(Operations, ABadVariableIsRefusedAndAFalseOneIsOff) {
  for (const std::string variable :
       {"ZERMELOD_JOB_RETENTION=1y", "ZERMELOD_JOB_RETENTION=30", "ZERMELOD_THREADS=0",
        "ZERMELOD_MEMORY=lots", "ZERMELOD_LOG_LEVEL=loud", "ZERMELOD_WORKER=maybe",
        "ZERMELOD_DATADIR=jobs"}) {
    const Finished run = Process(kServer, {"--listen", address}, {variable}).Finish();
    EXPECT_EQ(run.status, 2) << variable;
    EXPECT_THAT(run.err, HasSubstr(variable.substr(0, variable.find('='))));
  }
  for (const char* off : {"ZERMELOD_WORKER=false", "ZERMELOD_WORKER=0"}) {
    Start({}, {off, "ZERMELOD_SERVICE_HOST=127.0.0.1", "ZERMELOD_PORT=tcp://127.0.0.1:1"});
    EXPECT_EQ(Ask({"health"}).status, 0);
  }
}

TEST_F(Operations, NoMistakePrintsASecret) {
  const std::string url = "nats://bob:s3same@127.0.0.1:4222";
  const auto expect_discreet = [](const Finished& run) {
    EXPECT_GT(run.status, 0) << run.err;
    EXPECT_THAT(run.err, testing::AllOf(Not(""), Not(HasSubstr("s3same"))));
  };
  for (const Words& flags :
       {Words{"--nat", url}, Words{"--nat=" + url}, Words{"--nats " + url}, Words{url},
        Words{"--token", "s3same"}, Words{"-ts3same"}, Words{"--token-file", "s3same"},
        Words{"--data-dir", "--token", "s3same"}, Words{"--worker=s3same"},
        Words{"--version=s3same", "--x"}, Words{"--threads", "s3same"}, Words{"--memory", "s3same"},
        Words{"--metrics-listen", url}, Words{"--health-listen", url},
        Words{"--log-level", "s3same"}}) {
    expect_discreet(Process(kServer, Words{"--listen", address} + flags).Finish());
  }
  expect_discreet(Process(kServer, {"--listen", address}, {"ZERMELOD_TOKEN=s3same"}).Finish());
  Start();
  expect_discreet(Ask({"games", "--token", "s3same"}));
  expect_discreet(Ask({"games", "--token-file", "s3same"}));
  expect_discreet(RunClient({"games", "--server", "bob:s3same@" + address}));
}

TEST_F(Operations, TheClientSendsATokenInTheClearOnlyIfAllowed) {
  std::ofstream(In("token")) << "sesame\n";
  Start({"--token-file", In("token")});
  EXPECT_EQ(Ask({"games", "--token-file", In("token")}).status, 0);
  // Any connection goes to this test's server, which is no proxy and so hangs up.
  const Words proxy = {"grpc_proxy=http://" + address, "no_grpc_proxy=example.invalid"};
  const Words remote = {"--server", "solver.invalid:50051", "--token-file", In("token")};
  for (const Words& verb : {Words{"games"}, Words{"solve", "hundred"}, Words{"jobs", "list"}}) {
    const Finished refused = RunClient(verb + remote, proxy);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("--allow-cleartext"));
  }
  EXPECT_EQ(RunClient(Words{"games", "--allow-cleartext"} + remote, proxy).status, 4);
  EXPECT_EQ(RunClient(Words{"games"} + remote, proxy + Words{"ZERMELO_ALLOW_CLEARTEXT=1"}).status,
            4);
  EXPECT_EQ(RunClient(Words{"games"} + remote, proxy + Words{"ZERMELO_ALLOW_CLEARTEXT=no"}).status,
            2);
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
