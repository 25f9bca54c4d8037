#include "server/rpc/outbox.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "core/base/error.h"
#include "proto/wire/chunks.h"

namespace zermelo::server {
namespace {

v1::Row RowEndingIn(const std::string& end) {
  v1::Row row;
  row.mutable_game()->set_end(end);
  return row;
}

v1::Progress Visited(uint64_t positions) {
  v1::Progress progress;
  progress.set_positions(positions);
  return progress;
}

// Records what is done with it.
struct FakePlace final : Place {
  bool GiveUp(v1::Wait why) override { return wait.exchange(why) == v1::WAIT_UNSPECIFIED; }
  void TakeBack() override { wait = v1::WAIT_UNSPECIFIED; }

  std::atomic<v1::Wait> wait = v1::WAIT_UNSPECIFIED;
};

TEST(Outbox, ASlowReaderGetsOnlyTheLatestProgress) {
  Outbox outbox;
  for (int i = 1; i <= 100; ++i) outbox.SetProgress(Visited(i));
  EXPECT_EQ(outbox.Take()->progress().positions(), 100);
  EXPECT_FALSE(outbox.Take().has_value());
}

TEST(Outbox, WithNoReaderItFillsUpAndAStopEndsTheWait) {
  Outbox outbox;
  FakePlace place;
  std::stop_source stop;
  stop.request_stop();
  const auto add_a_megabyte = [&] {
    for (int i = 0; i < 1000; ++i)
      outbox.AddRow(RowEndingIn(std::string(1000, 'x')), place, stop.get_token());
  };
  EXPECT_THROW(add_a_megabyte(), Error);
}

TEST(Outbox, EveryRowArrivesInOrderThoughProgressIsAlwaysWaiting) {
  constexpr int kRows = 3000;
  const auto text = [](int i) {
    return std::to_string(i) + std::string(i % 1000 == 7 ? 2'000'000 : 500, '.');
  };
  Outbox outbox;
  FakePlace place;
  const std::jthread producer([&](const std::stop_token& stop) {
    for (int i = 0; i < kRows; ++i) outbox.AddRow(RowEndingIn(text(i)), place, stop);
  });
  wire::Joiner joiner;
  bool in_fragments = false;
  for (int next = 0; next < kRows;) {
    outbox.SetProgress(Visited(1));
    const v1::Event event = *outbox.Take();
    EXPECT_LE(event.ByteSizeLong(), wire::kMostEventBytes);
    EXPECT_TRUE(!in_fragments || event.has_fragment());
    in_fragments = event.has_fragment() && !event.fragment().last();
    const v1::Event joined = joiner.Add(event).value_or(v1::Event());
    for (const v1::Row& row : joined.rows().rows()) EXPECT_TRUE(row.game().end() == text(next++));
  }
}

TEST(Outbox, NothingFollowsTheLastEvents) {
  Outbox outbox;
  FakePlace place;
  outbox.AddRow(RowEndingIn("kept"), place, {});
  outbox.Close(wire::SplitResult({}));
  outbox.SetProgress(Visited(1));
  outbox.AddRow(RowEndingIn("late"), place, {});
  EXPECT_EQ(outbox.Take()->rows().rows(0).game().end(), "kept");
  EXPECT_TRUE(outbox.Take()->has_result());
  EXPECT_FALSE(outbox.Take().has_value());
}

}  // namespace
}  // namespace zermelo::server
