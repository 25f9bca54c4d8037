// The real server's TLS and tokens, and what it makes of bad flags and variables.

#include <gmock/gmock.h>

#include <fstream>

#include "tests/e2e/operations.h"

namespace zermelo::e2e {
namespace {

using testing::HasSubstr;
using testing::Not;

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

}  // namespace
}  // namespace zermelo::e2e
