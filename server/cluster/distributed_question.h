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
#include "server/cluster/part_storage.h"
#include "server/cluster/piece_tracker.h"
#include "zermelo/v1/query.pb.h"

namespace zermelo::server {

// One start of a question that is spread over the workers. Its own thread runs it, and the
// dispatcher's answers for it, so that a slow reader never leaves a worker unanswered.
class DistributedQuestion {
 public:
  // What it shares with the dispatcher's other questions.
  struct Shared {
    const ClusterOptions& options;
    const std::string& subject;
    Broker& broker;
    PieceCounts& counts;
    const std::atomic<PieceTracker::Clock::time_point>& worker_heard;  // About any question.
  };

  DistributedQuestion(Shared shared, const v1::Query& query, const Mark& after, PartStorage storage,
                      Budget& budget);

  uint64_t id() const { return id_; }

  // As PieceExecutor::Gather.
  void Run(PieceSplitter& splitter, PieceResultSink take);

  // These two are for the dispatcher's thread.
  pb::Reply Answer(const pb::Report& report);
  // Says whether every part that has been accepted is now stored.
  bool Store();

  size_t CountRunningPieces();

 private:
  using Clock = PieceTracker::Clock;

  void CutAndPublish(PieceSplitter& splitter);
  void Publish(uint64_t piece);
  // Puts back whatever the broker has lost, and gives the reason why no work is being done, if so.
  std::string Reconcile();
  void ShowWait(const std::string& why);
  std::string NameOf(uint64_t piece) const;

  const Shared shared_;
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
  PartStorage storage_;
  std::vector<pb::Part> unsaved_;
  std::vector<uint64_t> spent_;  // The numbers of stored parts that are needed no more.

  std::mutex mutex_;
  std::condition_variable changed_;
  bool has_news_ = false;
  PieceTracker tracker_;
  Clock::time_point heard_ = Clock::now();
  // Of each part of a sweep that has been taken: the cells up to its end, and its number.
  std::deque<std::pair<uint64_t, uint64_t>> taken_;
  uint64_t cells_;
};

}  // namespace zermelo::server
