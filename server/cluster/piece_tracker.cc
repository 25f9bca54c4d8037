// Each cell that has not been taken is in exactly one of three sets: not yet cut, in an open piece,
// or found. A part moves cells from the front of its piece to those found, and counts only if it
// starts where the piece now does. So a part that comes twice, or from two workers, changes
// nothing. Closing a piece returns the rest of it to the uncut cells.
//
// A worker holds a piece by a lease, which every report renews. Another worker may begin the piece
// only once that lease has lapsed, and too many lost leases with no progress between them fail the
// question at that piece. The parts that wait to be taken are bounded in size: past the bound, only
// the piece that the reader needs next goes on.

#include "server/cluster/piece_tracker.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/log/log.h"

namespace zermelo::server {
namespace {

constexpr size_t kMostFoundBytes = size_t{16} << 20;
constexpr size_t kPartOverhead = 400;
constexpr size_t kLeastQueued = 2;
constexpr std::chrono::seconds kPatienceWithReader{2};

size_t BytesOf(const pb::Part& part) { return part.result().size() + kPartOverhead; }

pb::Reply Say(pb::Order order) {
  pb::Reply reply;
  reply.set_order(order);
  return reply;
}

}  // namespace

PieceTracker::PieceTracker(Mark after, const ClusterOptions& options, Progress& progress,
                           PieceCounts& counts)
    : options_(options), progress_(progress), counts_(counts), next_(std::move(after)) {
  if (!finished()) uncut_[next_] = Piece().through;
}

PieceTracker::~PieceTracker() {
  while (!pieces_.empty()) Close(pieces_.begin());
}

bool PieceTracker::Restore(pb::Part part) {
  numbered_ = std::max(numbered_, part.number());
  const Piece span = FromSpan(part.span());
  auto gap = uncut_.upper_bound(span.after);
  if (gap == uncut_.begin() || (--gap)->second < span.through) return false;
  const Mark end = std::exchange(gap->second, span.after);
  if (gap->first == gap->second) uncut_.erase(gap);
  if (span.through != end) uncut_[span.through] = end;
  Keep(std::move(part));
  return true;
}

std::optional<Piece> PieceTracker::NextToCut(Clock::time_point now) const {
  if (uncut_.empty()) return std::nullopt;
  const auto& [after, through] = *uncut_.begin();
  const size_t attended = CountAttended(now);
  if (pieces_.size() - attended >= attended + kLeastQueued) return std::nullopt;
  if (found_bytes_ >= kMostFoundBytes && after != next_) return std::nullopt;
  return Piece{after, through};
}

uint64_t PieceTracker::Open(const Piece& piece) {
  ++opened_;
  const auto gap = uncut_.find(piece.after);
  if (gap == uncut_.end()) return opened_;  // The question has since failed before it.
  if (piece.through != gap->second) uncut_[piece.through] = gap->second;
  uncut_.erase(gap);
  pieces_[opened_].rest = piece;
  return opened_;
}

std::optional<pb::Part> PieceTracker::Take(Clock::time_point now) {
  auto node = found_.extract(next_);
  if (node.empty()) return std::nullopt;
  found_bytes_ -= BytesOf(node.mapped());
  next_ = FromSpan(node.mapped().span()).through;
  taken_ = now;
  return std::move(node.mapped());
}

pb::Reply PieceTracker::Answer(const pb::Report& report, Clock::time_point now) {
  if (report.leave().has_cost()) {
    const bool divided = cost_ && cost_->divided;
    cost_ = FromCost(report.leave().cost());
    cost_->divided = cost_->divided || divided;
  }
  const auto piece = pieces_.find(report.notice().piece());
  if (piece == pieces_.end()) return Say(pb::ORDER_STOP);
  if (report.has_begin()) return Begin(report, piece, now);

  const auto known = piece->second.leases.find(report.lease());
  if (known == piece->second.leases.end()) return Say(pb::ORDER_STOP);
  LeaseState& lease = known->second;
  lease.heard = now;
  RecordUsage(lease, report.positions(), report.memory_bytes());
  if (report.has_part() && AddSlice(report.part(), lease.arriving)) {
    pb::Part part;
    return Say(Parse(lease.arriving, part) ? Receive(std::move(part), piece, now) : pb::ORDER_STOP);
  }
  if (!report.has_leave()) return Say(pb::ORDER_GO_ON);
  if (!report.leave().fault().empty()) {
    Lose(piece, report.lease(), "failed: " + report.leave().fault());
  } else {
    counts_.solved += report.leave().has_cost() ? 1 : 0;
    Close(piece);
  }
  return Say(pb::ORDER_STOP);
}

std::vector<uint64_t> PieceTracker::UnleasedPieces(Clock::time_point now) const {
  std::vector<uint64_t> numbers;
  for (const auto& [number, piece] : pieces_) {
    if (!IsAttended(piece, now)) numbers.push_back(number);
  }
  return numbers;
}

size_t PieceTracker::CountAttended(Clock::time_point now) const {
  return std::ranges::count_if(pieces_,
                               [&](const auto& entry) { return IsAttended(entry.second, now); });
}

bool PieceTracker::has_queue() const {
  return std::ranges::any_of(pieces_,
                             [](const auto& entry) { return entry.second.leases.empty(); });
}

bool PieceTracker::was_refused(Clock::time_point now) const {
  return refused_ && now - *refused_ < 3 * options_.ack_wait;
}

pb::Reply PieceTracker::Begin(const pb::Report& report, Pieces::iterator piece,
                              Clock::time_point now) {
  pb::Reply reply = Say(pb::ORDER_REFUSE);
  reply.set_version(options_.version);
  reply.set_ack_wait_ms(static_cast<uint32_t>(options_.ack_wait.count()));
  if (report.begin().version() != options_.version) {
    if (!was_refused(now)) {
      Log(LogLevel::kWarning, "piece",
          {{"worker", report.begin().worker()},
           {"message", fmt::format("refused: the worker is version {}, and this server is {}",
                                   report.begin().version(), options_.version)}});
    }
    refused_ = now;
    return reply;
  }
  std::map<uint64_t, LeaseState>& leases = piece->second.leases;
  for (auto next = leases.begin(); next != leases.end();) {
    const auto& [id, lease] = *next++;
    if (id == report.lease()) continue;
    if (IsAlive(lease, now) || !Lose(piece, id, "died or fell silent")) return Say(pb::ORDER_STOP);
  }
  if (leases.insert_or_assign(report.lease(), LeaseState{report.begin().worker(), now}).second) {
    ++counts_.begun;
  }
  reply.set_order(pb::ORDER_GO_ON);
  *reply.mutable_span() = ToSpan(piece->second.rest);
  return reply;
}

pb::Order PieceTracker::Receive(pb::Part part, Pieces::iterator piece, Clock::time_point now) {
  const Piece span = FromSpan(part.span());
  Piece& rest = piece->second.rest;
  if (span.after != rest.after) {
    return span.through == rest.after ? pb::ORDER_GO_ON : pb::ORDER_STOP;
  }
  if (part.failure() != v1::ERROR_REASON_UNSPECIFIED) {
    FailAt(std::move(part));
    return pb::ORDER_STOP;
  }
  if (span.through <= span.after || span.through > rest.through) return pb::ORDER_STOP;

  // With no room, a worker waits for a reader that is catching up. Otherwise it is sent away, or
  // all might wait for a piece that none is free to take.
  const bool is_full = found_bytes_ >= kMostFoundBytes && span.after != next_;
  if (is_full && found_.contains(next_) && now - taken_ < kPatienceWithReader) {
    return pb::ORDER_REPEAT;
  }
  rest.after = span.through;
  piece->second.losses = 0;
  part.set_number(++numbered_);
  new_parts_.push_back(part);
  Keep(std::move(part));
  const bool is_solved = rest.after == rest.through;
  counts_.solved += is_solved ? 1 : 0;
  if (is_solved || is_full) Close(piece);
  return is_solved || !is_full ? pb::ORDER_GO_ON : pb::ORDER_STOP;
}

bool PieceTracker::Lose(Pieces::iterator piece, uint64_t lease, const std::string& how) {
  LeaseState lost = std::move(piece->second.leases.extract(lease).mapped());
  RecordUsage(lost, 0, 0);
  ++counts_.lost;
  Log(LogLevel::kWarning, "piece", {{"worker", lost.worker}, {"message", how}});
  const int losses = ++piece->second.losses;
  if (losses < options_.attempts) return true;
  FailAt(FailedPart(piece->second.rest.after,
                    {v1::ERROR_REASON_JOB_CRASHED,
                     fmt::format("the next piece was given up after {} attempt{}; the last worker, "
                                 "{}, {}",
                                 losses, losses == 1 ? "" : "s", lost.worker, how)}));
  return false;
}

// Nothing past a failure is wanted.
void PieceTracker::FailAt(pb::Part failed) {
  const Mark after = FromSpan(failed.span()).after;
  for (auto next = pieces_.begin(); next != pieces_.end();) {
    const auto piece = next++;
    if (piece->second.rest.after >= after) Close(piece);
  }
  uncut_.erase(uncut_.lower_bound(after), uncut_.end());
  for (auto part = found_.lower_bound(after); part != found_.end(); part = found_.erase(part)) {
    found_bytes_ -= BytesOf(part->second);
  }
  Keep(std::move(failed));
}

void PieceTracker::Keep(pb::Part part) {
  found_bytes_ += BytesOf(part);
  Mark after = FromSpan(part.span()).after;
  found_.emplace(std::move(after), std::move(part));
}

void PieceTracker::Close(Pieces::iterator piece) {
  const Piece& rest = piece->second.rest;
  if (rest.after != rest.through) uncut_[rest.after] = rest.through;
  for (auto& [id, lease] : piece->second.leases) RecordUsage(lease, 0, 0);
  pieces_.erase(piece);
}

void PieceTracker::RecordUsage(LeaseState& lease, uint64_t positions, uint64_t memory_bytes) {
  positions = std::max(positions, lease.positions);
  progress_.AddPositions(positions - std::exchange(lease.positions, positions));
  progress_.AddMemory(
      static_cast<int64_t>(memory_bytes - std::exchange(lease.memory_bytes, memory_bytes)));
}

bool PieceTracker::IsAlive(const LeaseState& lease, Clock::time_point now) const {
  return now - lease.heard < options_.ack_wait * 3 / 4;
}

bool PieceTracker::IsAttended(const OpenPiece& piece, Clock::time_point now) const {
  return std::ranges::any_of(piece.leases,
                             [&](const auto& entry) { return IsAlive(entry.second, now); });
}

}  // namespace zermelo::server
