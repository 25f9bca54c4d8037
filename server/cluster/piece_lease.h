#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "core/base/progress.h"
#include "server/cluster/broker.h"
#include "server/cluster/messages.h"
#include "zermelo/v1/query.pb.h"

namespace zermelo::server {

// A worker's hold on one piece, and all that it says to the server about it. From Begin until
// Leave, a thread of its own sends heartbeats to the server and the broker, which renew the lease.
class PieceLease {
 public:
  // The references must outlive it.
  PieceLease(Broker& broker, const Broker::Message& item, pb::Notice notice,
             std::stop_token draining, std::stop_token stop);

  // Gives the server's reply, which is to stop if there is no such server any more.
  pb::Reply Begin(const std::string& worker, const std::string& version);

  // These two throw Error, as cancelled, once it is revoked.
  v1::Query FetchQuery();
  void Send(pb::Part part);

  // Reports the positions that `progress` counts from now on, and its memory, until it leaves.
  void Watch(const Progress& progress);
  // Stops the heartbeat, and tries once to give the server any news.
  void Leave(std::optional<pb::Leave> leave);

  // Is stopped when the server does not want the piece or has long been silent, or `stop` is.
  std::stop_token revoked() const { return revoked_.get_token(); }
  // Is set while the server would like the piece cut short, or soon after `draining` is stopped.
  const std::atomic<bool>& should_yield() const { return should_yield_; }

 private:
  using Clock = std::chrono::steady_clock;

  // These need the lock. The first tries once, and the second until it is answered or revoked.
  std::optional<pb::Reply> Try(pb::Report& report);
  pb::Reply Ask(pb::Report report);

  void SendHeartbeats(const std::stop_token& stop);

  Broker& broker_;
  const Broker::Message& item_;
  const pb::Notice notice_;
  const uint64_t id_ = RandomId();
  std::stop_token draining_;
  std::stop_source revoked_;
  std::stop_callback<std::function<void()>> on_stop_;
  std::atomic<bool> should_yield_ = false;
  std::chrono::milliseconds ack_wait_ = ClusterOptions().ack_wait;  // The server's, once begun.

  std::mutex mutex_;  // Held for a whole exchange with the server.
  bool has_begun_ = false;
  Clock::time_point answered_ = Clock::now();
  const Progress* progress_ = nullptr;
  uint64_t positions_before_ = 0;
  std::jthread heartbeat_thread_;
};

}  // namespace zermelo::server
