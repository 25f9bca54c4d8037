#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "server/cluster/broker.h"
#include "server/cluster/journal.h"
#include "server/cluster/ledger.h"
#include "zermelo/v1/query.pb.h"

namespace zermelo::server {

// One start of a question that is spread over the workers. Its own thread runs it, and the
// dispatcher's answers for it, so that a slow reader never leaves a worker unanswered.
class Question {
 public:
  // What it has of the dispatcher's.
  struct Host {
    const ClusterOptions& options;
    const std::string& subject;
    Broker& broker;
    PieceCounts& counts;
    const std::atomic<Ledger::Clock::time_point>& worker_heard;  // About any question.
  };

  Question(Host host, const v1::Query& query, const Mark& after, PartJournal journal,
           Budget& budget);

  uint64_t id() const { return id_; }

  // As PieceExecutor::Gather.
  void Run(PieceSplitter& splitter, PieceResultSink take);

  // These two are for the dispatcher's thread.
  pb::Reply Answer(const pb::Report& report);
  // Says whether every part that has been accepted is now in the journal.
  bool Store();

  size_t CountRunningPieces();

 private:
  using Clock = Ledger::Clock;

  void CutAndPublish(PieceSplitter& splitter);
  void Publish(uint64_t piece);
  // Puts back whatever the broker has lost, and gives the reason why no work is being done, if so.
  std::string Reconcile();
  void ShowWait(const std::string& why);
  std::string NameOf(uint64_t piece) const;

  const Host host_;
  const uint64_t id_ = RandomId();
  const std::string query_;  // Packed.
  Budget& budget_;
  std::atomic<bool> workers_idle_ = false;
  std::atomic<bool> store_refuses_ = false;

  // Of the question's own thread.
  const std::string phase_;
  std::string shown_wait_;
  double fraction_ = 0;
  bool is_declared_ = false;
  std::string trouble_;
  Clock::time_point troubled_;

  // Of the dispatcher's.
  PartJournal journal_;
  std::vector<pb::Part> unsaved_;
  std::vector<uint64_t> spent_;  // The numbers of stored parts that are needed no more.

  std::mutex mutex_;
  std::condition_variable changed_;
  bool has_news_ = false;
  Ledger ledger_;
  Clock::time_point heard_ = Clock::now();
  // Of each part of a sweep that has been taken: the cells up to its end, and its number.
  std::deque<std::pair<uint64_t, uint64_t>> taken_;
  uint64_t cells_;
};

}  // namespace zermelo::server
