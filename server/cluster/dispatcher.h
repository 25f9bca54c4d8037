#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/query/piece_execution.h"
#include "server/cluster/broker.h"
#include "server/cluster/part_storage.h"
#include "server/cluster/piece_tracker.h"
#include "server/scheduling/run_slot.h"
#include "zermelo/v1/query.pb.h"

namespace zermelo::server {

class DistributedQuestion;

// A server's side of the cluster. Each question publishes its own pieces, and one thread here
// answers the workers of them all, on a subject that no other server has. Thread-safe.
class Dispatcher {
 public:
  // Throws as Broker does.
  explicit Dispatcher(ClusterOptions options);

  // These two are not thread-safe. No PartStorage is used once Stop has returned.
  void Start();
  void Stop();

  const Broker& broker() const { return broker_; }
  const PieceCounts& counts() const { return counts_; }
  size_t CountRunningPieces();
  // Why the broker refuses this server, or its use of the queue, for as long as it does.
  std::optional<std::string> Fault() const;

 private:
  friend class ClusterExecutor;

  void KeepQueue(const std::stop_token& stop);
  void Serve(const std::stop_token& stop);
  void AnswerAll(const std::vector<Broker::Message>& requests);

  const ClusterOptions options_;
  const std::string subject_;
  Broker broker_;
  PieceCounts counts_;
  std::atomic<std::chrono::steady_clock::time_point> worker_heard_;

  std::mutex mutex_;  // Held while any question is being answered for.
  std::map<uint64_t, DistributedQuestion*> questions_;

  mutable std::mutex refusal_mutex_;
  std::optional<std::string> queue_refusal_;

  std::jthread reply_thread_;
  std::jthread queue_thread_;
};

// Has `query` solved by the workers, once, and releases `slot` to do so. It must outlive none of
// these. Null if `dispatcher` is.
std::unique_ptr<PieceExecutor> NewClusterExecutor(Dispatcher* dispatcher, const v1::Query& query,
                                                  RunSlot& slot, PartStorage storage = {});

}  // namespace zermelo::server
