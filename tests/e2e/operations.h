#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <optional>
#include <string>

#include "tests/e2e/await.h"
#include "tests/e2e/process.h"
#include "tests/e2e/words.h"

namespace zermelo::e2e {

// Runs a real server, with a folder of its own.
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
    ASSERT_THAT(line, testing::HasSubstr("listening on"));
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
    EXPECT_THAT(run.err, testing::HasSubstr(why));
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

}  // namespace zermelo::e2e
