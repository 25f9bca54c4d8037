#pragma once

#include <atomic>
#include <chrono>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "core/base/memory_pool.h"
#include "core/query/piece.h"
#include "server/cluster/broker.h"
#include "server/cluster/options.h"
#include "server/scheduling/limits.h"
#include "server/scheduling/resources.h"

namespace zermelo::server {

class PieceLease;

// Takes pieces from the broker, one at a time, and solves each as a server of its size would.
class Worker {
 public:
  // Throws as Broker does. Of the limits it takes the memory, the disk and the threads. `data_dir`
  // is as for SharedResources.
  Worker(const ClusterOptions& options, const Limits& limits, const std::string& data_dir = "");
  ~Worker();

  const Broker& broker() const { return broker_; }

  void Start();
  // Takes no more pieces, and cuts the present one short where it can.
  void Drain() { draining_.request_stop(); }
  bool busy() const { return busy_; }
  // Hands back what is left of the present piece.
  void Stop();

 private:
  struct QuestionState;

  void Work();
  void Take(const Broker::Message& item);
  void Refuse(const std::string& version, std::chrono::milliseconds ack_wait);
  void Solve(const Broker::Message& item, uint64_t question, const Piece& piece, PieceLease& lease);
  std::unique_ptr<QuestionState> StateFor(uint64_t question, PieceLease& lease);
  void Keep(std::unique_ptr<QuestionState> state);
  bool DropOldestState();

  const ClusterOptions options_;
  SharedResources resources_;
  const std::string name_;
  Broker broker_;
  std::stop_source draining_;
  std::stop_source stopping_;
  std::atomic<bool> busy_ = false;
  uint64_t refusals_ = 0;  // In a row.
  std::chrono::steady_clock::time_point next_complaint_;

  MemoryPool memory_;
  std::mutex mutex_;
  // Of the latest questions, the latest first. They give way when the present one needs the memory.
  std::list<std::unique_ptr<QuestionState>> kept_;
  std::jthread thread_;
};

}  // namespace zermelo::server
