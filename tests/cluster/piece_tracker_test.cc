// The server's tracking of pieces, and the broker's address, without a broker.

#include "server/cluster/piece_tracker.h"

#include <gmock/gmock.h>

#include "core/base/random.h"
#include "server/answers/failure.h"
#include "server/cluster/urls.h"
#include "tests/e2e/await.h"

namespace zermelo::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr int64_t kCells = 40;

// Between cells, counted from 0 to kCells.
Mark At(int64_t cells) {
  if (cells == 0) return {};
  return cells >= kCells ? Piece().through : Mark{cells, kMarkEnd};
}

int64_t CellsBefore(const Mark& mark) { return mark.empty() ? 0 : std::min(mark[0], kCells); }

class PieceTrackerTest : public testing::Test {
 protected:
  PieceTrackerTest() { Restart(0); }

  void Restart(int64_t cells) { tracker.emplace(At(cells), options, progress, counts); }

  std::optional<uint64_t> Cut(int64_t cells) {
    const std::optional<Piece> rest = tracker->NextToCut(now);
    if (!rest) return std::nullopt;
    return tracker->Open(
        {rest->after, std::min(rest->through, At(CellsBefore(rest->after) + cells))});
  }

  pb::Reply Say(uint64_t piece, uint64_t lease, pb::Report report) {
    report.mutable_notice()->set_piece(piece);
    report.set_lease(lease);
    return tracker->Answer(report, now);
  }

  pb::Reply Begin(uint64_t piece, uint64_t lease) {
    pb::Report report;
    report.mutable_begin()->set_version(options.version);
    return Say(piece, lease, report);
  }

  pb::Order Send(uint64_t piece, uint64_t lease, int64_t from, int64_t to, size_t bytes = 0) {
    pb::Part part;
    *part.mutable_span() = ToSpan({At(from), At(to)});
    part.set_result(std::string(bytes, 'x'));
    pb::Report report;
    *report.mutable_part() = SliceOf(part.SerializeAsString(), 0, bytes + 100);
    return Say(piece, lease, report).order();
  }

  void Leave(uint64_t piece, uint64_t lease, const std::string& fault = "") {
    pb::Report report;
    report.mutable_leave()->set_fault(fault);
    Say(piece, lease, report);
  }

  ClusterOptions options;
  Progress progress;
  PieceCounts counts;
  PieceTracker::Clock::time_point now = PieceTracker::Clock::now();
  std::optional<PieceTracker> tracker;
};

TEST_F(PieceTrackerTest, EachCellComesOnceWhateverIsRepeatedOrRestarted) {
  struct LeaseState {
    uint64_t piece;
    int64_t from;
    int64_t to;
  };
  const e2e::Deadline deadline;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const auto below = [&](int64_t count) { return static_cast<int64_t>(random.Below(count)); };
    std::vector<LeaseState> leases;
    std::vector<pb::Part> stored;
    int64_t taken = 0;
    uint64_t opened = 0;
    for (Restart(0); !tracker->finished(); deadline.Check()) {
      opened = Cut(1 + below(6)).value_or(opened);
      const uint64_t piece = 1 + random.Below(opened + 1);
      if (const pb::Reply reply = Begin(piece, leases.size()); reply.order() == pb::ORDER_GO_ON) {
        const Piece span = FromSpan(reply.span());
        leases.push_back({piece, CellsBefore(span.after), CellsBefore(span.through)});
      }
      if (const uint64_t id = random.Below(leases.size() + 1); id < leases.size()) {
        LeaseState& lease = leases[id];
        const int64_t to = std::min(lease.to, lease.from + 1 + below(3));
        const pb::Order order = Send(lease.piece, id, lease.from, to);
        if (order == pb::ORDER_GO_ON && below(3) > 0) lease.from = to;
        if (below(9) == 0) Leave(lease.piece, id);
      }
      std::ranges::move(tracker->NewParts(), std::back_inserter(stored));
      if (const std::optional<pb::Part> part = below(3) == 0 ? tracker->Take(now) : std::nullopt) {
        const Piece span = FromSpan(part->span());
        ASSERT_EQ(CellsBefore(span.after), taken) << seed;
        taken = CellsBefore(span.through);
      }
      if (below(60) > 0) continue;
      Restart(taken);
      for (const pb::Part& part : stored) {
        EXPECT_EQ(tracker->Restore(part), FromSpan(part.span()).after >= At(taken)) << seed;
      }
      leases.clear();
      opened = 0;
    }
    EXPECT_EQ(taken, kCells);
  }
}

TEST_F(PieceTrackerTest, APieceThatKeepsFailingGivesTheCauseAndEndsThoseAfterIt) {
  const uint64_t piece = *Cut(4);
  const uint64_t later = *Cut(4);
  for (int lease = 0; lease < 2 * options.attempts - 1; ++lease) {
    ASSERT_EQ(Begin(piece, lease).order(), pb::ORDER_GO_ON);
    if (lease == options.attempts - 1) Send(piece, lease, 0, 1);  // Progress clears the count.
    Leave(piece, lease, "no more threads");
  }
  EXPECT_EQ(Begin(later, 0).order(), pb::ORDER_STOP);
  EXPECT_FALSE(Cut(1));
  EXPECT_EQ(FromSpan(tracker->Take(now)->span()).through, At(1));
  const pb::Part failed = *tracker->Take(now);
  EXPECT_THAT([&] { FromPart(failed); },
              testing::ThrowsMessage<Refusal>(HasSubstr("failed: no more threads")));
}

TEST_F(PieceTrackerTest, APieceHasOneWorkerUntilThatFallsSilent) {
  const uint64_t piece = *Cut(4);
  EXPECT_EQ(Begin(piece, 1).order(), pb::ORDER_GO_ON);
  EXPECT_EQ(Begin(piece, 2).order(), pb::ORDER_STOP);
  now += options.ack_wait;
  EXPECT_EQ(Begin(piece, 3).order(), pb::ORDER_GO_ON);
  EXPECT_EQ(Send(piece, 1, 0, 1), pb::ORDER_STOP);
  EXPECT_EQ(Send(piece, 3, 0, 1), pb::ORDER_GO_ON);
}

TEST_F(PieceTrackerTest, WhatIsHeldForASlowPieceOrReaderIsBounded) {
  constexpr size_t kLarge = size_t{20} << 20;
  const uint64_t first = *Cut(2);
  const uint64_t second = *Cut(10);
  Begin(first, 1);
  Begin(second, 2);
  EXPECT_EQ(Send(second, 2, 2, 3, kLarge), pb::ORDER_GO_ON);
  EXPECT_FALSE(Cut(1));
  EXPECT_EQ(Send(first, 1, 0, 1), pb::ORDER_GO_ON);
  EXPECT_EQ(Send(second, 2, 3, 4), pb::ORDER_REPEAT) << "the reader may soon make room";
  now += std::chrono::minutes(1);
  EXPECT_EQ(Send(second, 2, 3, 4), pb::ORDER_STOP) << "it has not";
  EXPECT_TRUE(tracker->Take(now));
  Leave(first, 1);
  EXPECT_EQ(tracker->NextToCut(now), (Piece{At(1), At(2)})) << "all the rest waits for this";
}

TEST(BrokerUrls, SecretsAreSetApartAndAHostIsRequired) {
  const BrokerUrls urls("tls://ali:se:s@me@a.invalid:1, [::1]:2,nats://b.invalid/");
  EXPECT_THAT(urls.servers,
              ElementsAre("nats://a.invalid:1", "nats://[::1]:2", "nats://b.invalid"));
  EXPECT_TRUE(urls.tls);
  EXPECT_EQ(urls.user + ' ' + urls.password, "ali se:s@me");
  EXPECT_EQ(BrokerUrls("sesame@a.invalid").token, "sesame");
  for (const char* text : {"", "nats://", ":4222", "a.invalid,", "a.invalid:0", "a.invalid:x",
                           "ws://a.invalid", "ali:sesame@", "nats://se,same@a.invalid"}) {
    EXPECT_THROW(BrokerUrls{text}, std::runtime_error) << text;
  }
}

}  // namespace
}  // namespace zermelo::server
