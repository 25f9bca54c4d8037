// A real server on loopback, and clients that check what it says. Whatever is wrong ends the
// program with status 1.

#pragma once

#include <chrono>
#include <csignal>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "grpc/health/v1/health.grpc.pb.h"
#include "tests/e2e/process.h"
#include "zermelo/v1/solver.grpc.pb.h"

namespace zermelo::load {

using Clock = std::chrono::steady_clock;

void Require(bool holds, const std::string& what);

// It logs every call, as usual, and the log is read.
class Server {
 public:
  explicit Server(std::vector<std::string> flags);
  ~Server() { process_.Signal(SIGKILL); }

  const std::string& address() const { return address_; }

  // From /proc/PID/status: "VmRSS" and "VmHWM" in KiB, or "Threads".
  double Status(const std::string& name) const;
  double CpuSeconds() const;

 private:
  e2e::Process process_;
  std::string address_;
  std::jthread log_reader_;
};

// One connection, for one thread.
class Client {
 public:
  Client(const Server& server, unsigned seed);

  void CheckHealth();
  // Evaluates one of a thousand or so small positions, whose winner it knows by other means.
  void AskSmall();
  void AskBad();
  // Evaluates Connect Four on 5 by 5 after these moves, which must come from a table. Gives whether
  // the game goes on.
  bool AskTable(const std::vector<std::string>& moves);
  // Starts a solve that takes far longer, or much memory, and cancels it at the first event after
  // `until`. False if the server ran out of memory first.
  bool AskLong(Clock::time_point until);

  int Between(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }

 private:
  std::shared_ptr<grpc::ChannelInterface> channel_;
  v1::SolverService::Stub solver_{channel_};
  grpc::health::v1::Health::Stub health_{channel_};
  std::mt19937 random_;
};

}  // namespace zermelo::load
