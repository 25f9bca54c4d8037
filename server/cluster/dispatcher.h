#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/query/spread.h"
#include "server/cluster/broker.h"
#include "server/cluster/journal.h"
#include "server/cluster/ledger.h"
#include "zermelo/v1/query.pb.h"

namespace zermelo::server {

class Question;

// A server's side of the cluster. Each question publishes its own pieces, and one thread here
// answers the workers of them all, on a subject that no other server has. Thread-safe.
class Dispatcher {
 public:
  // Throws as Broker does.
  explicit Dispatcher(ClusterOptions options);

  // These two are not thread-safe. No journal is used once Stop has returned.
  void Start();
  void Stop();

  const Broker& broker() const { return broker_; }
  const PieceCounts& counts() const { return counts_; }
  size_t CountRunningPieces();

 private:
  friend class QueryFarm;

  void Serve(const std::stop_token& stop);
  void AnswerAll(const std::vector<Broker::Message>& requests);

  const ClusterOptions options_;
  const std::string subject_;
  Broker broker_;
  PieceCounts counts_;
  std::atomic<std::chrono::steady_clock::time_point> worker_heard_;

  std::mutex mutex_;  // Held while any question is being answered for.
  std::map<uint64_t, Question*> questions_;
  std::jthread clerk_;
};

// Has `query` solved by the workers, once, and must outlive neither. Null if `dispatcher` is.
std::unique_ptr<Farm> NewFarm(Dispatcher* dispatcher, const v1::Query& query,
                              PartJournal journal = {});

}  // namespace zermelo::server
