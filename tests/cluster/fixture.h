#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <list>
#include <optional>
#include <string>

#include "tests/e2e/await.h"
#include "tests/e2e/process.h"
#include "tests/e2e/words.h"

namespace zermelo::e2e {

inline const Words kSmall = {"sweep", "hundred", "target=1..40"};

// Reads standard error up to the first line that holds `text`, and gives that line.
std::string AwaitLine(const Process& process, const std::string& text);

// A real broker, a server and workers, all on loopback.
class Cluster : public testing::Test {
 protected:
  Cluster();
  ~Cluster() override;

  std::string In(const std::string& name) const { return folder / name; }
  // Gives the file's path.
  std::string Write(const std::string& name, const std::string& text) const;

  // These two kill any earlier one, and the new one has its address.
  void StartBroker(const std::string& settings = "");
  void StartServer(const Words& flags = {});
  Process& StartWorker(const Words& flags = {});
  // With two workers.
  void StartAll(const Words& server_flags = {});

  Finished Ask(const Words& command) const;
  std::string Submit(const Words& query) const;
  std::string Show(const std::string& id) const { return Ask({"jobs", "show", id}).out; }
  void AwaitJob(const std::string& id, const std::string& text) const;
  // Compares a job's answer with a private server's.
  void ExpectLocalAnswer(const std::string& id, const Words& query) const;

  // Until `zermelo health` has this exit status.
  void AwaitHealth(int status) const {
    Await([&] { return Ask({"health"}).status == status; });
  }

  // Of the server's metrics.
  int Reading(const std::string& name) const;
  int Pieces(const std::string& event) const;

  const std::filesystem::path folder;
  const int reservation;  // A socket that keeps the broker's port ours while the broker is down.
  const std::string broker_address;
  std::string url = "nats://" + broker_address;
  Words login;  // Flags for the server and the workers.
  std::string address = "127.0.0.1:0";
  std::string metrics_url;
  std::optional<Process> broker;
  std::optional<Process> server;
  std::list<Process> workers;
};

}  // namespace zermelo::e2e
