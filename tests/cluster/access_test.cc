// Logging in to the broker, and mistakes in doing so.

#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "tests/cluster/fixture.h"
#include "tests/cluster/nkeys.h"

namespace zermelo::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Access : public Cluster {
 protected:
  static void ExpectRefusal(const Words& flags, int status, const std::string& why) {
    for (const Words& role : {Words{"--worker"}, Words{"--listen", "127.0.0.1:0"}}) {
      const Finished run = Process(kServer, role + flags).Finish();
      EXPECT_EQ(run.status, status);
      EXPECT_THAT(run.err, AllOf(HasSubstr(why), Not(HasSubstr("sesame"))));
    }
  }

  void ExpectToWork() {
    StartServer();
    Process& worker = StartWorker();
    ExpectLocalAnswer(Submit(kSmall), kSmall);
    for (Process* process : {&worker, &*server}) {
      process->Signal(SIGTERM);
      EXPECT_THAT(process->Finish().err, AllOf(HasSubstr("stopped"), Not(HasSubstr("sesame"))));
    }
  }

  // Stands in for the broker until it has refused one login. The port must be listening.
  void RefuseOneLogin() const {
    const int client = accept4(reservation, nullptr, nullptr, SOCK_CLOEXEC);
    shutdown(reservation, SHUT_RD);
    const auto say = [&](std::string_view text) {
      send(client, text.data(), text.size(), MSG_NOSIGNAL);
    };
    say("INFO {\"auth_required\":true,\"nonce\":\"once\"}\r\n");
    std::string heard;
    for (char c = 0; !heard.ends_with("PING\r\n") && read(client, &c, 1) == 1;) heard += c;
    say("-ERR 'Authorization Violation'\r\n");
    close(client);
  }

  // NAME.pem and NAME.key, signed by themselves.
  void MakeCertificate(const std::string& name, const std::string& host) const {
    Process openssl("/usr/bin/openssl",
                    {"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                     "-noenc", "-subj", "/CN=" + name, "-addext", "subjectAltName=" + host,
                     "-keyout", In(name + ".key"), "-out", In(name + ".pem")});
    ASSERT_EQ(openssl.Finish().status, 0);
  }

  std::string TlsOf(const std::string& name) const {
    return "tls {cert_file: \"" + In(name + ".pem") + "\", key_file: \"" + In(name + ".key") +
           "\", ca_file: \"" + In("client.pem") + "\", verify: true, timeout: 30}";
  }
};

TEST_F(Access, APasswordInTheUrlOrInAFile) {
  StartBroker("authorization {user: ali, password: sesame, timeout: 30}");
  ExpectRefusal({"--nats", url}, 1, "Authorization Violation");
  ExpectRefusal({"--nats", "nats://ali:sesame2@" + broker_address}, 1, "Authorization Violation");
  login = {"--nats-user", "ali", "--nats-password-file", Write("password", "sesame\r\n")};
  ExpectToWork();
  login = {};
  url = "nats://ali:sesame@" + broker_address;
  ExpectToWork();
}

TEST_F(Access, AToken) {
  StartBroker("authorization {token: sesame, timeout: 30}");
  ExpectRefusal({"--nats", url, "--nats-token-file", In("none")}, 1, "No such file");
  login = {"--nats-token-file", Write("token", "sesame\n")};
  ExpectToWork();

  Process& worker = StartWorker();
  StartBroker("authorization {token: other, timeout: 30}");
  const Finished ended = worker.Finish();
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.err, HasSubstr("has ended the connection"));
}

TEST_F(Access, HealthIsNotServingWhileTheServerIsLockedOut) {
  StartBroker("authorization {token: sesame, timeout: 30}");
  login = {"--nats-token-file", Write("token", "sesame\n")};
  StartServer();
  EXPECT_EQ(Ask({"health"}).status, 0);
  StartBroker("authorization {token: other, timeout: 30}");
  AwaitHealth(4);
  EXPECT_EQ(Ask(kSmall + Words{"--timeout", "1m"}).status, 4);
  const std::string id = Submit(kSmall);
  StartBroker("authorization {token: sesame, timeout: 30}");
  AwaitHealth(0);
  StartWorker();
  ExpectLocalAnswer(id, kSmall);
}

TEST_F(Access, HealthIsNotServingIfTheBrokerThatComesIsOfNoUse) {
  url = "nats://ali:sesame@" + broker_address;
  StartServer();
  EXPECT_EQ(Ask({"health"}).status, 0);
  StartBroker("authorization {user: ali, password: other, timeout: 30}");
  AwaitLine(*server, R"("status":"NOT_SERVING")");
  StartBroker(R"(authorization {timeout: 30, users: [
      {user: ali, password: sesame, permissions: {publish: "$JS.API.INFO"}}]})");
  EXPECT_THAT(AwaitLine(*server, R"("status":"NOT_SERVING","message":"cannot read)"),
              HasSubstr("Permissions Violation"));
  EXPECT_EQ(Ask({"health"}).status, 4);
}

TEST_F(Access, AQueueThatExistsIsUsedByOneWhoMayNotMakeIt) {
  StartBroker(R"(authorization {timeout: 30, users: [{user: root, password: sesame},
      {user: ali, password: sesame,
       permissions: {publish: {deny: ["$JS.API.STREAM.CREATE.>", "$JS.API.STREAM.UPDATE.>"]}}}]})");
  url = "nats://root:sesame@" + broker_address;
  ExpectToWork();
  url = "nats://ali:sesame@" + broker_address;
  ExpectToWork();
}

TEST_F(Access, AnAccountMayLimitThePiecesThatAreOut) {
  StartBroker(
      R"(accounts {A {jetstream {max_ack_pending: 3}, users: [{user: ali, password: sesame}]}}
                 authorization {timeout: 30})");
  url = "nats://ali:sesame@" + broker_address;
  ExpectToWork();
}

TEST_F(Access, OnlyTheGivenAuthoritiesAreTrusted) {
  MakeCertificate("broker", "IP:127.0.0.1");
  MakeCertificate("client", "DNS:client.invalid");
  StartBroker(TlsOf("broker"));
  const Words worker = {"--worker",       "--nats",        url, "--nats-tls-cert", In("client.pem"),
                        "--nats-tls-key", In("client.key")};
  create_directories(folder / "system");
  copy(folder / "broker.pem", folder / "system");
  ASSERT_EQ(Process("/usr/bin/openssl", {"rehash", In("system")}).Finish().status, 0);
  for (const std::string& system :
       {"SSL_CERT_FILE=" + In("broker.pem"), "SSL_CERT_DIR=" + In("system")}) {
    EXPECT_THAT(Process(kServer, worker, {system}).ReadErr(), HasSubstr("working for"));
    EXPECT_THAT(
        Process(kServer, worker + Words{"--nats-tls-ca", In("client.pem")}, {system}).ReadErr(),
        AllOf(HasSubstr("cannot connect"), HasSubstr("certificate")));
  }
}

TEST_F(Access, ACredentialsFile) {
  const NKey owner(NKey::kOperator, 'o');
  const NKey system(NKey::kAccount, 's');
  const NKey account(NKey::kAccount, 'a');
  const NKey user(NKey::kUser, 'u');
  const std::string unlimited = R"("subs":-1,"data":-1,"payload":-1)";
  StartBroker(fmt::format(
      R"(operator: "{0}", system_account: {1}, resolver: MEMORY
         resolver_preload {{ {1}: "{2}", {3}: "{4}" }})",
      owner.Issue(owner, R"("type":"operator")"), system.Public(),
      owner.Issue(system, R"("type":"account")"), account.Public(),
      owner.Issue(account, R"("type":"account","limits":{"conn":-1,"mem_storage":-1,)"
                           R"("disk_storage":-1,"streams":-1,"consumer":-1,)" +
                               unlimited + '}')));
  const auto file_with_seed_of = [&](const NKey& key) {
    return Write("user.creds",
                 fmt::format("-----BEGIN NATS USER JWT-----\n{}\n------END NATS USER JWT------\n\n"
                             "-----BEGIN USER NKEY SEED-----\n{}\n------END USER NKEY SEED------\n",
                             account.Issue(user, R"("type":"user",)" + unlimited), key.Seed()));
  };
  ExpectRefusal({"--nats", url, "--nats-creds", file_with_seed_of(NKey(NKey::kUser, 'x'))}, 1,
                "Authorization Violation");
  login = {"--nats-creds", file_with_seed_of(user)};
  ExpectToWork();

  // libnats 3.4 loses one signature in 256, so one refusal proves nothing.
  broker.reset();
  ASSERT_EQ(listen(reservation, 1), 0);
  const Process worker(kServer, Words{"--worker", "--nats", url} + login);
  RefuseOneLogin();
  AwaitLine(worker, "working for");
}

TEST_F(Access, TlsWithCertificatesBothWays) {
  MakeCertificate("broker", "IP:127.0.0.1");
  MakeCertificate("client", "DNS:client.invalid");
  const Words mine = {"--nats-tls-cert", In("client.pem"), "--nats-tls-key", In("client.key")};
  StartBroker();
  ExpectRefusal({"--nats", "tls://" + broker_address}, 1, "Secure Connection");
  StartBroker(TlsOf("client"));
  ExpectRefusal(mine + Words{"--nats", url, "--nats-tls-ca", In("client.pem")}, 1, "mismatch");
  StartBroker(TlsOf("broker"));
  ExpectRefusal(mine + Words{"--nats", url, "--nats-tls-ca", In("client.pem")}, 1, "certificate");
  login = mine + Words{"--nats-tls-ca", In("broker.pem")};
  ExpectToWork();
}

TEST_F(Access, MistakesAreRefusedAtTheStart) {
  ExpectRefusal({"--nats", "http://ali:sesame@" + broker_address}, 2, "expected nats://HOST:PORT");
  ExpectRefusal({"--nats", url, "--nats-ack-wait", "0"}, 2, "from 100ms");
  ExpectRefusal({"--nats", url, "--nats-tls-key", "a.key"}, 2, "requires --nats-tls-cert");
  EXPECT_THAT(Process(kServer, {"--worker"}).Finish().err, HasSubstr("requires --nats"));
  broker.emplace(ZERMELO_NATS_SERVER,
                 Words{"--config", Write("plain.conf", "listen: \"" + broker_address + '"')});
  AwaitLine(*broker, "Server is ready");
  ExpectRefusal({"--nats", url}, 1, "has no JetStream");

  // The line that the message and the manual say to add to Debian's configuration.
  const std::string mended = "listen: \"" + broker_address + "\"\njetstream {}\n";
  broker.emplace(ZERMELO_NATS_SERVER, Words{"--config", Write("plain.conf", mended)},
                 Words{"TMPDIR=" + In("")});
  AwaitLine(*broker, "Server is ready");
  ExpectToWork();
}

}  // namespace
}  // namespace zermelo::e2e
