#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/progress.h"
#include "server/cluster/messages.h"
#include "server/cluster/options.h"

namespace zermelo::server {

// Of all questions so far.
struct PieceCounts {
  std::atomic<uint64_t> published = 0;
  std::atomic<uint64_t> republished = 0;  // As the broker no longer had them.
  std::atomic<uint64_t> begun = 0;
  std::atomic<uint64_t> solved = 0;
  std::atomic<uint64_t> lost = 0;  // Leases whose worker failed or fell silent.
};

// How far one question has got, and which worker has each of its pieces. It knows nothing of NATS.
// Not thread-safe.
class PieceTracker {
 public:
  using Clock = std::chrono::steady_clock;

  // The references must outlive it. `progress` is told of the workers' positions and memory.
  PieceTracker(Mark after, const ClusterOptions& options, Progress& progress, PieceCounts& counts);
  ~PieceTracker();
  PieceTracker(const PieceTracker&) = delete;
  PieceTracker& operator=(const PieceTracker&) = delete;

  // Before anything else: takes up a part from an earlier start, unless it overlaps what is known.
  bool Restore(pb::Part part);

  // The first uncut cells, if the queue is short and there is room for what they will find.
  std::optional<Piece> NextToCut(Clock::time_point now) const;
  // Makes a piece of the front of those, and gives its number.
  uint64_t Open(const Piece& piece);
  // The next part in order, if it has been found.
  std::optional<pb::Part> Take(Clock::time_point now);
  bool finished() const { return next_ == Piece().through; }

  // Any report but one that asks for the query.
  pb::Reply Answer(const pb::Report& report, Clock::time_point now);

  // Each gives what has come since it was last called. Parts are numbered on from those restored.
  std::vector<pb::Part> NewParts() { return std::exchange(new_parts_, {}); }
  std::optional<PieceCost> NewCost() { return std::exchange(cost_, std::nullopt); }

  // The pieces that nobody is working on, which the broker's queue should therefore hold.
  std::vector<uint64_t> UnleasedPieces(Clock::time_point now) const;
  size_t CountAttended(Clock::time_point now) const;
  // Whether any piece has yet to be begun.
  bool has_queue() const;
  // Whether a worker of another version has lately come.
  bool was_refused(Clock::time_point now) const;

 private:
  // The server's side of a PieceLease.
  struct LeaseState {
    std::string worker;
    Clock::time_point heard;
    uint64_t positions = 0;
    uint64_t memory_bytes = 0;
    std::string arriving;  // The slices of its latest part.
  };

  struct OpenPiece {
    Piece rest;
    std::map<uint64_t, LeaseState> leases;
    int losses = 0;  // Since it last moved on.
  };

  using Pieces = std::map<uint64_t, OpenPiece>;

  pb::Reply Begin(const pb::Report& report, Pieces::iterator piece, Clock::time_point now);
  pb::Order Receive(pb::Part part, Pieces::iterator piece, Clock::time_point now);
  // False if the piece has been given up.
  bool Lose(Pieces::iterator piece, uint64_t lease, const std::string& how);
  void FailAt(pb::Part failed);
  void Keep(pb::Part part);
  // Returns whatever is left of it to the uncut cells.
  void Close(Pieces::iterator piece);
  void RecordUsage(LeaseState& lease, uint64_t positions, uint64_t memory_bytes);
  bool IsAlive(const LeaseState& lease, Clock::time_point now) const;
  bool IsAttended(const OpenPiece& piece, Clock::time_point now) const;

  const ClusterOptions& options_;
  Progress& progress_;
  PieceCounts& counts_;

  Mark next_;  // All before it has been taken.
  Clock::time_point taken_ = Clock::now();
  std::map<Mark, Mark> uncut_;
  Pieces pieces_;
  uint64_t opened_ = 0;
  std::map<Mark, pb::Part> found_;
  size_t found_bytes_ = 0;
  uint64_t numbered_ = 0;

  std::vector<pb::Part> new_parts_;
  std::optional<PieceCost> cost_;
  std::optional<Clock::time_point> refused_;
};

}  // namespace zermelo::server
