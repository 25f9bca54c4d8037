// How the real client and the real server start, find each other and end.

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "tests/e2e/process.h"

namespace zermelo::e2e {
namespace {

using testing::HasSubstr;

// A client at work on a question that it will never finish.
struct BusyClient : Process {
  explicit BusyClient(const std::string& server = "")
      : Process(kClient, {"census", "binary-primes", "zeros=5000", "--progress", "always"},
                {"ZERMELO_SERVER=" + server}) {
    EXPECT_THAT(ReadErr(), HasSubstr(" s] "));
  }
};

// It has one worker, so an answer shows that the work before it has stopped.
struct Server : Process {
  explicit Server(const std::string& listen = "127.0.0.1:0")
      : Process(kServer, {"--listen", listen, "--max-running", "1", "--max-trials", "0",
                          "--drain-time", "0"}) {
    const std::string line = ReadErr();
    EXPECT_THAT(line, HasSubstr("listening on"));
    address = line.substr(line.rfind(' ') + 1);
  }

  Finished Ask() const { return RunClient({"solve", "hundred", "--server", address}); }

  std::string address;
};

TEST(PrivateServer, EndsWithAClientThatIsKilled) {
  BusyClient client;
  client.Signal(SIGKILL);
  // The server shares the client's streams, so they close only once it too is gone.
  EXPECT_EQ(client.Finish().status, -SIGKILL);
}

TEST(PrivateServer, ItsDeathIsReported) {
  BusyClient client;
  const std::string id = std::to_string(client.pid());
  pid_t server = 0;
  std::ifstream("/proc/" + id + "/task/" + id + "/children") >> server;
  if (server <= 0) GTEST_SKIP() << "this kernel does not list a process's children";
  kill(server, SIGKILL);
  const Finished run = client.Finish();
  EXPECT_EQ(run.status, 4);
  EXPECT_THAT(run.err, HasSubstr("the private server was killed"));
}

TEST(Client, CtrlCGives130) {
  BusyClient client;
  client.Signal(SIGINT);
  const Finished run = client.Finish();
  EXPECT_EQ(run.status, 130);
  EXPECT_EQ(run.out, "");
}

TEST(Client, DrawsABarOnATerminalAndErasesIt) {
  Process client(kClient, {"census", "binary-primes", "zeros=5000"}, {"TERM=xterm"}, true);
  EXPECT_THAT(client.ReadErr('\x1b'), testing::StartsWith("\r["));
  client.Signal(SIGINT);
  EXPECT_THAT(client.Finish().err, testing::EndsWith("\r\x1b[K"));
}

TEST(Client, EndsQuietlyWhenItsReaderHasHadEnough) {
  Process client(kClient, {"lines", "hundred"});
  EXPECT_THAT(client.ReadOut(), HasSubstr("wins"));
  client.CloseOut();
  const Finished run = client.Finish();
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "");
}

TEST(SharedServer, StopsWorkForAClientThatIsKilled) {
  const Server server;
  BusyClient(server.address).Signal(SIGKILL);
  EXPECT_EQ(server.Ask().status, 0);
}

TEST(SharedServer, StopsCleanlyAndIsThenUnreachable) {
  Server server;
  EXPECT_EQ(RunClient({"health", "--server", server.address}).status, 0);
  BusyClient client(server.address);
  server.Signal(SIGTERM);
  const Finished cut_short = client.Finish();
  EXPECT_EQ(cut_short.status, 4);
  EXPECT_THAT(cut_short.err, HasSubstr("the server is stopping"));
  EXPECT_EQ(server.Finish().status, 0);
  EXPECT_THAT(server.Ask().err, HasSubstr("cannot reach the server at " + server.address));
  EXPECT_EQ(RunClient({"health"}, {"ZERMELO_SERVER=" + server.address}).status, 4);
}

TEST(SharedServer, ATakenPortOrLiveSocketIsAnError) {
  const std::string path = testing::TempDir() + "zermelo-test-" + std::to_string(getpid());
  for (const std::string& listen : {std::string("127.0.0.1:0"), "unix:" + path}) {
    Server first(listen);
    const Finished second = Process(kServer, {"--listen", first.address}).Finish();
    EXPECT_EQ(second.status, 1);
    EXPECT_THAT(second.err, HasSubstr("already in use"));
    EXPECT_EQ(first.Ask().status, 0);
    first.Signal(SIGINT);
    EXPECT_EQ(first.Finish().status, 0);
  }
  EXPECT_FALSE(std::filesystem::exists(path));
}

TEST(SharedServer, ALocalOneIsReachedWithoutTheProxy) {
  const Server server;
  const Server not_a_proxy;
  const std::vector<std::string> environment = {"grpc_proxy=http://" + not_a_proxy.address,
                                                "no_grpc_proxy=example.invalid"};
  const std::string port = server.address.substr(server.address.rfind(':'));
  for (const char* host :
       {"127.0.0.1", "localhost", "0.0.0.0", "dns:///localhost", "ipv4:127.0.0.1"}) {
    EXPECT_EQ(RunClient({"health", "--server", host + port}, environment).status, 0) << host;
  }
}

TEST(Client, HealthNeedsAServerToCheck) {
  const Finished run = RunClient({"health"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("--server"));
}

}  // namespace
}  // namespace zermelo::e2e
